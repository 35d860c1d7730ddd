// The replay of a Rollout's API records: one snapshot for each write.
import { firstFrom, groupBy } from '../../../core/collections.js';
import type { Capacity, CheckedDecision, Loss, StatusWrite } from '../../../core/frame.js';
import type { Observation } from '../../../core/observation.js';
import { type Range, UNKNOWN } from '../../../core/range.js';
import { sameJson } from '../../../core/same-json.js';
import { END_OF_TIME, type Instant, SECOND } from '../../../core/time.js';
import { type ObjectState, type WriteStep, applyWrites, noObjects } from '../../../kubernetes/apply-writes.js';
import { trackCoverage } from '../../../kubernetes/coverage.js';
import { imagesOf } from '../../../kubernetes/template.js';
import { type Write, isWriteOf, keyOf } from '../../../kubernetes/writes.js';
import { isWithinRollbackWindow } from '../model/promotion.js';
import { releaseRangeOf } from '../model/releases.js';
import { resolveSpec } from '../model/spec.js';
import type { Rollout } from '../objects.js';
import { type RolloutSnapshot, deletion } from '../snapshot.js';
import { conditionStatusWrites, deadlineStatusWrite } from '../status-writes.js';
import { isFullyPromoted, stableHash } from '../status.js';
import {
  type Surroundings,
  cacheReplicaSets,
  cacheRollout,
  candidatesIn,
  emptyCaches,
  latestCached,
  noteControllerWrite,
} from './caches.js';
import { capacityOf, settingsOf } from './capacity.js';
import { type ApiDecision, checkByBestRelease, decisionsIn } from './decisions.js';
import { markForeignWeights } from './foreign-weights.js';
import { restartIsDue, rolloutAdapter } from './losses.js';
import { markLostSwitches } from './lost-switches.js';
import { routingOf, weightIn } from './routing.js';
import { analysesIn, failuresListed, phaseIn } from './runs.js';
import { hashesOf, templateAfter } from './templates.js';
import { versionsByRecord } from './versions.js';

export interface ApiState {
  objects: ObjectState;
  hashes: Record<string, string>;
  versions: Range;
  /** The record has shown every ReplicaSet. */
  whole: boolean;
}

