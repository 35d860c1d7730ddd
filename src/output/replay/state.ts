// All that is known of a workload at one moment.
import { describeController } from '../../domain/controller.js';
import type { Frame, Route } from '../../domain/frame.js';
import type { Controller, Outcome, Setting, Strategy, Time } from '../../domain/report.js';
import { describeWait } from '../../domain/telling.js';
import { timeOrNull } from '../../domain/time.js';
import { type Bounds, type Cite, type Pods, type Turn, boundsOf, turnOf } from './entries.js';

export interface State {
  time: Time | null;
  controller: Controller;
  update: { revision: string | null; strategy: Strategy | null; outcome: Outcome; reason: string | null } | null;
  step: Turn['read']['step'];
  settings: Record<string, Bounds & Pick<Setting, 'source'>>;
  available: number | null;
  floor: Bounds | null;
  ceiling: Bounds | null;
  groups: (Pods & { scaleDownAt: Time | null })[];
  routes: readonly Route[];
  wait: string | null;
  /** The sync or write that left it so. */
  turn: Turn;
}

export function stateOf(frame: Frame, previous: Frame | undefined, cite: Cite): State {
  const { at, controller, progress, capacity, routes = [], wait } = frame;
  return {
    time: timeOrNull(at),
    controller: describeController(controller),
    update: progress && {
      revision: progress.revision,
      strategy: progress.strategy,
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
    turn: turnOf(frame, previous, cite),
  };
}
