import type { FrameEvent } from '../core/events.js';
import type { Frame } from '../core/frame.js';
import { secondsBetween } from '../core/time.js';
import { type RawEvidence, cite } from './rule.js';

/** An action longer ago than this is no longer offered as what set a finding off. */
const TRIGGER_SECONDS = 3600;

const wentBadly = (event: FrameEvent): boolean =>
  event.type === 'analysis' && event.level === 'metric' && event.phase !== 'Successful';

/** Follows what last set the controller in motion: an action, and the failed metric behind an automatic one. */
export function trackTriggers(): { next(frame: Frame): void; before(frame: Frame): RawEvidence[] } {
  let metric: FrameEvent | null = null;
  let latest: FrameEvent[] = [];
  return {
    next({ events }) {
      for (const event of events) {
        if (wentBadly(event)) metric = event;
        if (event.type !== 'action' || event.action === 'evict' || event.action === 'delete-pod') continue;
        latest = event.automatic && metric ? [metric, event] : [event];
        metric = null;
      }
    },
    before: (frame) =>
      latest.filter(({ at }) => secondsBetween(at, frame.at) <= TRIGGER_SECONDS).map((event) => cite('trigger', event)),
  };
}
