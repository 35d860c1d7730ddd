// What an envelope says about the record in it: when it was collected, and where.
import { type JsonObject, isObject } from '../../../src/core/json.js';
import { type Instant, parseTime, wholeSecond } from '../../../src/core/time.js';
import { shapeOf } from '../shape.js';
import { nameOf, unboxed } from './fields.js';

export interface EnvelopeMeta {
  line: number;
  time: Instant | null;
  /** `local`: the time names no zone, and was read as UTC. `printed`: it is when a CI job printed the record. */
  clock: 'sure' | 'local' | 'printed';
  origin: string | null;
}

export const metaOfLine = (line: number): EnvelopeMeta => ({ line, time: null, clock: 'sure', origin: null });

/** Best first. */
const TIME_FIELDS = [
  'timestamp',
  'timeunixnano',
  'realtimetimestamp',
  'time',
  'ts',
  'date',
  'datetime',
  'timegenerated',
  'requestreceivedtimestamp',
  'observedtimeunixnano',
];
const POD_FIELD = /^(?:kubernetes|ks|resourcelabels)?pod(?:name)?$/;
const STREAM_FIELD = /^logstream(?:name)?$/;
const LABEL_DEPTH = 2;

/** Seconds, or a thousandth, millionth or billionth of one, since 1970: any moment from 2001 to 2096. */
const EPOCH = /^([1-3]\d{9})(\d{3}|\d{6}|\d{9}|\.\d{1,9})?$/;
const TIME_IN_PREFIX = /\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z| ?[+-]\d\d:?\d\d)?/g;
/** GitHub Actions and Azure Pipelines write seven digits. */
const CI_TIME = /\.\d{7}Z$/;
const POD_IN_PREFIX = [
  /\[pod\/([^/\]]+)/, // kubectl
  /\bpod(?:_name)?="([^"]+)"/, // labels
  /^(?:[a-z\d-]+ )?([a-z][a-z\d.]*-[a-z\d.-]+) [a-z][a-z\d-]* (?:\d[\d:.TZ +-]*)?$/, // stern
];

const KIBANA_TIME = /^([A-Z][a-z]{2} \d\d?, \d{4}) @ (.*)/;

/** A date as RFC 3339 has it. */
function respelled(text: string): string {
  const [, date, clock] = KIBANA_TIME.exec(text) ?? [];
  const day = date && new Date(`${date} UTC`).toJSON();
  return day ? `${day.slice(0, 10)} ${clock}` : text.replaceAll('/', '-').replace(/ UTC$/, 'Z');
}

function epoch(text: string): Instant | null {
  const [, seconds, fraction = ''] = EPOCH.exec(text) ?? [];
  return seconds ? BigInt(seconds + fraction.replace('.', '').padEnd(9, '0')) : null;
}

/** Adds a time to a metadata; null if the value is none. `zone` is given where it is known. */
function stamped(outer: EnvelopeMeta, value: unknown, zone = ''): EnvelopeMeta | null {
  if ((typeof value !== 'string' && typeof value !== 'number') || String(value).length > 40) return null;
  const text = respelled(String(value));
  const sure = epoch(text) ?? parseTime(text) ?? parseTime(String(value) + zone);
  const time = sure ?? parseTime(`${text}Z`);
  if (time === null) return null;
  // The inner time is nearer to the event. The outer one stays if it is surer, or is the same but finer.
  const outerIsBetter =
    outer.time !== null && outer.clock === 'sure' && (sure === null || wholeSecond(outer.time) === time);
  return outerIsBetter ? outer : { ...outer, time, clock: sure === null ? 'local' : 'sure' };
}

export const isTime = (text: string): boolean => stamped(metaOfLine(0), text) !== null;

/** Elasticsearch puts each field in an array of one. */
const single = (value: unknown): unknown => (Array.isArray(value) && value.length === 1 ? value[0] : value);

export function metaOfFields(envelope: JsonObject, outer: EnvelopeMeta): EnvelopeMeta {
  const keys = Object.keys(envelope);
  const names = keys.map(nameOf);
  let meta: EnvelopeMeta | null = null;
  for (const name of TIME_FIELDS) {
    const key = keys[names.indexOf(name)];
    // CloudWatch and Elasticsearch define `@timestamp` as UTC.
    if (key) meta ??= stamped(outer, single(envelope[key]), key === '@timestamp' ? 'Z' : '');
  }
  const origin = label(envelope, POD_FIELD, LABEL_DEPTH) ?? outer.origin ?? label(envelope, STREAM_FIELD, 0);
  return { ...(meta ?? outer), origin };
}

/** Looks in an envelope and in the groups of labels that it has, but never in a payload. */
function label(fields: JsonObject, name: RegExp, depth: number): string | null {
  for (const key in fields) {
    const value = single(unboxed(fields[key]));
    if (name.test(nameOf(key))) {
      const text = isObject(value) ? value.name : value;
      if (typeof text === 'string') return text;
    }
    const inner = depth > 0 && isObject(value) && !shapeOf(value) ? label(value, name, depth - 1) : null;
    if (inner) return inner;
  }
  return null;
}

/** Null unless the array is a row such as `[time, line]`. */
export function metaOfRow(cells: unknown[], outer: EnvelopeMeta): EnvelopeMeta | null {
  return stamped(outer, cells[0]) ?? stamped(outer, cells[1]);
}

export function metaOfPrefix(prefix: string, outer: EnvelopeMeta): EnvelopeMeta {
  let meta = outer;
  for (const text of prefix.match(TIME_IN_PREFIX) ?? []) {
    const printed = CI_TIME.test(text);
    const inner = stamped(meta, printed ? text.slice(0, -1) : text) ?? meta;
    meta = printed && inner !== meta ? { ...inner, clock: 'printed' } : inner;
  }
  for (const pattern of POD_IN_PREFIX) {
    const origin = pattern.exec(prefix)?.[1];
    if (origin) return { ...meta, origin };
  }
  return meta;
}

/** A container runtime's time, which always has a zone. */
export const metaOfTime = (time: string, outer: EnvelopeMeta): EnvelopeMeta => stamped(outer, time) ?? outer;
