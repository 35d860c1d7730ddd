// Replays the controller's log: one snapshot for each sync, and one before it where a user had written to the Rollout.
//
// A log states little outright. It has no spec, no pods and no users' writes: only what each sync did, and a merge
// patch of the status. So the replay has three stages, each of which looks at a whole window of the log.
//
// 1. Assemble syncs (assemble.ts). Lines are grouped by the sync that wrote them. An Event is logged twice, once in place
//    and once later by another thread, so the copies are paired and the late one is dropped. A sync that
//    only repeats the one before is folded into it (repeats.ts). A sync that lacks its status is marked (flaws.ts), and
//    the log is cut wherever whole syncs are missing (holes.ts). Each part then goes through the next stages alone.
//
// 2. Estimate the state that each sync read (estimate.ts). These passes are heuristics, and ask no model:
//      opening.ts         what stood before the first line, from what later lines give away
//      versions.ts        which releases word their lines so
//      statuses.ts        the patches folded, with the users' writes that they imply
//      replicas.ts        bounds on spec.replicas, from conditions and counters
//      sizes.ts           each ReplicaSet's size, from the resizes
//      step-lists.ts      the steps, which the log names as they end
//      run-phases.ts      how each analysis stood
//      pod-allocation.ts  whose the available pods were. The status has only their sum, so a Viterbi search with a
//                         beam finds the allocation that needs the fewest pods lost without a scale-down.
//
// 3. Infer the spec (inference.ts). Each setting that is still unknown is a variable with a few candidate values
//    (variables.ts). Each decision in the log is a constraint: `reconcile` must make it from the estimated state. So is
//    each idle sync, where `reconcile` must hold still (constraints.ts). Max-CSP finds the assignments that fail the
//    fewest constraints. A decision is reproduced only if every assignment that best fits the other constraints gives
//    it, so that no decision vouches for itself. A manifest is one more hypothesis, which the log can overrule
//    (hypotheses.ts). The best assignments together bound the floor and the ceiling (bounds.ts).
//
// Stage 2 is kept apart from stage 3 because a faithful model explains a faulty release perfectly: the pods that a
// scale-down cost (pods.ts) have to be counted without asking whether the model approves of it.
import { joined } from '../../../core/collections.js';
import type { Action, SourceNote } from '../../../core/events.js';
import { type Capacity, NO_CAPACITY } from '../../../core/frame.js';
import { partsOf } from '../../../core/observation.js';
import { type Range, UNKNOWN, exactValue } from '../../../core/range.js';
import { refOf } from '../../../core/record.js';
import { roleOf } from '../scale-downs.js';
import { type RolloutSnapshot, carryForward, createSnapshot, deletion } from '../snapshot.js';
import { stableHash } from '../status.js';
import type { SpecBounds } from './bounds.js';
import {
  type Estimate,
  type EstimateState,
  type Sources,
  type SyncState,
  estimateState,
  stateAfter,
} from './estimate.js';
import { damageIn, markFlaws } from './flaws.js';
import { type KindsOfLine, gapsIn, manifestNote, unseenEnd } from './gaps.js';
import { markHoles, markUnexplained, markUnseenRetries, splitAtHoles } from './holes.js';
import { type Inference, inferSpec } from './inference.js';
import { type PodAllocation, podsIn, totalOf } from './pod-allocation.js';
import { type AvailablePods, type PodState, initPods, trackPods } from './pods.js';
import { SYNCS_TOLD, asidesIn, remarksIn } from './remarks.js';
import { foldRepeats } from './repeats.js';
import { revisionsIn } from './revisions.js';
import { routerWaitIn } from './router-waits.js';
import { type RoutingState, initRouting, trackRouting } from './routing.js';
import { type StandingState, initStanding, trackStanding } from './standing.js';
import { type Statements, noStatements } from './statements.js';
import { analysesIn, dryRunsIn, statusWritesIn, summaryOf } from './summary.js';
import { assembleSyncs } from './assemble.js';
import { type Sync, type SyncLine, says } from './sync.js';
import { versionsOf } from './versions.js';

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
interface RunState {
  estimate: EstimateState;
  pods: PodState;
  routing: RoutingState;
  standing: StandingState;
  restartDue: boolean;
  replicas: Range | undefined;
}

