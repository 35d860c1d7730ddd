import type { Frame } from '../domain/frame.js';
import type { Happening } from '../domain/happening.js';
import { secondsBetween } from '../domain/time.js';
import { type Cited, cite } from './rule.js';

/** An action longer ago than this is no longer offered as what set a finding off. */
const TRIGGER_SECONDS = 3600;

const wentBadly = (happening: Happening): boolean =>
  happening.type === 'analysis' && happening.level === 'metric' && happening.phase !== 'Successful';

/** Follows what last set the controller in motion: an action, and the failed metric behind an automatic one. */
export function followTriggers(): { next(frame: Frame): void; before(frame: Frame): Cited[] } {
  let metric: Happening | null = null;
  let latest: Happening[] = [];
  return {
    next({ happenings }) {
      for (const happening of happenings) {
        if (wentBadly(happening)) metric = happening;
        if (happening.type !== 'action' || happening.action === 'evict' || happening.action === 'delete-pod') continue;
        latest = happening.automatic && metric ? [metric, happening] : [happening];
        metric = null;
      }
    },
    before: (frame) =>
      latest
        .filter(({ at }) => secondsBetween(at, frame.at) <= TRIGGER_SECONDS)
        .map((happening) => cite('trigger', happening)),
  };
}
