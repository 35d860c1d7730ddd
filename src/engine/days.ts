import type { Observation } from '../core/observation.js';
import { DAY, type Instant } from '../core/time.js';

export interface Day {
  /** The UTC midnight at which it ends. */
  until: Instant;
  observations: Observation[];
}

/** The days that have observations, oldest first. One with no time stays with the one before it. */
export function daysOf(ordered: readonly Observation[]): Day[] {
  const days = new Map<Instant, Day>();
  const dayOf = (at: Instant): Day => {
    const until = at - (at % DAY) + DAY;
    const day = days.get(until) ?? { until, observations: [] };
    days.set(until, day);
    return day;
  };
  let day: Day | undefined;
  let start = 0n;
  for (const observation of ordered) {
    const { at } = observation;
    if (!day || (at !== null && (at >= day.until || at < start))) {
      day = dayOf(at ?? ordered.find((other) => other.at !== null)?.at ?? 0n);
      start = day.until - DAY;
    }
    day.observations.push(observation);
  }
  return [...days.values()].sort((a, b) => Number(a.until - b.until));
}
