import { describeController } from '../core/describe.js';
import type { Action, FrameEvent } from '../core/events.js';
import type { Frame, Known, UpdateProgress } from '../core/frame.js';
import { exactValue } from '../core/range.js';
import type { Setting, Update } from '../core/report.js';
import { type Instant, secondsBetween, timeOrNull } from '../core/time.js';
import { type TrackedUpdate, originOf } from '../rules/rule.js';

const settingOf = (known: Known): Setting => ({
  value: exactValue(known),
  min: known.min,
  max: known.max < Infinity ? known.max : null,
  source: known.source,
});

/** A controller begins an update within this long of the write that asks for it. */
const TRIGGER_SECONDS = 60;

const beginsUpdate = (event: FrameEvent): event is Action =>
  event.type === 'action' && ['create', 'template', 'rollback', 'retry', 'restart'].includes(event.action);

/** The one place that finds the bounds of updates. A controller only gives each update a key, and says when it settles. */
export interface UpdateTracker {
  /** How many have begun, and the key of the latest. */
  count: number;
  key: string | null;
  open: TrackedUpdate | null;
  trigger: Action | null;
}

export const initUpdates = (): UpdateTracker => ({ count: 0, key: null, open: null, trigger: null });

/** Sets the frame's `update`, and passes each update that ends at this frame to `onEnd`. */
export function trackUpdate(tracker: UpdateTracker, frame: Frame, onEnd: (ended: TrackedUpdate) => void): void {
  const { progress, at, capacity } = frame;
  tracker.trigger = frame.events.find(beginsUpdate) ?? tracker.trigger;
  if (progress && progress.key !== tracker.key) {
    if (tracker.open) onEnd(superseded(tracker.open, progress, at));
    frame.update = tracker.count++;
    tracker.key = progress.key;
    const update = begin(frame, progress, tracker.trigger);
    const first = originOf(frame);
    tracker.open = {
      update,
      index: frame.update,
      ref: first.ref,
      images: undefined,
      settled: false,
      first,
      last: { at, ref: first.ref, blocker: null, condition: null },
    };
    tracker.trigger = null;
  }
  const { open } = tracker;
  if (!open) return;

  const { update } = open;
  frame.update = tracker.count - 1;
  open.last = { at, ref: frame.ref, blocker: frame.blocker, condition: frame.condition };
  if (capacity.available !== null)
    update.lowestAvailable = Math.min(update.lowestAvailable ?? Infinity, capacity.available);
  if (!progress) return;
  update.revision = progress.revision ?? update.revision;
  update.strategy = progress.strategy ?? update.strategy;
  update.outcome = progress.outcome;
  update.reason = progress.reason;
  update.beganAs = progress.beganAs ?? null;
  open.settled = progress.settled;
  if (progress.images?.length) open.images = progress.images;
  if (!progress.settled) return;
  update.to = timeOrNull(progress.endedAt === undefined ? at : progress.endedAt);
  tracker.open = null;
  onEnd(open);
}

function superseded(tracked: TrackedUpdate, by: UpdateProgress, at: Instant | null): TrackedUpdate {
  const { update } = tracked;
  update.to = timeOrNull(at);
  if (update.outcome === 'in-progress' || update.outcome === 'paused') {
    update.outcome = 'superseded';
    update.reason = `${by.revision ? `Revision ${by.revision}` : 'Another update'} began before it had finished.`;
  }
  return tracked;
}

function begin({ controller, at }: Frame, progress: UpdateProgress, trigger: Action | null): Update {
  const { revision, strategy, outcome, reason, settings, startedAt } = progress;
  const { replicas, maxSurge, maxUnavailable } = settings;
  return {
    revision,
    controller: describeController(controller),
    strategy,
    beganAs: null,
    outcome,
    reason,
    trigger: trigger && secondsBetween(trigger.at, at) <= TRIGGER_SECONDS ? trigger.text : null,
    from: timeOrNull(startedAt === undefined ? at : startedAt),
    to: null,
    settings: {
      replicas: settingOf(replicas),
      maxSurge: settingOf(maxSurge),
      maxUnavailable: settingOf(maxUnavailable),
    },
    lowestAvailable: null,
  };
}