/** Edits of the spec that a sync's lines imply. `replicas` are those inferred for this sync. */
function editsIn(
  state: Pick<RunState, 'restartDue' | 'replicas'>,
  view: SyncState,
  previous: SyncState | undefined,
  replicas: Range,
  { writerAt }: Sources,
): Action[] {
  const { sync, interval, read, status } = view;
  const was = state.replicas;
  const edits: [Action['action'], string][] = [];
  if (interval.rescaled && interval !== previous?.interval && was?.min !== replicas.min) {
    const from = was ? ` from ${exactValue(was) ?? '?'}` : '';
    edits.push(['scale', `replicas change${from} to ${exactValue(replicas) ?? 'an unknown number'}`]);
  }
  const due = sync.restarting !== null;
  if (due && !state.restartDue) edits.push(['restart', 'a restart is due']);
  state.restartDue = (state.restartDue || due) && read.restartedAt === status.restartedAt;
  state.replicas = replicas;

  const { at, lines } = sync;
  return edits.map(([action, text]) => ({
    type: 'action',
    action,
    automatic: false,
    actor: writerAt(at),
    text,
    ref: refOf(lines[0] as SyncLine),
    at,
  }));
}

/** The lines of the Rollout's syncs, those that are only told, and what kinds there are. */
function sortLines(lines: readonly SyncLine[]): {
  own: SyncLine[];
  remarks: SyncLine<'remark'>[];
  present: KindsOfLine;
} {
  const own: SyncLine[] = [];
  const remarks: SyncLine<'remark'>[] = [];
  const analyses = new Set<string>();
  let echoes = false;
  for (const line of lines) {
    const { type, aside, copy } = line.fact;
    if (!aside) own.push(line);
    if (type === 'remark') remarks.push(line as SyncLine<'remark'>);
    else if (type === 'run-synced') analyses.add(partsOf(line.subject).name);
    echoes ||= copy === 'echo';
  }
  return { own, remarks, present: { analyses, echoes } };
}

export interface LogState {
  stated: Statements;
  run: RunState | null;
}

export function logSnapshots(
  lines: readonly SyncLine[],
  sources: Sources,
  carried: LogState | null,
  onSnapshot: (snapshot: RolloutSnapshot) => void,
): LogState {
  const { process, release } = sources;
  const state = carried ?? { stated: noStatements(), run: null };
  const { own, remarks, present } = sortLines(lines);
  // With no line of its own, the Rollout still needs a frame to tell the others in.
  const syncs = assembleSyncs(own.length ? own : remarks);
  markFlaws(syncs, () =>
    release ? syncs.map(() => release) : versionsOf(syncs, process, state.run?.estimate.versions ?? UNKNOWN),
  );
  markHoles(syncs, state.stated);

  const folded = foldRepeats(syncs);

  function replay(run: readonly Sync[], mayHaveHoles: boolean): void {
    let followsHole = run[0]?.flaw?.kind === 'hole';
    const before = followsHole ? null : state.run;
    const { views, opening } = estimateState(run, sources, before?.estimate ?? null);
    const inference = inferSpec(views, sources.spec, sources.explains);
    if (mayHaveHoles && inference.diverges) {
      const isPatchLost = markUnseenRetries(views);
      if (isPatchLost || markUnexplained(run, inference.decisionsAt)) {
        for (const part of splitAtHoles(run)) replay(part, isPatchLost);
        return;
      }
    }
    const asides = run.at(-1) === folded.at(-1) ? asidesIn(remarks) : [];
    state.run = emitRun({ views, opening, inference, present, asides }, sources, before, (snapshot) => {
      onSnapshot(followsHole ? { ...snapshot, sourceBoundary: true } : snapshot);
      followsHole = false;
    });
  }

  for (const run of splitAtHoles(folded)) replay(run, true);
  return state;
}

/** The syncs between two holes, and what is known of them. */
interface InferredRun extends Estimate {
  inference: Inference;
  present: KindsOfLine;
  asides: readonly SourceNote[];
}

function emitRun(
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
    if (i === views.length - 1) snapshot.violations = snapshot.violations.concat(unseenEnd(snapshot, present));
    if (i >= views.length - SYNCS_TOLD)
      snapshot.remarks = remarksIn(view, snapshot).concat(i === views.length - 1 ? asides : []);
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
