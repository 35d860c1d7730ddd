import { without } from '../../core/collections.js';
import { type Observation, ofType, partsOf, subjectOf } from '../../core/observation.js';
import type { Range } from '../../core/range.js';
import type { Context, Replayer } from '../../core/replayer.js';
import { type Instant, compareTimes } from '../../core/time.js';
import type { Rollout } from '../../kubernetes/objects.js';
import { order } from '../../kubernetes/order/order.js';
import { relatedSubjects } from '../../kubernetes/writes.js';
import { writersOf } from './actors.js';
import { namedBy } from './api/routing.js';
import { type ApiState, apiSnapshots } from './api/snapshots.js';
import { type FrameState, NO_FRAMES, buildFrames } from './frames.js';
import { joinSnapshots } from './join.js';
import type { LogState, Sources } from './log/estimate.js';
import type { LogFact } from './log/facts.js';
import { orderLog } from './log/order.js';
import { logSnapshots } from './log/snapshots.js';
import type { SyncLine } from './log/syncs.js';
import { windowsOf } from './log/windows.js';
import type { RolloutSpec } from './rollout.js';
import type { RolloutSnapshot } from './snapshot.js';

interface RolloutReplayState {
  log: LogState | null;
  api: ApiState | null;
  frames: FrameState;
}

const isApi = ({ fact: { type } }: Observation): boolean =>
  type === 'object' || type === 'request' || type === 'response' || type === 'event';
const linesIn = (observations: readonly Observation[]): readonly SyncLine[] =>
  without(observations, isApi) as readonly SyncLine[];
const isRun = ofType('run');

/** Of a `workloadRef` Deployment only the template counts, and not its own pods. */
const isOwn = ({ subject, fact }: Observation): boolean =>
  !subject.startsWith('Deployment/') || (fact.type === 'object' && fact.object.kind === 'Deployment');

const rolloutsIn = (observations: readonly Observation[]): Rollout[] =>
  observations
    .map(({ fact }) => (fact.type === 'object' && fact.basis !== 'refused' ? fact.object : null))
    .filter((object) => object?.kind === 'Rollout');

/** A manifest's replicas mean nothing beside an autoscaler, and a snapshot's are those of the end. */
function specOf({ manifests }: Context, recorded: Rollout | undefined): RolloutSpec | null {
  const objects = manifests.map(({ fact }) => fact.object);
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
    const facts: LogFact[] = [
      { type: 'marker', marker: 'event-only' },
      { ...fact.said, copy: undefined },
      { type: 'sync-end', ms: 0 },
    ];
    return facts.map((said) => ({ ...place, fact: said }));
  });

function versionsIn(log: readonly RolloutSnapshot[]): (at: Instant | null) => Range | null {
  const runs = log.filter(({ versions }, i) => versions !== log[i - 1]?.versions);
  return (at) => (runs.findLast((snapshot) => compareTimes(snapshot.at, at) <= 0) ?? runs[0])?.versions ?? null;
}

/** Leaves in `state` where the log ends. */
function* inWindows(
  lines: readonly SyncLine[],
  sources: Sources,
  state: RolloutReplayState,
): Generator<RolloutSnapshot> {
  for (const window of windowsOf(lines)) state.log = yield* logSnapshots(window, sources, state.log);
}

export const rolloutReplayer: Replayer<RolloutReplayState> = {
  related(own, carried) {
    const objects = carried?.api?.writes.objects ?? [];
    const api = own.filter(isApi);
    return [
      ...own.filter(isRun).map(({ subject, fact }) => subjectOf('AnalysisRun', partsOf(subject).namespace, fact.run)),
      ...[...rolloutsIn(api), ...objects.filter((object) => object.kind === 'Rollout')].flatMap(namedBy),
      ...relatedSubjects(api, objects),
    ];
  },
  order: (observations) =>
    orderLog<Observation>(linesIn(observations)).concat(order(observations.filter(isApi).filter(isOwn))),
  *replay(ordered, context, carried) {
    const state: RolloutReplayState = { log: null, api: null, frames: NO_FRAMES, ...carried };
    const records = ordered.filter(isApi);
    const logged = linesIn(ordered);
    const rollouts = rolloutsIn(records);
    const hasObjects = state.api !== null || rollouts.length > 0;
    const lines = logged.length || hasObjects ? logged : eventsAsLines(records);
    const { labels } =
      rollouts.at(-1) ??
      context.manifests.map(({ fact }) => fact.object).findLast((object) => object.kind === 'Rollout') ??
      {};
    const sources = { spec: specOf(context, rollouts[0]), labels, writerAt: writersOf(records), ...context };
    let snapshots: Iterable<RolloutSnapshot> = inWindows(lines, sources, state);
    // Beside a log, the API's records take the lead only if they show the ReplicaSets change.
    const showsResizes = records.some(
      ({ fact }) => fact.type === 'object' && fact.object.kind === 'ReplicaSet' && fact.verb !== 'seen',
    );
    if (hasObjects && (showsResizes || !lines.length)) {
      const told = [...snapshots];
      const versionsAt = versionsIn(told);
      const replayed = apiSnapshots(
        context.workload,
        records,
        (at) => context.argoVersion ?? versionsAt(at),
        state.api,
      );
      state.api = replayed.state;
      snapshots = joinSnapshots(told, replayed.snapshots);
    }
    state.frames = yield* buildFrames(snapshots, state.frames);
    return state;
  },
};