/** `versionsAt` gives what a log or a flag says of the controller, which is more than objects can. */
export function apiSnapshots(
  id: string,
  ordered: readonly Observation[],
  versionsAt: (at: Instant | null) => Range | null,
  carried: ApiState | null,
): { snapshots: RolloutSnapshot[]; state: ApiState } {
  const hashes = hashesOf(ordered, carried?.hashes ?? {});
  const inferredVersions = versionsByRecord(ordered, carried?.versions ?? UNKNOWN);
  const snapshots: RolloutSnapshot[] = [];
  const pending: { observed: ApiDecision; index: number }[] = [];
  const caches = emptyCaches();
  const adapter = rolloutAdapter(() => snapshots.at(-1));
  const seesAll = trackCoverage(ordered, carried?.whole ?? false);
  let whole = carried?.whole ?? false;
  /** Until its first write, the Rollout's state is only a guess from that write. */
  let shown =
    carried !== null ||
    ordered.some(
      ({ fact }) =>
        fact.type === 'object' && fact.verb === 'seen' && !fact.old && fact.object.kind === 'Rollout' && !fact.review,
    );
  let last: RolloutSnapshot | undefined;
  let lastRouter: string | undefined;

  /** They are checked once all are known, since together they tell the release. */
  function noteDecisions(write: Write, rollout: Rollout, around: Surroundings): void {
    for (const decision of decisionsIn(write, rollout)) {
      const written = decision.seen.kind === 'resize' ? decision.seen.target : null;
      const candidates = last?.model ? candidatesIn(caches, around, written) : [];
      pending.push({
        observed: { candidates, earliest: write.at, latest: END_OF_TIME, ...decision },
        index: snapshots.length,
      });
    }
  }

  function snapshotOf(step: WriteStep<Rollout>, rollout: Rollout): RolloutSnapshot {
    const { write, own, objects, tracker, actions } = step;
    const { ref, at, actor, basis } = write;
    const { spec } = rollout;
    const versions = versionsAt(at) ?? inferredVersions(ref);
    const release = releaseRangeOf(versions.max);
    if (basis !== 'refused' && weightIn(write.after, rollout) !== undefined) lastRouter = keyOf(write.after);
    const routing = routingOf(rollout, objects, lastRouter);
    const around = { routing, phaseOf: (run: string) => phaseIn(objects, run) };
    noteDecisions(write, rollout, around);

    const stored = basis !== 'refused';
    const template = stored ? templateAfter(write, rollout, last, hashes) : (last?.template ?? null);
    const resolved = resolveSpec(spec, template ?? '', release.behaviours);
    if (stored && isWriteOf(write, 'ReplicaSet') && write.after.size < (write.before?.size ?? 0))
      adapter.noteCut(write);
    if (stored && (own || template !== last?.template)) cacheRollout(caches, { rollout, template: template ?? '' });
    if (stored && (write.after.kind === 'ReplicaSet' || !last?.template))
      cacheReplicaSets(caches, tracker.replicaSets.values());
    if (stored && (own || pending.at(-1)?.index === snapshots.length)) noteControllerWrite(caches);
    shown ||= own !== null && own.verb !== 'seen';
    const named = [stableHash(rollout.status), rollout.status.blueGreen?.activeSelector].every(
      (hash) => !hash || tracker.replicaSets.has(hash),
    );
    whole = ((seesAll(step) && named) || whole || (!last && opensAtRest(step, rollout))) && !step.lacksSizes;

    const status = own?.after.status ?? rollout.status;
    const recovering =
      last?.restarting === true &&
      ((last.capacity.available ?? 0) < resolved.replicas ||
        last.status.restartedAt !== status.restartedAt ||
        step.losses.length > 0);
    const restarting = restartIsDue(rollout) || recovering;
    const capacity = capacityOf(step, {
      rollout,
      resolved,
      versions,
      template,
      active: routing.active,
      restarting,
      whole,
    });
    const cached = whole && shown && tracker.from !== 'status' ? latestCached(caches, around) : null;
    const lender = spec.workloadRef && objects.get(`Deployment/${spec.workloadRef.name}`);
    return {
      at,
      ref,
      versions,
      strategy: resolved.strategy,
      settings: own || last?.versions !== versions ? settingsOf(spec, resolved) : last.settings,
      template,
      revision: revisionOf(step, rollout, template),
      inherited:
        !last && write.verb === 'seen' && stableHash(status) !== undefined && template === status.currentPodHash,
      status,
      actor,
      basis,
      paused: resolved.paused,
      labels: rollout.labels,
      spec: last?.spec && (!own || sameJson(last.spec, spec)) ? last.spec : spec,
      restarting,
      steps: resolved.steps,
      stepCount: resolved.steps.length,
      images: imagesOf(lender?.kind === 'Deployment' ? lender.spec.template : spec.template),
      replicaSets: [...tracker.replicaSets.values()].map(({ hash, revision, size, scaleDownAt }) => ({
        hash,
        revision: revision ?? 0,
        size,
        scaleDownAt,
      })),
      capacity,
      losses: lossesIn(step, last?.capacity, capacity),
      decisions: [],
      events:
        stored && isWriteOf(write, 'AnalysisRun')
          ? analysesIn(write)
          : [...(last ? [] : failuresListed(step)), ...actions],
      violations: [],
      damage: step.damage,
      blocker: step.blocker,
      withinWindow: cached !== null && isWithinRollbackWindow(resolved, cached.state),
      unobserved: isUnobserved(rollout),
      statusWrites: statusWritesIn(write),
      sync: undefined,
      routing,
      model: cached && { spec: resolved, state: cached.state, now: at, release, exact: basis === 'stored' },
    };
  }

  const objectState = carried?.objects ?? noObjects();
  applyWrites(id, ordered, adapter, objectState, (step) => {
    const snapshot = step.workload
      ? snapshotOf(step, step.workload)
      : last && step.own && { ...deletion(last, step.write.at, step.write.ref), events: step.actions };
    if (snapshot) snapshots.push(snapshot);
    if (snapshot && snapshot.basis !== 'refused') last = snapshot;
  });

  for (const [versions, run] of groupBy(pending, ({ index }) => (snapshots[index] as RolloutSnapshot).versions)) {
    for (const { observed, index } of run) {
      const next = firstFrom(snapshots, index, ({ at }) => at !== snapshots[index]?.at);
      observed.latest = (next?.at ?? END_OF_TIME) + SECOND;
    }
    const { checked, release } = checkByBestRelease(
      run.map(({ observed }) => observed),
      versions,
    );
    for (const [i, { index }] of run.entries()) {
      const snapshot = snapshots[index] as RolloutSnapshot;
      snapshot.decisions = [...snapshot.decisions, checked[i] as CheckedDecision];
    }
    for (const { model } of snapshots.filter((snapshot) => snapshot.versions === versions))
      if (model) model.release = release;
  }
  markForeignWeights(snapshots);
  markLostSwitches(snapshots);
  const recent = Object.fromEntries(Object.entries(hashes).slice(-20));
  return {
    snapshots,
    state: { objects: objectState, hashes: recent, versions: last?.versions ?? carried?.versions ?? UNKNOWN, whole },
  };
}

