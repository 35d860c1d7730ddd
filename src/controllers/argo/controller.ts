import { type ReplayContext, type WorkloadController, resource } from '../../core/controller.js';
import type { Frame } from '../../core/frame.js';
import { orderLog } from '../../core/log-order.js';
import { CONTROLLER, type Observation, ofType, partsOf, subjectOf } from '../../core/observation.js';
import { type Range, UNKNOWN } from '../../core/range.js';
import { type Instant, byTime, compareTimes } from '../../core/time.js';
import { isApiFact } from '../../kubernetes/facts.js';
import type { ApiObject } from '../../kubernetes/objects.js';
import { order } from '../../kubernetes/order/order.js';
import { AUTOSCALERS, DEPLOYMENTS, PODS, REPLICA_SETS, ROUTERS, SERVICES } from '../../kubernetes/resources.js';
import { withUnseenWrites } from '../../kubernetes/unseen-workload.js';
import { relatedSubjects } from '../../kubernetes/writes.js';
import { writersOf } from './actors.js';
import { type ReplicaSetsState, noReplicaSets, replayReplicaSets } from './api/replica-sets.js';
import { namedBy } from './api/routing.js';
import { type ApiState, apiSnapshots } from './api/snapshots.js';
import { rolloutLoop } from './closed-loop.js';
import { ARGO_FAULTS } from './faults.js';
import { type FrameState, frameOf, initFrames } from './frames.js';
import { joinReplicaSets, joinSnapshots, listingAfter, skewBetween } from './join.js';
import { syncDirection } from './log/direction.js';
import type { LogFact } from './log/facts.js';
import { type LogState, logSnapshots } from './log/replay.js';
import { withoutResent } from './log/resent.js';
import type { SyncLine } from './log/sync.js';
import type { Rollout } from './objects.js';
import type { RolloutSpec } from './rollout.js';
import type { RolloutSnapshot } from './snapshot.js';
import { rolloutVerifier } from './verify/verifier.js';
import { isAtRest, mayCut } from './windows.js';

interface RolloutReplayState {
  log: LogState | null;
  api: ApiState | null;
  replicaSets: ReplicaSetsState;
  /** How far the API server's clock is ahead of that of the files which hold the log. */
  skew: { by: bigint; sources: ReadonlySet<number> } | null;
  frames: FrameState;
}

/** A log's lines, and the API's records. */
function bySource(observations: readonly Observation[]): { logged: readonly SyncLine[]; records: Observation[] } {
  const records = observations.filter(isApiFact);
  const logged = records.length ? observations.filter((each) => !isApiFact(each)) : observations;
  return { logged: logged as readonly SyncLine[], records };
}

const isRun = ofType('run');

/** Of a `workloadRef` Deployment only the template counts, and not its own pods. */
const isOwn = ({ subject, fact }: Observation): boolean =>
  !subject.startsWith('Deployment/') || (fact.type === 'object' && fact.object.kind === 'Deployment');

const rolloutsIn = (observations: readonly Observation[]): Rollout[] =>
  observations
    .map(({ fact }) => (fact.type === 'object' && fact.basis !== 'refused' ? fact.object : null))
    .filter((object) => object?.kind === 'Rollout');

const manifestObjects = (manifests: readonly Observation[]): ApiObject[] =>
  manifests.filter(ofType('manifest')).map(({ fact }) => fact.object);

/** A manifest's replicas mean nothing beside an autoscaler, and a snapshot's are those of the end. */
function specOf({ manifests }: ReplayContext, recorded: Rollout | undefined): RolloutSpec | null {
  const objects = manifestObjects(manifests);
  const manifest = objects.findLast((object) => object.kind === 'Rollout');
  const spec = (manifest ?? recorded)?.spec;
  if (!spec?.strategy) return null;
  return !manifest || objects.some(({ kind }) => kind === 'HorizontalPodAutoscaler')
    ? { ...spec, replicas: undefined }
    : spec;
}

/** Events are the log's own texts, so with nothing else to go by they are read as a log. */
const eventsAsLines = (api: readonly Observation[]): SyncLine[] =>
  api.flatMap(({ fact, ...place }): SyncLine[] => {
    if (fact.type !== 'event' || !fact.said) return [];
    const facts = [
      { type: 'marker', marker: 'event-only' },
      { ...fact.said, copy: undefined },
      { type: 'sync-end', ms: 0 },
    ] as LogFact[];
    return facts.map((said) => ({ ...place, fact: said }));
  });

function versionsIn(log: readonly RolloutSnapshot[]): (at: Instant | null) => Range | null {
  const runs = log.filter(({ versions }, i) => versions !== log[i - 1]?.versions);
  return (at) => (runs.findLast((snapshot) => compareTimes(snapshot.at, at) <= 0) ?? runs[0])?.versions ?? null;
}

const ADD_THE_LOG = 'Add the controller’s log, which tells the steps, pauses, aborts, traffic and settings.';

