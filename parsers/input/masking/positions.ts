// Masks, whatever it is called, what replay does not need and what often holds credentials.
import { type JsonObject, isObject } from '../../../src/core/json.js';
import { digest, digestOfText } from './digest.js';
import { isWebhookPatch, maskJsonIn, maskWebhookPatch } from './embedded.js';
import { maskQuery, maskUrls } from './urls.js';

/**
 * Where a value stands. It follows from the keys that lead there and from nothing else, so a template is masked alike
 * in a workload, a ReplicaSet and a patch. A `holder` is a list of `item`s, or a map whose values are all `hidden`.
 */
type Position = 'open' | 'hidden' | 'holder' | 'item' | 'annotations' | 'probe' | 'probe-path';

const POSITIONS = new Map<string, Position>([
  ['args', 'holder'],
  ['command', 'holder'],
  ['headers', 'holder'],
  ['httpHeaders', 'holder'],
  ['provider', 'holder'],
  ['annotations', 'annotations'],
  ['httpGet', 'probe'],
  // What a load tester is to run.
  ['cmd', 'hidden'],
  // A metric's result repeats these with the analysis arguments filled in.
  ['ResolvedPrometheusQuery', 'hidden'],
  ['ResolvedWebURL', 'hidden'],
]);

/** Annotations of the controllers, of the API server's audit, and of the routers that carry weights. */
const KEPT_ANNOTATION = new RegExp(
  [
    /^(?:rollouts?|argo-rollouts|analysisrun|experiment)\.argoproj\.io\//,
    /^(?:deployment|batch|controller)\.kubernetes\.io\//,
    /^(?:authorization|audit|[\w.]+\.admission)\.k8s\.io\//,
    /^(?:scale-down-deadline|deprecated\.daemonset\.template\.generation)$/,
    /\/(?:restartedAt|canary|canary-weight|canary-weight-total|actions\.[^/]+)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** `key` is null for an element of a list. */
function within(position: Position, key: string | null): Position {
  if (position === 'hidden') return 'hidden';
  if (position === 'holder') return key === null ? 'item' : 'hidden';
  if (position === 'annotations') return key !== null && KEPT_ANNOTATION.test(key) ? 'open' : 'hidden';
  if (position === 'item' && key === 'value') return 'hidden';
  if (position === 'probe' && key === 'path') return 'probe-path';
  return (key !== null && POSITIONS.get(key)) || 'open';
}

/** The position that an RFC 6902 path points to. */
const pointedAt = (path: string): Position =>
  path
    .split('/')
    .reduce<Position>(
      (outer, key) => within(outer, /^(?:\d+|-)$/.test(key) ? null : key.replaceAll('~1', '/')),
      'open',
    );

export function maskByPosition(content: string | JsonObject): string | JsonObject {
  if (typeof content === 'string') return maskText(content);
  maskObject(content);
  return content;
}

/** The keys that mean something to this pass where the position is open, beside `value`. */
export const POSITION_KEYS = [...POSITIONS.keys(), 'patch', 'managedFields'];

function maskObject(object: JsonObject, position: Position = 'open'): void {
  for (const key in object) maskMemberByPosition(object, key, position);
}

export function maskMemberByPosition(object: JsonObject, key: string, position: Position = 'open'): void {
  if (key === 'managedFields') return;
  const value = object[key];
  const masked = maskField(object, key, value, position);
  if (masked !== value) object[key] = masked;
}

function maskField(object: JsonObject, key: string, value: unknown, position: Position): unknown {
  if (position === 'open') {
    if (key === 'value' && typeof object.path === 'string') return maskValue(value, pointedAt(object.path));
    if (isWebhookPatch(object, key) && typeof value === 'string') return maskWebhookPatch(value, maskText);
  }
  return maskValue(value, within(position, key));
}

function maskValue(value: unknown, position: Position): unknown {
  if (typeof value === 'object') {
    if (isObject(value)) maskObject(value, position);
    else if (Array.isArray(value)) {
      for (let i = 0; i < value.length; i++) value[i] = maskValue(value[i], within(position, null));
    }
    return value;
  }
  if (position === 'item' && typeof value === 'string') return maskArgument(value);
  if (position === 'hidden' || position === 'item') return digest(value);
  if (typeof value !== 'string') return value;
  return position === 'probe-path' ? maskQuery(value) : maskText(value);
}

/** A flag's name stays, to tell what changed. `-pSECRET` is no name. */
const FLAG_NAME = /^(?:--?[\w.-]+=|--[a-z][a-z\d.-]*$|-[a-zA-Z]$)/;

function maskArgument(argument: string): string {
  const name = FLAG_NAME.exec(argument)?.[0] ?? '';
  return name + digestOfText(argument.slice(name.length));
}

const KEYS = `(?:${[...POSITIONS.keys()].join('|')})`;
const NAMES_POSITION = new RegExp(`${KEYS}(?:\\\\*"|/)`);
/** Broken JSON does not show where a position ends, so all that follows goes, but for a closing quote. */
const BROKEN_TAIL = new RegExp(`("${KEYS}\\\\*": ?[[{])(.*?)(?=(?<!\\\\)"$|$)`, 's');
/** As Go prints a pod template in the API server's errors, and a Rollout's annotations in the controller's log. */
const GO_FIELD =
  /(\b(?:Args|Command|Annotations):(?:\[\]|map\[string\])string\{)(.*?)(?=\}, ?[A-Z]|(?<!\\)"(?: \w+=|$)|$)/gs;
const GO_ANNOTATIONS = /(subsFromAnnotations: map\[)(.*(?=\](?:"|\s{2}|$))|.*)/s;

const keepingName = (_: string, name: string, value: string): string => name + digestOfText(value);

/** Each search begins with a rare character, so a plain line of a log costs next to nothing. */
function maskText(text: string): string {
  let masked = text;
  if (text.includes('{') && NAMES_POSITION.test(text))
    masked = maskJsonIn(masked, maskObject, (json) => json.replace(BROKEN_TAIL, keepingName));
  if (text.includes('[') && (text.includes(']string{') || text.includes('map[')))
    masked = masked.replace(GO_ANNOTATIONS, keepingName).replace(GO_FIELD, keepingName);
  return text.includes('//') ? maskUrls(masked) : masked;
}
