// Masks environment values, and whatever is named like a credential.
import { type JsonObject, isObject } from '../../../src/core/json.js';
import { digest } from './digest.js';
import { isWebhookPatch, maskJsonIn, maskWebhookPatch } from './embedded.js';

const CREDENTIAL = /token|passw|secret|key|authorization/i;
/** Fields that hold a credential themselves. Most fields with such a word, like `secretName`, only point to one. */
const CREDENTIAL_FIELDS = new Set(['token', 'password', 'clientSecret', 'apiKey', 'authorization', 'Authorization']);
const FLAG = /^(--?[\w.-]+=)(.+)$/s;

/** RFC 6902 paths: to a list of variables or one of them; and to a value whose name the patch does not give. */
const ENV_PATH = /\/env(?:\/[^/]+)?$/;
const VALUE_PATH = /\/(?:env|args|headers)\/[^/]+\/value$/;

/** Text that does not match has nothing to mask. */
const SUSPECT = new RegExp(`(?:value|${[...CREDENTIAL_FIELDS].join('|')})\\\\*"|EnvVar\\{|"--?[\\w.-]+=`);
/** Any `"value":"…"`, however often it was quoted. */
const ANY_VALUE = /((\\{0,15})"value\2": ?\2")(.*?)(?=(?<!\\)\2"[,}]|$)/gs;
/** As Go prints a variable, in the API server's errors. */
const GO_ENV_VAR = /(EnvVar\{Name:[^,]{0,256}, ?Value:)(.*?)(?=, ?ValueFrom:|$)/gs;

export function maskByName(content: string | JsonObject): string | JsonObject {
  if (typeof content === 'string') return maskText(content);
  maskObject(content);
  return content;
}

/** The keys that mean something to this pass, beside `value`. */
export const NAMED_KEYS = [...CREDENTIAL_FIELDS, 'env', 'patch', 'managedFields'];

function maskObject(object: JsonObject): void {
  for (const key in object) maskMemberByName(object, key);
  if (object.value !== undefined) maskPair(object);
}

export function maskMemberByName(object: JsonObject, key: string): void {
  const value = object[key];
  if (typeof value === 'string') {
    const masked = maskField(object, key, value);
    if (masked !== value) object[key] = masked;
  } else if (typeof value === 'object' && key !== 'managedFields') {
    if (key === 'env') maskVariables(value);
    maskNested(value);
  }
}

function maskNested(value: unknown): void {
  if (isObject(value)) return maskObject(value);
  if (!Array.isArray(value)) return;
  value.forEach((element: unknown, index, list) => {
    if (typeof element === 'string') list[index] = maskElementByName(element);
    else maskNested(element);
  });
}

function maskField(object: JsonObject, key: string, text: string): unknown {
  if (CREDENTIAL_FIELDS.has(key)) return digest(text);
  return isWebhookPatch(object, key) ? maskWebhookPatch(text, maskText) : maskText(text);
}

function maskVariables(variables: unknown): void {
  for (const variable of Array.isArray(variables) ? (variables as unknown[]) : [variables]) {
    if (isObject(variable) && variable.value !== undefined) variable.value = digest(variable.value);
  }
}

/** An argument, a header or an operation of a patch: something with a `value` that a field beside it describes. */
function maskPair(pair: JsonObject): void {
  const name = pair.name ?? pair.key;
  const path = typeof pair.path === 'string' ? pair.path : '';
  if (ENV_PATH.test(path)) maskVariables(pair.value);
  else if (VALUE_PATH.test(path) || (typeof name === 'string' && CREDENTIAL.test(name))) {
    pair.value = digest(pair.value);
  }
}

/** Text in any list may be an argument. */
export function maskElementByName(argument: string): string {
  const [, flag = '', value] = FLAG.exec(argument) ?? [];
  return CREDENTIAL.test(flag) ? `${flag}${String(digest(value))}` : maskText(argument);
}

function maskText(text: string): string {
  if (!text.includes('{') || !SUSPECT.test(text)) return text;
  return maskJsonIn(text, maskObject, maskAnyValue).replace(
    GO_ENV_VAR,
    (_, field: string, value) => field + String(digest(value)),
  );
}

/** In broken JSON there is no telling which values are harmless. */
const maskAnyValue = (json: string): string =>
  json.replace(ANY_VALUE, (_, field: string, _quoting, value) => field + String(digest(value)));
