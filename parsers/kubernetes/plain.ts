// An object by itself: a manifest, or what `kubectl get` printed.
import { isObject, type JsonObject } from '../../src/domain/json.js';
import { seen } from '../../src/domain/kubernetes.js';
import type { Decoded } from '../../src/domain/observation.js';
import { type InputRecord, refOf, type Source } from '../../src/domain/record.js';
import { readObject } from './kinds.js';
import { newestStamp } from './stamps.js';

/** Generators leave `status: {}` or `status: {canary: {}}` in the manifests that they write. */
const hasStatus = ({ status }: JsonObject): boolean =>
  isObject(status) &&
  Object.values(status).some((value) => (isObject(value) ? Object.keys(value).length > 0 : Boolean(value)));

export const isApiObject = ({ kind, apiVersion, metadata }: JsonObject): boolean =>
  typeof kind === 'string' && (typeof apiVersion === 'string' || isObject(metadata));

export function decodePlain(raw: JsonObject, record: InputRecord, role: Source['role']): Decoded {
  const reading = readObject(raw);
  if (reading === 'unrelated' || 'skipped' in reading) return reading;
  const { object, subject, resourceVersion } = reading;
  if (role === 'spec' || (resourceVersion === null && object.uid === null && !hasStatus(raw)))
    return [{ ...refOf(record), subject, at: null, fact: { type: 'manifest', object } }];
  const fact = { ...seen(object, resourceVersion), timed: record.time !== null };
  return [{ ...refOf(record), subject, at: record.time ?? newestStamp(raw), fact }];
}
