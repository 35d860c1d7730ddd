// The snapshots of an unbroken run of syncs, once their state is estimated and their spec inferred.
import { joined } from '../../../core/collections.js';
import type { SourceNote } from '../../../core/events.js';
import { type Capacity, NO_CAPACITY } from '../../../core/frame.js';
import { exactValue } from '../../../core/range.js';
import { refOf } from '../../../core/record.js';
import { roleOf } from '../scale-downs.js';
import { type RolloutSnapshot, carryForward, createSnapshot, deletion } from '../snapshot.js';
import { stableHash } from '../status.js';
import type { SpecBounds } from './bounds.js';
import { type EditState, editsIn } from './edits.js';
import { type Estimate, type EstimateState, type Sources, type SyncState, stateAfter } from './estimate.js';
import { damageIn } from './flaws.js';
import { type KindsOfLine, gapsIn, manifestNote, unseenEnd } from './gaps.js';
import type { Inference } from './inference.js';
import { type PodAllocation, podsIn, totalOf } from './pod-allocation.js';
import { type AvailablePods, type PodState, initPods, trackPods } from './pods.js';
import { SYNCS_TOLD, remarksIn } from './remarks.js';
import { revisionsIn } from './revisions.js';
import { routerWaitIn } from './router-waits.js';
import { type RoutingState, initRouting, trackRouting } from './routing.js';
import { type StandingState, initStanding, trackStanding } from './standing.js';
import { analysesIn, dryRunsIn, statusWritesIn, summaryOf } from './summary.js';
import { type SyncLine, says } from './sync.js';

function capacityOf(
  { partial, strategy }: SyncState,
  { settings, floor, likelyFloor, ceiling }: SpecBounds,
  { available, groups, restarting }: AvailablePods,
): Capacity {
  // A restart may take maxUnavailable pods, which a canary's floor allows anyway, and at least one.
  const evicted = Math.max(1, strategy === 'blue-green' ? settings.maxUnavailable.max : 1);
  const most = restarting ? Math.max(0, settings.replicas.min - evicted) : Infinity;
  return {
    desired: exactValue(settings.replicas),
    floor: { min: Math.min(floor.min, most), max: Math.min(floor.max, most) },
    likelyFloor: Math.min(likelyFloor, most),
    ceiling: ceiling && partial ? { min: ceiling.min, max: Infinity } : ceiling,
    available,
    from: 'log',
    groups,
  };
}

/** What stood before the log's first sync. */
function openingSnapshot(
  { read, sizing, sync }: SyncState,
  first: RolloutSnapshot,
  opening: PodAllocation | null,
): RolloutSnapshot {
  const { currentPodHash: template = null, stableRS, blueGreen, abort, abortedAt } = read;
  const groups = sizing.before.map(({ hash, size }) => ({
    id: hash,
    role: roleOf(hash, template, stableHash(read)),
    size: sizing.known ? size : null,
    available: podsIn(opening, hash) ?? null,
  }));
  return carryForward(first, first.at, refOf(sync.lines[0] as SyncLine), {
    template,
    revision: first.template === template ? first.revision : null,
    inherited: true,
    status: { currentPodHash: read.currentPodHash, stableRS, blueGreen, ...(abortedAt && { abort, abortedAt }) },
    standing: initStanding(true).standing,
    capacity: { ...first.capacity, available: opening && totalOf(opening), groups },
    model: null,
    routing: {},
  });
}

/** Patches that are folded in the wrong order give a state that never was. What single lines tell still stands. */
const withoutState = (snapshot: RolloutSnapshot): RolloutSnapshot =>
  carryForward(snapshot, snapshot.at, snapshot.ref, {
    events: snapshot.events.filter(({ type }) => type === 'analysis'),
    template: null,
    status: {},
    paused: false,
    capacity: NO_CAPACITY,
    model: null,
  });

/** What an unbroken run of syncs leaves for the next. */
export interface RunState extends EditState {
  estimate: EstimateState;
  pods: PodState;
  routing: RoutingState;
  standing: StandingState;
}

/** The syncs between two holes, and what is known of them. */
interface InferredRun extends Estimate {
  inference: Inference;
  present: KindsOfLine;
  asides: readonly SourceNote[];
}