/** Up to 0.9 the observed generation is a hash, which may be all digits. */
function isUnobserved({ generation, workloadGeneration, status }: Rollout): boolean {
  const { observedGeneration = 0, workloadObservedGeneration } = status;
  return (
    Number(observedGeneration) < (generation ?? 0) || Number(workloadObservedGeneration) < (workloadGeneration ?? 0)
  );
}

/** A return to an old ReplicaSet gives it the next revision a write later. */
function revisionOf(
  { tracker }: WriteStep<Rollout>,
  { revision, status }: Rollout,
  template: string | null,
): number | null {
  if (tracker.from === 'status') return template === status.currentPodHash ? revision : null;
  const own = tracker.replicaSets.get(template ?? '')?.revision ?? null;
  const latest = Math.max(...[...tracker.replicaSets.values()].map((set) => set.revision ?? 0));
  return own !== null && own < latest ? latest + 1 : own;
}

/** At rest there is one ReplicaSet with pods, and nothing about it to guess. */
function opensAtRest({ tracker }: WriteStep<Rollout>, { status }: Rollout): boolean {
  const [only, ...others] = [...tracker.replicaSets.values()].filter(({ size }) => size > 0);
  return (
    isFullyPromoted(status) && !others.length && only?.hash === status.currentPodHash && only?.size === status.replicas
  );
}

/** Blue-green can lose pods that served nothing, and stop serving from pods that it has not lost. */
function lossesIn(
  { losses, write: { after, ref, at } }: WriteStep<Rollout>,
  before: Capacity | undefined,
  { available }: Capacity,
): Loss[] {
  const pods = (before?.available ?? 0) - (available ?? Infinity);
  if (pods <= 0) return [];
  if (after.kind !== 'Service') return losses;
  return [
    {
      pods,
      cause: 'controller',
      how: 'scaled-down',
      text: `${after.name} is switched to ${after.hash}: leaves ${available}`,
      actor: null,
      ref,
      at,
    },
  ];
}

function statusWritesIn(write: Write): StatusWrite[] {
  if (write.basis === 'refused' || !write.before) return [];
  if (isWriteOf(write, 'Rollout')) return conditionStatusWrites(write.before?.status ?? {}, write.after.status);
  if (!isWriteOf(write, 'ReplicaSet') || (write.before?.scaleDownAt === null) === (write.after.scaleDownAt === null))
    return [];
  return [deadlineStatusWrite(write.after.hash, write.after.scaleDownAt !== null)];
}
