// Watch events, from the API, from `record` or from `kubectl get -w --output-watch-events`.
import { type JsonObject, isObject } from '../../src/core/json.js';
import type { Decoded } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { parseTime } from '../../src/core/time.js';
import type { ApiObject } from '../../src/kubernetes/objects.js';
import { steersTraffic } from '../../src/kubernetes/routers.js';
import { decodeEvent, isEvent } from './event.js';
import { hasStatus, observeVersion, readObject } from './object.js';
import { part, parts } from './schema.js';
import { newestStamp } from './stamps.js';

/** A BOOKMARK or an ERROR holds no version. */
const VERBS = new Map<unknown, 'seen' | 'update' | 'delete'>([
  ['ADDED', 'seen'],
  ['MODIFIED', 'update'],
  ['DELETED', 'delete'],
]);

export const isWatchEvent = ({ type, object }: JsonObject): boolean => typeof type === 'string' && isObject(object);

/** A watch opens with an ADDED for all that exists, so only what no controller has seen yet counts as new. */
function isNew(raw: JsonObject, object: ApiObject): boolean {
  if (object.deleting || steersTraffic(object)) return false;
  return object.kind === 'Pod'
    ? !parts(part(raw.status).conditions).some(({ type }) => type === 'Ready')
    : !hasStatus(raw);
}

export function decodeWatchEvent({ type, object, arrived, listed, late }: JsonObject, record: InputRecord): Decoded {
  const raw = part(object);
  const verb = VERBS.get(type);
  if (!verb) return 'unrelated';
  if (isEvent(raw)) return decodeEvent(raw, record, ['object']);
  const reading = readObject(raw, {}, ['object']);
  if (reading === 'unrelated' || 'skipped' in reading) return reading;
  const arrival = typeof arrived === 'string' ? parseTime(arrived) : null;
  if (arrival !== null) {
    // A recording says what it only listed, so any other ADDED is a creation.
    const write = { verb: verb === 'seen' && !listed ? 'create' : verb } as const;
    return late
      ? observeVersion(reading, record, newestStamp(raw), write)
      : observeVersion(reading, record, arrival, { ...write, timed: true, arrived: true });
  }
  return observeVersion(reading, record, record.time ?? newestStamp(raw), {
    verb: verb === 'seen' && isNew(raw, reading.object) ? 'create' : verb,
    timed: record.time !== null,
  });
}
