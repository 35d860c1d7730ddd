// Whether the service is up, from what any controller puts on a frame.
import { opensShortAtRest, promisedBy, raiseBar } from '../core/bar.js';
import { blockerAt } from '../core/blockers.js';
import type { Frame } from '../core/frame.js';
import type { Health, HealthStatus, Outcome } from '../core/report.js';
import { isServing } from '../core/route-level.js';
import type { Instant } from '../core/time.js';

export interface HealthTracker {
  /** The available pods that it has had, up to its floor. Null before the first count. */
  bar: number | null;
  /** It opened at rest and short of pods, with nothing to show that they are starting. */
  openedShort: boolean;
  last: Pick<Frame, 'capacity' | 'progress' | 'condition' | 'blocker' | 'routes'> | null;
}

export const initHealth = (): HealthTracker => ({ bar: null, openedShort: false, last: null });

export const UNKNOWN_HEALTH: Health = { status: 'unknown', available: null, desired: null, blocker: null };

const BY_OUTCOME: Partial<Record<Outcome, Frame['condition']>> = {
  aborted: 'failed',
  failed: 'failed',
  paused: 'paused',
  'in-progress': 'progressing',
};

function statusOf({ bar, openedShort, last }: HealthTracker, now: Instant | null): HealthStatus {
  if (!last) return 'unknown';
  const {
    capacity: { available, desired },
    progress,
  } = last;
  const condition = last.condition ?? (progress && BY_OUTCOME[progress.outcome]);
  const isHeld = condition === 'failed' || blockerAt(last, now) !== null;
  const hasFallen = openedShort || (available !== null && available < (bar ?? 0));

  if (available === 0 && (desired ?? bar) && (isHeld || hasFallen) && !last.routes.some(isServing)) return 'down';
  if (isHeld || hasFallen) return 'degraded';
  if (condition === 'paused') return 'suspended';
  if (condition === 'progressing') return condition;
  if (progress?.strategy === 'job') return progress.outcome === 'completed' ? 'healthy' : 'unknown';
  if (available === null && condition === 'succeeded') return 'healthy';
  if (available === null || desired === null || progress?.outcome === 'unknown') return 'unknown';
  return available < desired ? 'progressing' : 'healthy';
}

/** Sets the frame's `health`. */
export function trackHealth(tracker: HealthTracker, frame: Frame): void {
  const { capacity, progress, condition, blocker, routes } = frame;
  const { available } = capacity;
  if (available !== null) {
    const floor = promisedBy(capacity);
    tracker.openedShort = available < floor && (tracker.bar === null ? opensShortAtRest(frame) : tracker.openedShort);
    tracker.bar = raiseBar(tracker.bar ?? 0, available, floor);
  }
  tracker.last = { capacity, progress, condition, blocker, routes };
  frame.health = statusOf(tracker, frame.at);
}

/** `now` may be long after the last frame. */
export function healthAt(tracker: HealthTracker, now: Instant | null): Health | null {
  const { last } = tracker;
  if (!last) return null;
  const { available, desired } = last.capacity;
  return { status: statusOf(tracker, now), available, desired, blocker: blockerAt(last, now)?.blocker ?? null };
}