function replay(
  state: RolloutReplayState,
  window: readonly Observation[],
  context: ReplayContext,
  emit: (frame: Frame) => void,
): void {
  const { logged, records } = bySource(window);
  const rollouts = rolloutsIn(records);
  const hasObjects = state.api !== null || rollouts.length > 0;
  const lines = logged.length || hasObjects ? logged : eventsAsLines(records);
  state.skew = null;
  const { labels } =
    rollouts.at(-1) ?? manifestObjects(context.manifests).findLast((object) => object.kind === 'Rollout') ?? {};
  const { process, release, explains } = context;
  const sources = {
    spec: specOf(context, rollouts[0]),
    labels,
    writerAt: writersOf(records),
    process,
    release,
    explains,
  };

  function replayLog(onSnapshot: (snapshot: RolloutSnapshot) => void): void {
    state.log = logSnapshots(lines, sources, state.log, onSnapshot);
  }
  const emitFrame = (snapshot: RolloutSnapshot): void => emit(frameOf(state.frames, snapshot));

  // Beside a log, the API's records take the lead only if they show the ReplicaSets change.
  const showsResizes = records.some(
    ({ fact }) => fact.type === 'object' && fact.object.kind === 'ReplicaSet' && fact.verb !== 'seen',
  );
  if (lines.length && !showsResizes) {
    replayLog(emitFrame);
    const listed = rollouts.length
      ? apiSnapshots(context.workload, records, () => context.release, null).snapshots.at(-1)
      : undefined;
    const closing = listed && state.frames.before && listingAfter(state.frames.before, listed);
    if (closing) emitFrame(closing);
    return;
  }
  if (!hasObjects) {
    const controller = { name: 'argo-rollouts', versions: context.release ?? UNKNOWN };
    const moments = replayReplicaSets(context.workload, records, controller, state.replicaSets);
    const frames: Frame[] = [];
    replayLog((snapshot) => frames.push(frameOf(state.frames, snapshot)));
    const alone = moments.map(({ frame }) => frame);
    const joined = frames.length
      ? joinReplicaSets(frames, moments)
      : withUnseenWrites(alone, records, { kind: 'Rollout', controller, advice: ADD_THE_LOG });
    for (const frame of joined) emit(frame);
    return;
  }

  const fromLog: RolloutSnapshot[] = [];
  replayLog((snapshot) => fromLog.push(snapshot));
  const versionsAt = versionsIn(fromLog);
  const fromApi = apiSnapshots(context.workload, records, (at) => context.release ?? versionsAt(at), state.api);
  state.api = fromApi.state;
  const by = skewBetween(fromLog, fromApi.snapshots);
  if (by) state.skew = { by, sources: new Set(lines.map(({ source }) => source)) };
  joinSnapshots(fromLog, fromApi.snapshots, by).forEach(emitFrame);
}

const ARGO_API = 'argoproj.io/v1alpha1';

export const rolloutController: WorkloadController<RolloutReplayState> = {
  kind: 'Rollout',
  resources: [
    resource(ARGO_API, 'Rollout', 'rollouts', 'workload'),
    // For a `workloadRef`.
    DEPLOYMENTS,
    REPLICA_SETS,
    PODS,
    SERVICES,
    resource(ARGO_API, 'AnalysisRun', 'analysisruns', 'dependent'),
    resource(ARGO_API, 'Experiment', 'experiments', 'extra'),
    AUTOSCALERS,
    ...ROUTERS,
  ],
  pods: {
    // The second finds a Helm release that overrides the name.
    selectors: ['app.kubernetes.io/name=argo-rollouts', 'app.kubernetes.io/component=rollouts-controller'],
    container: 'argo-rollouts',
    namespace: 'argo-rollouts',
  },
  releaseOption: 'argoVersion',
  processSubject: CONTROLLER,
  logDirection: syncDirection,
  faults: ARGO_FAULTS,
  closedLoop: rolloutLoop,
  verifier: rolloutVerifier,
  related(own) {
    const api = own.filter(isApiFact);
    const runs = own
      .filter(isRun)
      .map(({ subject, fact }) => subjectOf('AnalysisRun', partsOf(subject).namespace, fact.run));
    return [...runs, ...rolloutsIn(api).flatMap(namedBy), ...relatedSubjects(api)];
  },
  order(observations) {
    const { logged, records } = bySource(observations);
    const lines = orderLog<Observation>(withoutResent(logged), syncDirection);
    if (!records.length) return lines;
    const ordered = order(records.filter(isOwn));
    return lines.length && ordered.length ? byTime([lines, ordered]) : lines.concat(ordered);
  },
  mayCut,
  isAtRest,
  lagOf: ({ skew }, source) => (skew?.sources.has(source) ? skew.by : 0n),
  init: () => ({ log: null, api: null, replicaSets: noReplicaSets(), skew: null, frames: initFrames() }),
  replay,
};
