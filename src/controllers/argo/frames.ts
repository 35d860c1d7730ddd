// Makes frames of a Rollout's snapshots, whichever kind of record they came from.
import type { Action } from '../../core/events.js';
import type { Frame, UpdateProgress, Wait } from '../../core/frame.js';
import { actionsBetween } from './actions.js';
import { trackGates } from './gates.js';
import { trackViolations } from './invariants/violations.js';
import { progressOf } from './progress.js';
import { routesIn } from './routes.js';
import { type RolloutSnapshot, carryForward } from './snapshot.js';
import { stableHash } from './status.js';
import { type RolloutUpdate, nextUpdate } from './updates.js';
import { waitIn } from './waits.js';

export interface FrameState {
  snapshot: RolloutSnapshot | null;
  update: RolloutUpdate | null;
  /** The latest templates that were stable, a return to which is a rollback. */
  stable: string[];
}

export const NO_FRAMES: FrameState = { snapshot: null, update: null, stable: [] };

/** Two syncs in a row went well and left the very same things, so the wait and the progress stand. */
const standsStill = (before: RolloutSnapshot | null, snapshot: RolloutSnapshot): boolean =>
  before?.sync?.error === null &&
  snapshot.sync?.error === null &&
  snapshot.model === before.model &&
  snapshot.capacity === before.capacity &&
  snapshot.status === before.status &&
  snapshot.routing === before.routing;

export function* buildFrames(snapshots: Iterable<RolloutSnapshot>, carried: FrameState): Generator<Frame, FrameState> {
  let { snapshot: before, update } = carried;
  const stable = new Set(carried.stable);
  const violationsOf = trackViolations();
  const gatesOf = trackGates();
  let progress: UpdateProgress | null = null;
  let wait: Wait | null = null;
  for (const snapshot of snapshots) {
    if (snapshot.sourceBoundary) before = null;
    const told = (action: Action): boolean =>
      snapshot.events.some((other) => other.type === 'action' && other.action === action.action);
    const actions =
      before && snapshot.basis !== 'refused' ? actionsBetween(before, snapshot).filter((action) => !told(action)) : [];
    const events = actions.length ? [...snapshot.events, ...actions] : snapshot.events;
    if (snapshot.basis !== 'refused' && !standsStill(before, snapshot)) {
      update = nextUpdate(update, before, snapshot, events, stable);
      if (snapshot.sync || snapshot.model !== before?.model) wait = waitIn(snapshot);
      // Once an update has settled, nothing that happens at rest changes how it ended.
      if (update && !(update.settled && progress?.key === update.key)) progress = progressOf(snapshot, update, wait);
    }
    if (update && progress?.settled && !update.settled) update = { ...update, settled: true };
    stable.add(stableHash(snapshot.status) ?? '');
    const { at, ref, capacity, losses, decisions } = snapshot;
    yield {
      at,
      ref,
      controller: { name: 'argo-rollouts', versions: snapshot.versions },
      progress,
      capacity,
      losses,
      decisions,
      events,
      routes: routesIn(snapshot),
      wait,
      labels: snapshot.labels,
      spec: snapshot.spec,
      modelVersion: Math.max(snapshot.model?.release.versions.min ?? 0, snapshot.versions.min),
      statusWrites: snapshot.statusWrites,
      sync: snapshot.sync,
      violations: before
        ? [...snapshot.violations, ...violationsOf(before, snapshot), ...gatesOf(before, snapshot, events)]
        : snapshot.violations,
      checked:
        before !== null &&
        before.status.currentStepIndex !== undefined &&
        before.status.currentStepIndex !== snapshot.status.currentStepIndex,
    };
    if (snapshot.basis !== 'refused') before = snapshot;
  }
  return { snapshot: before && carryForward(before, before.at, before.ref), update, stable: [...stable].slice(-10) };
}
