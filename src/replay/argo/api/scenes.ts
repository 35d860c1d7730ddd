// The replay of a Rollout's API records: one scene for each write.
import { firstFrom, groupBy } from '../../../domain/collections.js';
import type { Capacity, Judged, Loss, Touch } from '../../../domain/frame.js';
import type { Rollout } from '../../../domain/objects.js';
import type { Observation } from '../../../domain/observation.js';
import { type Range, UNKNOWN } from '../../../domain/range.js';
import { sameJson } from '../../../domain/same-json.js';
import { imagesOf } from '../../../domain/template.js';
import { END_OF_TIME, type Instant, SECOND } from '../../../domain/time.js';
import { planOf } from '../../../models/argo/plan.js';
import { isPromoted, stableHash } from '../../../models/argo/state.js';
import { eraOf } from '../../../models/argo/traits.js';
import { recordedWeight } from '../../../models/argo/weights.js';
import { type CourseState, type Turn, followCourse } from '../../kubernetes/course.js';
import { followSight } from '../../kubernetes/sight.js';
import { type Write, isWriteOf } from '../../kubernetes/writes.js';
import { type Scene, deletion } from '../scene.js';
import { conditionTouches, deadlineTouch } from '../touches.js';
import { followCaches } from './caches.js';
import { capacityOf, settingsOf } from './capacity.js';
import { type Case, decisionsIn, judgeRun } from './decisions.js';
import { restartIsDue, rolloutHabits } from './losses.js';
import { selectorsOf, weightIn } from './routing.js';
import { analysesIn, hasPassed } from './runs.js';
import { hashesOf, templateAfter } from './templates.js';
import { versionsByRecord } from './versions.js';

export interface ApiState {
  course: CourseState;
  hashes: Record<string, string>;
  versions: Range;
  /** The record has shown every ReplicaSet. */
  whole: boolean;
}

