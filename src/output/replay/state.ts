// All that is known of a workload at one moment.
import { describeController, describeWait } from '../../core/describe.js';
import type { Frame, Route } from '../../core/frame.js';
import type { Controller, Health, Setting, Time, Update } from '../../core/report.js';
import { timeOrNull } from '../../core/time.js';
import {
  type Bounds,
  type Cite,
  type FrameEntry,
  type GroupCounts,
  boundsOf,
  frameEntryOf,
  healthOf,
} from './entries.js';

export interface FrameSummary {
  time: Time | null;
  controller: Controller;
  health: Health;
  update: Pick<Update, 'revision' | 'strategy' | 'beganAs' | 'outcome' | 'reason'> | null;
  step: FrameEntry['read']['step'];
  settings: Record<string, Bounds & Pick<Setting, 'source'>>;
  available: number | null;
  floor: Bounds | null;
  ceiling: Bounds | null;
  groups: (GroupCounts & { scaleDownAt: Time | null })[];
  routes: readonly Route[];
  wait: string | null;
  /** The sync or write that left it so. */
  turn: FrameEntry;
}

export function stateOf(frame: Frame, previous: Frame | undefined, cite: Cite): FrameSummary {
  const { at, controller, progress, capacity, routes = [], wait } = frame;
  return {
    time: timeOrNull(at),
    controller: describeController(controller),
    health: healthOf(frame),
    update: progress && {
      revision: progress.revision,
      strategy: progress.strategy,
      beganAs: progress.beganAs ?? null,
      outcome: progress.outcome,
      reason: progress.reason,
    },
    step: progress?.step ?? null,
    settings: Object.fromEntries(
      Object.entries(progress?.settings ?? {}).map(([name, known]) => [
        name,
        { ...(boundsOf(known) as Bounds), source: known.source },
      ]),
    ),
    available: capacity.available,
    floor: boundsOf(capacity.floor),
    ceiling: boundsOf(capacity.ceiling),
    groups: capacity.groups.map(({ id, role, size, available, scaleDownAt = null }) => {
      return { id, role, size, available, scaleDownAt: timeOrNull(scaleDownAt) };
    }),
    routes,
    wait: wait ? describeWait(wait) : null,
    turn: frameEntryOf(frame, previous, cite),
  };
}
