// The ways in which envelopes spell their fields and pack their values.
import { gunzipSync } from 'node:zlib';
import { type JsonObject, isObject } from '../../../src/core/json.js';

const MAX_UNPACKED_BYTES = 64 * 2 ** 20;
/** How gzip, and a JSON object, begin in base64. */
const BASE64 = /^(?:H4sI|eyJ)[\w+/-]*={0,2}$/;

/** `@timestamp` and `kubernetes.pod_name` become `timestamp` and `kubernetespodname`. */
export const nameOf = (key: string): string => key.toLowerCase().replace(/[^a-z]/g, '');

const keyOf = (pair: JsonObject): unknown => pair.field ?? pair.key ?? pair.name;

export const isPair = (value: unknown): value is JsonObject =>
  isObject(value) && 'value' in value && typeof keyOf(value) === 'string' && Object.keys(value).length === 2;

/** A list of keys and values as the object that it stands for, OTLP's typed value as the bare one, and journald's bytes as text. */
export function unboxed(value: unknown): unknown {
  if (isObject(value)) {
    if (isObject(value.kvlistValue)) return fieldsOf(value.kvlistValue.values) ?? value;
    return scalarOf(value);
  }
  return isBytes(value) ? Buffer.from(value).toString() : (fieldsOf(value) ?? value);
}

const isBytes = (value: unknown): value is number[] =>
  Array.isArray(value) && 0 in value && value.every((byte) => typeof byte === 'number' && byte === (byte & 255));

const scalarOf = (value: unknown): unknown =>
  isObject(value) ? (value.stringValue ?? value.intValue ?? value.doubleValue ?? value.boolValue ?? value) : value;

function fieldsOf(list: unknown): JsonObject | null {
  if (!Array.isArray(list) || !isPair(list[0]) || !list.every(isPair)) return null;
  const fields = Object.fromEntries(list.map((pair) => [String(keyOf(pair)), scalarOf(pair.value)]));
  return Object.keys(fields).length === list.length ? fields : null;
}

/** The text in base64, gzipped or not. Null if it is none, is damaged or unpacks to too much. */
export function unpacked(text: string): string | null {
  if (!BASE64.test(text)) return null;
  const bytes = Buffer.from(text, 'base64');
  try {
    return (bytes[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES }) : bytes).toString();
  } catch {
    return null;
  }
}

/** Where envelopes keep the record, best first. Other fields often repeat it, parsed or highlighted. */
const BODIES = ['source', 'raw', 'log', 'message', 'line', 'body', 'textpayload', 'jsonpayload', 'content', 'original'];

/** The keys of an envelope: those that are named like its body, and the others. */
export function keysOf(envelope: JsonObject): { bodies: string[]; others: string[] } {
  const keys = Object.keys(envelope);
  const names = keys.map(nameOf);
  const bodies = BODIES.flatMap((body) => keys.filter((_, index) => names[index] === body));
  return { bodies, others: keys.filter((key) => !bodies.includes(key)) };
}