/** `versionsAt` gives what a log or a flag says of the controller, which is more than objects can. */
export function apiScenes(
  id: string,
  ordered: readonly Observation[],
  versionsAt: (at: Instant | null) => Range | null,
  carried: ApiState | null,
): { scenes: Scene[]; state: ApiState } {
  const hashes = hashesOf(ordered, carried?.hashes ?? {});
  const inferredVersions = versionsByRecord(ordered, carried?.versions ?? UNKNOWN);
  const scenes: Scene[] = [];
  const cases: [Case, Judged[]][] = [];
  const caches = followCaches();
  const habits = rolloutHabits(() => scenes.at(-1));
  const seesAll = followSight(ordered, carried?.whole ?? false);
  let whole = carried?.whole ?? false;
  /** Until its first write, the Rollout's state is only a guess from that write. */
  let shown =
    carried !== null ||
    ordered.some(
      ({ fact }) =>
        fact.type === 'object' && fact.verb === 'seen' && !fact.old && fact.object.kind === 'Rollout' && !fact.review,
    );
  let last: Scene | undefined;

  /** The write's decisions, which are judged once all are known. */
  function decisionsOf(
    { write, objects }: Turn<Rollout>,
    rollout: Rollout,
    versions: Range,
    selected: string[],
  ): Judged[] {
    const judged: Judged[] = [];
    const [index, before] = [scenes.length, last];
    const nextRecorded = (): number | undefined =>
      recordedWeight(firstFrom(scenes, index, ({ status }) => status !== before?.status) ?? rollout);
    const latestTime = (): Instant =>
      (firstFrom(scenes, index, ({ at }) => at !== write.at)?.at ?? END_OF_TIME) + SECOND;
    const around = {
      spec: rollout.spec,
      passed: () => hasPassed(objects),
      weights: () => [undefined, before?.routing.weight, nextRecorded()],
    };
    for (const decision of decisionsIn(write, around)) {
      const written = decision.seen.kind === 'resize' ? decision.seen.target : null;
      const candidates = before?.model ? caches.candidates(selected, write.at, written) : [];
      cases.push([{ ref: write.ref, versions, candidates, latestTime, ...decision }, judged]);
    }
    return judged;
  }

  function sceneOf(turn: Turn<Rollout>, rollout: Rollout): Scene {
    const { write, own, objects, fleet, actions } = turn;
    const { ref, at, actor, basis } = write;
    const { spec } = rollout;
    const versions = versionsAt(at) ?? inferredVersions(ref);
    const era = eraOf(versions.max);
    const plan = planOf(spec, era.traits);
    const selectors = selectorsOf(spec, objects);
    const selected = Object.values(selectors).filter((hash) => typeof hash === 'string');
    const decisions = decisionsOf(turn, rollout, versions, selected);

    const stored = basis !== 'refused';
    const template = stored ? templateAfter(write, rollout, last, hashes) : (last?.template ?? null);
    if (stored && isWriteOf(write, 'ReplicaSet') && write.after.size < (write.before?.size ?? 0)) habits.noteCut(write);
    if (stored && (own || template !== last?.template)) caches.rolloutIs({ rollout, template: template ?? '' });
    if (stored && (write.after.kind === 'ReplicaSet' || !last?.template))
      caches.replicaSetsAre([...fleet.replicaSets.values()]);
    shown ||= own !== null && own.verb !== 'seen';
    const named = [stableHash(rollout.status), rollout.status.blueGreen?.activeSelector].every(
      (hash) => !hash || fleet.replicaSets.has(hash),
    );
    whole = (seesAll(turn) && named) || whole || (!last && opensAtRest(turn, rollout));

    const status = own?.after.status ?? rollout.status;
    const recovering =
      last?.restarting === true &&
      ((last.capacity.available ?? 0) < plan.replicas ||
        last.status.restartedAt !== status.restartedAt ||
        turn.losses.length > 0);
    const restarting = restartIsDue(rollout) || recovering;
    const capacity = capacityOf(turn, {
      rollout,
      plan,
      versions,
      template,
      active: selectors.active,
      restarting,
      whole,
    });
    const cached = whole && shown && fleet.from !== 'status' ? caches.latest(selected, at) : null;
    const lender = objects.get(`Deployment/${spec.workloadRef?.name}`);
    return {
      at,
      ref,
      versions,
      strategy: plan.strategy,
      settings: own || last?.versions !== versions ? settingsOf(spec, plan) : last.settings,
      template,
      revision: revisionOf(turn, rollout, template),
      inherited:
        !last && write.verb === 'seen' && stableHash(status) !== undefined && template === status.currentPodHash,
      status,
      actor,
      basis,
      paused: plan.paused,
      labels: rollout.labels,
      spec: last?.spec && (!own || sameJson(last.spec, spec)) ? last.spec : spec,
      restarting,
      steps: plan.steps,
      stepCount: plan.steps.length,
      images: imagesOf(lender?.kind === 'Deployment' ? lender.spec.template : spec.template),
      replicaSets: [...fleet.replicaSets.values()].map(({ hash, revision, size, scaleDownAt }) => ({
        hash,
        revision: revision ?? 0,
        size,
        scaleDownAt,
      })),
      capacity,
      losses: lossesIn(turn, last?.capacity, capacity),
      decisions,
      happenings: stored && isWriteOf(write, 'AnalysisRun') ? analysesIn(write) : actions,
      breaches: [],
      touches: touchesIn(write),
      routing: { weight: (stored ? weightIn(write.after, spec) : undefined) ?? last?.routing.weight, ...selectors },
      model: cached && { plan, state: cached.state, era, exact: basis === 'stored' },
    };
  }

  const course = followCourse(id, ordered, habits, carried?.course ?? null);
  let step = course.next();
  for (; !step.done; step = course.next()) {
    const turn = step.value;
    const scene = turn.workload
      ? sceneOf(turn, turn.workload)
      : last && turn.own && { ...deletion(last, turn.write.at, turn.write.ref), happenings: turn.actions };
    if (scene) scenes.push(scene);
    if (scene && scene.basis !== 'refused') last = scene;
  }

  for (const [versions, run] of groupBy(cases, ([each]) => each.versions)) {
    const { judged, era } = judgeRun(
      run.map(([each]) => each),
      versions,
    );
    for (const [i, [, into]] of run.entries()) into.push(judged[i] as Judged);
    for (const { model } of scenes.filter((scene) => scene.versions === versions)) if (model) model.era = era;
  }
  const recent = Object.fromEntries(Object.entries(hashes).slice(-20));
  return {
    scenes,
    state: { course: step.value, hashes: recent, versions: last?.versions ?? carried?.versions ?? UNKNOWN, whole },
  };
}

/** A return to an old ReplicaSet gives it the next revision a write later. */
function revisionOf({ fleet }: Turn<Rollout>, { revision, status }: Rollout, template: string | null): number | null {
  if (fleet.from === 'status') return template === status.currentPodHash ? revision : null;
  const own = fleet.replicaSets.get(template ?? '')?.revision ?? null;
  const latest = Math.max(...[...fleet.replicaSets.values()].map((set) => set.revision ?? 0));
  return own !== null && own < latest ? latest + 1 : own;
}

/** At rest there is one ReplicaSet with pods, and nothing about it to guess. */
function opensAtRest({ fleet }: Turn<Rollout>, { status }: Rollout): boolean {
  const [only, ...others] = [...fleet.replicaSets.values()].filter(({ size }) => size > 0);
  return isPromoted(status) && !others.length && only?.hash === status.currentPodHash && only?.size === status.replicas;
}

/** Blue-green can lose pods that served nothing, and stop serving from pods that it has not lost. */
function lossesIn(
  { losses, write: { after, ref, at } }: Turn<Rollout>,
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

function touchesIn(write: Write): Touch[] {
  if (write.basis === 'refused' || !write.before) return [];
  if (isWriteOf(write, 'Rollout')) return conditionTouches(write.before?.status ?? {}, write.after.status);
  if (!isWriteOf(write, 'ReplicaSet') || (write.before?.scaleDownAt === null) === (write.after.scaleDownAt === null))
    return [];
  return [deadlineTouch(write.after.hash, write.after.scaleDownAt !== null)];
}
