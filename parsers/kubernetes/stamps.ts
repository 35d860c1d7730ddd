// Most API records carry no time of their own, but the objects in them are stamped here and there.
import { isObject, type JsonObject } from '../../src/domain/json.js';
import { type Instant, later, parseTime } from '../../src/domain/time.js';

const part = (value: unknown): JsonObject => (isObject(value) ? value : {});
const parts = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
const newest = (times: readonly unknown[]): Instant | null => [...new Set(times)].map(parseTime).reduce(later, null);

const managedFields = (object: JsonObject): JsonObject[] => parts(part(object.metadata).managedFields);

function statusTimes(object: JsonObject): unknown[] {
  const { conditions, startTime, completionTime } = part(object.status);
  const stamps = parts(conditions).flatMap((each) => [
    each.lastUpdateTime,
    each.lastTransitionTime,
    each.lastProbeTime,
  ]);
  return [...stamps, startTime, completionTime];
}

/** The object was written no earlier than this. `deletionTimestamp` is left out, as it may lie in the future. */
export const newestStamp = (object: JsonObject): Instant | null =>
  newest([
    ...managedFields(object).map(({ time }) => time),
    ...statusTimes(object),
    part(object.metadata).creationTimestamp,
  ]);

/** When `old` was changed into `object`, going by the stamps that the change left; the server's clock is preferred. */
export function timeOfChange(object: JsonObject, old: JsonObject): Instant | null {
  const oldEntries = managedFields(old);
  // Two writes in one second leave the time as it was, so whole entries are compared.
  const untouched = (entry: JsonObject): boolean =>
    oldEntries.some((other) => other.time === entry.time && JSON.stringify(other) === JSON.stringify(entry));
  const oldTimes = new Set(statusTimes(old));
  return (
    newest(managedFields(object).flatMap((entry) => (untouched(entry) ? [] : [entry.time]))) ??
    newest(statusTimes(object).filter((time) => !oldTimes.has(time))) ??
    later(newestStamp(object), newestStamp(old))
  );
}