export function emitRun(
  { views, opening, inference, present, asides }: InferredRun,
  sources: Sources,
  carried: RunState | null,
  onSnapshot: (snapshot: RolloutSnapshot) => void,
): RunState | null {
  const damage = damageIn(views);

  const note = carried ? null : manifestNote(views, inference, sources.spec);
  const inherited = views[0]?.read.currentPodHash;
  const state = carried ?? {
    pods: initPods(opening),
    standing: initStanding(inherited !== undefined),
    routing: initRouting(),
    restartDue: false,
    replicas: undefined,
  };
  const revisions = revisionsIn(views);
  const dryRuns = dryRunsIn(
    views.map(({ sync }) => sync),
    sources.process,
  );

  let last: RolloutSnapshot | undefined;
  function emit(snapshot: RolloutSnapshot): RolloutSnapshot {
    onSnapshot(views[0]?.sync.flaw?.kind === 'order' ? withoutState(snapshot) : snapshot);
    return snapshot;
  }

  for (let i = 0; i < views.length; i++) {
    const view = views[i] as SyncState;
    const { sync, read, status, template, steps } = view;
    const previous = i ? views[i - 1] : undefined;

    const bounds = inference.boundsAt(view);
    const remade = view.remade && (last !== undefined || carried !== null);
    if (remade) Object.assign(state, { pods: initPods([]), routing: initRouting() });
    const pods = trackPods(state.pods, view);
    const { routing, passing } = trackRouting(state.routing, view, sources.spec);
    const snapshot = createSnapshot({
      at: sync.at,
      ref: refOf(sync.patches.at(-1) ?? (sync.lines[0] as SyncLine)),
      versions: view.versions,
      strategy: view.strategy,
      settings: bounds.settings,
      template,
      revision: revisions[i] ?? null,
      inherited: !carried && template === inherited && i === 0,
      standing: trackStanding(state.standing, views, i),
      status,
      actor: template === last?.template ? null : sources.writerAt(sync.at),
      basis: 'stored',
      paused: view.whole ? says(sync, 'user-paused') || status.message === 'manually paused' : (last?.paused ?? false),
      restarting: pods.restarting,
      labels: sources.labels,
      spec: bounds.spec,
      steps: steps.steps,
      stepCount: steps.count,
      replicaSets: view.sizing.after,
      capacity: capacityOf(view, bounds, pods),
      losses: pods.losses,
      decisions: inference.decisionsAt(i),
      events: joined(analysesIn(view, dryRuns), editsIn(state, view, previous, bounds.settings.replicas, sources)),
      violations: joined(gapsIn(view, present), note?.view === view ? [note.violation] : []),
      damage: damage[i] ?? [],
      statusWrites: statusWritesIn(view),
      sync: summaryOf(view, sources.process),
      routing,
      routerWait: routerWaitIn(views, i, bounds.settings.replicas),
      withinWindow: says(sync, 'rollback-window'),
      model: inference.modelAt(view),
    });
    if (i >= views.length - SYNCS_TOLD) snapshot.remarks = remarksIn(view, snapshot);
    if (i === views.length - 1) {
      snapshot.violations = joined(snapshot.violations, unseenEnd(snapshot, present));
      snapshot.remarks = joined(snapshot.remarks ?? [], asides);
    }
    if (remade) last = emit(deletion(snapshot, sync.at, snapshot.ref));
    else if (!last && !carried && inherited !== undefined) last = emit(openingSnapshot(view, snapshot, opening));
    if (last && !remade && read !== last.status)
      emit(carryForward(last, sync.at, snapshot.ref, { status: read, actor: sources.writerAt(sync.at) }));
    if (last && passing) emit(carryForward(last, sync.at, passing.ref, { status: read, routing: passing.routing }));
    last = emit(snapshot);
    for (const { at, start, end } of sync.repeats) {
      const again = carryForward(snapshot, at, refOf(start as SyncLine));
      again.sync = { ms: end?.fact.ms ?? null, error: null, idle: true, repeat: true };
      emit(again);
    }
  }
  const final = views.at(-1);
  return final ? Object.assign(state, { estimate: stateAfter(final) }) : carried;
}
