// An object by itself: a manifest, or what `kubectl get` printed.
import { type JsonObject, isObject } from '../../src/core/json.js';
import { type Decoded, observed } from '../../src/core/observation.js';
import type { InputRecord, Source } from '../../src/core/record.js';
import { decodeEvent, isEvent } from './event.js';
import { hasStatus, observeVersion, readObject } from './object.js';
import { newestStamp } from './stamps.js';

export const isApiObject = ({ kind, apiVersion, metadata }: JsonObject): boolean =>
  typeof kind === 'string' && (typeof apiVersion === 'string' || isObject(metadata));

export function decodePlain(raw: JsonObject, record: InputRecord, role: Source['role']): Decoded {
  if (role === 'records' && isEvent(raw)) return decodeEvent(raw, record);
  const reading = readObject(raw);
  if (reading === 'unrelated' || 'skipped' in reading) return reading;
  const { object, subjects, resourceVersion } = reading;
  if (role === 'spec' || (resourceVersion === null && object.uid === null && !hasStatus(raw)))
    return subjects.map((subject) => observed(record, subject, null, { type: 'manifest', object }));
  return observeVersion(reading, record, record.time ?? newestStamp(raw), { timed: record.time !== null });
}
