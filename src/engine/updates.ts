import { describeController } from '../core/controller.js';
import type { Action, FrameEvent } from '../core/events.js';
import type { Frame, Known, UpdateProgress } from '../core/frame.js';
import { exactValue } from '../core/range.js';
import type { Setting, Update } from '../core/report.js';
import type { Checkpoint } from '../core/segment.js';
import { type Instant, secondsBetween, timeOrNull } from '../core/time.js';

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

export interface UpdateTracker {
  /** The index of the frame's update among all of the workload's; null at rest. */
  next(frame: Frame): number | null;
  /** This segment's updates. */
  updates: Update[];
  atRest(): boolean;
  lastKey(): string | null;
}

/** Cuts a segment's frames into updates. */
export function trackUpdates(checkpoint: Checkpoint | null): UpdateTracker {
  const updates: Update[] = [];
  let key = checkpoint?.lastKey ?? null;
  let open: Update | null = null;
  let trigger: Action | undefined;

  function supersede(update: Update, by: UpdateProgress, at: Instant | null): void {
    update.to = timeOrNull(at);
    if (update.outcome !== 'in-progress' && update.outcome !== 'paused') return;
    update.outcome = 'superseded';
    update.reason = by.revision
      ? `Revision ${by.revision} began before it had finished.`
      : 'Another update began before it had finished.';
  }

  function begin(
    { controller, at }: Frame,
    { revision, strategy, outcome, reason, settings, startedAt }: UpdateProgress,
  ): Update {
    const { replicas, maxSurge, maxUnavailable } = settings;
    return {
      revision,
      controller: describeController(controller),
      strategy,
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

  return {
    updates,
    atRest: () => open === null,
    lastKey: () => key,
    next(frame) {
      const { progress, at, capacity } = frame;
      trigger = frame.events.find(beginsUpdate) ?? trigger;
      if (progress && progress.key !== key) {
        if (open) supersede(open, progress, at);
        key = progress.key;
        updates.push((open = begin(frame, progress)));
        trigger = undefined;
      }
      if (!open) return null;
      if (capacity.available !== null)
        open.lowestAvailable = Math.min(open.lowestAvailable ?? Infinity, capacity.available);
      if (progress) {
        open.revision = progress.revision ?? open.revision;
        open.strategy = progress.strategy ?? open.strategy;
        open.outcome = progress.outcome;
        open.reason = progress.reason;
      }
      if (progress?.settled) {
        open.to = timeOrNull(progress.endedAt === undefined ? at : progress.endedAt);
        open = null;
      }
      return (checkpoint?.updates ?? 0) + updates.length - 1;
    },
  };
}
