// Most API records carry no time of their own, but the objects in them are stamped here and there.
import type { JsonObject } from '../../src/core/json.js';
import { type Instant, later, parseTime, plusSeconds } from '../../src/core/time.js';
import { part, parts } from './schema.js';

const newest = (times: readonly unknown[]): Instant | null => [...new Set(times)].map(parseTime).reduce(later, null);

const managedFields = (object: JsonObject): JsonObject[] => parts(part(object.metadata).managedFields);

function statusTimes(object: JsonObject): unknown[] {
  const { conditions, startTime, completionTime, startedAt, metricResults } = part(object.status);
  const stamps = parts(conditions).flatMap((each) => [
    each.lastUpdateTime,
    each.lastTransitionTime,
    each.lastProbeTime,
  ]);
  const measured = parts(metricResults).map(({ measurements }) => parts(measurements).at(-1)?.finishedAt);
  return [...stamps, ...measured, startTime, completionTime, startedAt];
}

/** A `deletionTimestamp` lies a grace period after the request. */
function deletedAt(object: JsonObject): Instant | null {
  const { deletionTimestamp, deletionGracePeriodSeconds: grace } = part(object.metadata);
  const deadline = parseTime(deletionTimestamp);
  return deadline !== null && Number.isSafeInteger(grace) ? plusSeconds(deadline, -Math.abs(Number(grace))) : null;
}

/** The object was written no earlier than this. */
export const newestStamp = (object: JsonObject): Instant | null =>
  later(
    newest([
      ...managedFields(object).map(({ time }) => time),
      ...statusTimes(object),
      part(object.metadata).creationTimestamp,
    ]),
    deletedAt(object),
  );

/** When each field manager last wrote. Undefined where `managedFields` were left out. */
export function managersOf(object: JsonObject): Record<string, string> | undefined {
  let managers: Record<string, string> | undefined;
  for (const { manager, subresource, time } of managedFields(object)) {
    if (typeof manager !== 'string' || typeof time !== 'string') continue;
    managers ??= {};
    managers[typeof subresource === 'string' && subresource ? `${manager}/${subresource}` : manager] = time;
  }
  return managers;
}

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
