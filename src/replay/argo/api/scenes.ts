// The replay of a Rollout's API records: one scene for each write.
import { firstFrom, groupBy } from '../../../domain/collections.js';
import type { Group, Judged, Loss, Settings, Touch } from '../../../domain/frame.js';
import type { Pod, ReplicaSet, Rollout } from '../../../domain/objects.js';
import type { Observation } from '../../../domain/observation.js';
import { type Range, UNKNOWN, exactly } from '../../../domain/range.js';
import { imagesOf } from '../../../domain/template.js';
import { END_OF_TIME, type Instant, SECOND } from '../../../domain/time.js';
import { ceilingOf } from '../../../models/argo/basic-canary.js';
import { planOf, strategyOf } from '../../../models/argo/plan.js';
import { stableHash } from '../../../models/argo/state.js';
import { type Era, erasIn } from '../../../models/argo/traits.js';
import { recordedWeight } from '../../../models/argo/weights.js';
import { type CourseState, type Habits, type Turn, followCourse } from '../../kubernetes/course.js';
import { UNSEEN } from '../../kubernetes/fleet.js';
import { byPodController, wasScaledAway } from '../../kubernetes/losses.js';
import { type Write, isWriteOf } from '../../kubernetes/writes.js';
import { type Cut, cutLoss, roleOf } from '../cuts.js';
import type { Scene } from '../scene.js';
import { conditionTouches, deadlineTouch } from '../touches.js';
import { followCaches } from './caches.js';
import { type Case, decisionsIn, judgeRun } from './decisions.js';
import { selectorsOf, weightIn } from './routing.js';
import { analysesIn } from './runs.js';
import { PENDING, digestOf, hashesOf } from './templates.js';
import { versionsByRecord } from './versions.js';

export interface ApiState {
  course: CourseState;
  hashes: Record<string, string>;
  versions: Range;
}

const restartIsDue = ({ spec, status }: Rollout): boolean =>
  spec.restartAt !== undefined && spec.restartAt !== status.restartedAt;

function settingsOf({ spec }: Rollout, { traits }: Era): Settings {
  const plan = planOf(spec, traits);
  const written = spec.strategy?.canary ?? { ...spec.strategy?.blueGreen, maxSurge: undefined };
  const known = (pods: number, value: unknown): Settings['replicas'] => ({
    ...exactly(pods),
    source: value === undefined ? 'default' : 'given',
  });
  return {
    replicas: known(plan.replicas, spec.replicas),
    maxSurge: plan.strategy === 'canary' ? known(plan.maxSurge, written.maxSurge) : { ...UNKNOWN, source: 'unknown' },
    maxUnavailable: known(plan.maxUnavailable, written.maxUnavailable),
  };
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
  const caches = followCaches();
  const cuts = new Map<string, Omit<Cut, 'pods' | 'left'>>();
  const scenes: Scene[] = [];
  const cases: [Case, Judged[]][] = [];
  let template: string | null = null;
  let routed: number | undefined;
  let restarting = false;
  let serving: number | null = null;

  const habits: Habits<Rollout> = {
    stated: ({ status }) => status.availableReplicas ?? 0,
    ownLoss(
      { workload, fleet, available }: Turn<Rollout>,
      write: Write<Pod> | Write<ReplicaSet>,
      pods: number,
    ): Loss | null {
      const cut = cuts.get(write.after.hash ?? '');
      if (!isWriteOf(write, 'Pod')) return cutLoss({ ...cutOf(write), pods, left: available });
      if (wasScaledAway(write, fleet) && cut) return cutLoss({ ...cut, pods, left: available });
      const restarted =
        workload &&
        (restarting || restartIsDue(workload)) &&
        !byPodController(write) &&
        (write.actor?.includes('argo') ?? true);
      if (!restarted && !wasScaledAway(write, fleet)) return null;
      const { ref, at } = write;
      return {
        pods,
        cause: 'controller',
        how: restarted ? 'restarted' : 'scaled-down',
        text: `${write.after.name} is ${restarted ? 'restarted' : 'scaled away'}`,
        actor: null,
        ref,
        at,
        signs: restarted ? ['restart'] : [],
      };
    },
  };

  function cutOf({ before, after, ref, at }: Write<ReplicaSet>): Omit<Cut, 'pods' | 'left'> {
    const last = scenes.at(-1);
    const rescaling =
      before?.desiredReplicas !== after.desiredReplicas || caches.latest([], at)?.state.scalingEvent === true;
    return {
      hash: after.hash,
      from: before?.size ?? null,
      to: after.size,
      ref,
      at,
      groups: last?.capacity.groups ?? [],
      status: last?.status ?? {},
      strategy: last?.strategy ?? null,
      rescaling,
    };
  }

  const course = followCourse(id, ordered, habits, carried?.course ?? null);
  let step = course.next();
  for (; !step.done; step = course.next()) {
    const { write, workload, own, objects, fleet, byRevision, available, losses, actions } = step.value;
    const last = scenes.at(-1);
    const { ref, at } = write;
    if (!workload) {
      if (last && own)
        scenes.push({
          ...last,
          at,
          ref,
          capacity: { ...last.capacity, floor: null, ceiling: null },
          status: {},
          model: null,
          routing: {},
          touches: [],
          losses: [],
          decisions: [],
          breaches: [],
          happenings: actions,
          seam: true,
        });
      continue;
    }
    const { spec } = workload;
    const selectors = selectorsOf(spec, objects);
    const selected = Object.values(selectors).filter((hash) => typeof hash === 'string');
    const versions = versionsAt(at) ?? inferredVersions(ref);

    const judged: Judged[] = [];
    const unseen = byRevision.has(UNSEEN) || fleet.from === 'status';
    const index = scenes.length;
    const weight = routed;
    const nextRecorded = (): number | undefined =>
      recordedWeight(firstFrom(scenes, index, ({ status }) => status !== last?.status) ?? workload);
    const runs = [...objects.values()].filter(
      (object) => object.kind === 'AnalysisRun' || object.kind === 'Experiment',
    );
    const passed = !runs.length || runs.some(({ phase }) => phase === 'Successful');
    for (const decision of decisionsIn(write, { spec, passed, weights: () => [undefined, weight, nextRecorded()] })) {
      const candidates = unseen
        ? []
        : caches.candidates(selected, at, decision.seen.kind === 'resize' ? decision.seen.target : null);
      const latestTime = (): Instant =>
        (firstFrom(scenes, index, (scene) => scene.at !== at)?.at ?? END_OF_TIME) + SECOND;
      cases.push([{ ...decision, ref, versions, candidates, latestTime }, judged]);
    }

    if (write.basis !== 'refused') {
      if (isWriteOf(write, 'ReplicaSet') && write.after.size < (write.before?.size ?? 0))
        cuts.set(write.after.hash, cutOf(write));
      routed = weightIn(write.after, spec) ?? routed;
      const digest = digestOf(workload);
      const created =
        isWriteOf(write, 'ReplicaSet') &&
        (write.after.revision ?? 0) > (write.before?.revision ?? 0) &&
        write.verb !== 'seen'
          ? write.after.hash
          : null;
      const changed =
        workload.status.currentPodHash !== last?.status.currentPodHash ? workload.status.currentPodHash : null;
      const next: string | null = digest ? (hashes[digest] ?? PENDING + digest) : (created ?? changed ?? template);
      if (own || next !== template) caches.rolloutIs({ rollout: workload, template: next ?? '' });
      if (write.after.kind === 'ReplicaSet' || !last) caches.replicaSetsAre([...fleet.replicaSets.values()]);
      template = next;
    }

    const status = own?.after.status ?? workload.status;
    const strategy = strategyOf(spec);
    const era = erasIn(versions)[0] as Era;
    const plan = planOf(spec, era.traits);
    const groups: Group[] = [...fleet.replicaSets.values()]
      .map(({ hash, size, scaleDownAt }) => ({
        id: hash,
        role: roleOf(hash, template, status),
        size,
        available: byRevision.get(hash) ?? 0,
        scaleDownAt,
      }))
      .filter((group) => group.role !== 'old' || group.size || group.available);
    const active =
      strategy === 'blue-green' && fleet.from !== 'status'
        ? (selectors.active ?? status.blueGreen?.activeSelector)
        : undefined;
    const counted: number = active ? (byRevision.get(active) ?? byRevision.get(UNSEEN) ?? 0) : available;
    restarting =
      restartIsDue(workload) ||
      (restarting && (counted < plan.replicas || last?.status.restartedAt !== status.restartedAt));
    const promised = strategy === 'blue-green' ? plan.replicas : plan.replicas - plan.maxUnavailable;
    const ceiling = ceilingOf({ ...plan, weight: 1 / 3 }, (erasIn(versions).at(-1) as Era).traits);
    const cached = unseen ? null : caches.latest(selected, at);
    const fell = (serving ?? 0) - counted;
    serving = counted;
    const switchedAway: Loss[] =
      fell > 0 && !losses.length && write.after.kind === 'Service'
        ? [
            {
              pods: fell,
              cause: 'controller',
              how: 'scaled-down',
              text: `${write.after.name} is switched to ${active}, with ${counted} ready`,
              actor: null,
              ref,
              at,
            },
          ]
        : [];

    scenes.push({
      at,
      ref,
      versions,
      strategy,
      settings: own || !last || last.versions !== versions ? settingsOf(workload, era) : last.settings,
      template,
      revision:
        fleet.replicaSets.get(template ?? '')?.revision ??
        (template === status.currentPodHash && fleet.from === 'status' ? workload.revision : null),
      inherited:
        !last && write.verb === 'seen' && stableHash(status) !== undefined && template === status.currentPodHash,
      status,
      actor: write.actor,
      basis: write.basis,
      paused: plan.paused,
      steps: plan.steps,
      stepCount: plan.steps.length,
      images: imagesOf(spec.template ?? lentTemplate(step.value)),
      replicaSets: [...fleet.replicaSets.values()].map(({ hash, revision, size, scaleDownAt }) => ({
        hash,
        revision: revision ?? 0,
        size,
        scaleDownAt,
      })),
      capacity: {
        floor: exactly(restarting ? Math.min(promised, Math.max(0, plan.replicas - 1)) : promised),
        ceiling: strategy === 'canary' ? { min: plan.replicas + plan.maxSurge, max: ceiling } : null,
        available: counted,
        from: fleet.from,
        groups,
      },
      losses: fell > 0 ? [...losses, ...switchedAway] : [],
      decisions: judged,
      happenings: isWriteOf(write, 'AnalysisRun') && write.basis !== 'refused' ? analysesIn(write) : actions,
      breaches: [],
      touches: touchesIn(write),
      routing: { ...selectors, weight: routed },
      model: cached && { plan, state: cached.state, era, exact: write.basis === 'stored' },
    });
  }

  for (const [versions, run] of groupBy(cases, ([each]) => each.versions)) {
    const { judged, era } = judgeRun(
      run.map(([each]) => each),
      versions,
    );
    for (const [i, [, into]] of run.entries()) into.push(judged[i] as Judged);
    for (const { model } of scenes.filter((scene) => scene.versions === versions)) if (model) model.era = era;
  }
  const recent = Object.entries(hashes).slice(-20);
  return {
    scenes,
    state: {
      course: step.value,
      hashes: Object.fromEntries(recent),
      versions: scenes.at(-1)?.versions ?? carried?.versions ?? UNKNOWN,
    },
  };
}

function touchesIn(write: Write): Touch[] {
  if (write.basis === 'refused' || !write.before) return [];
  if (isWriteOf(write, 'Rollout')) return conditionTouches(write.before?.status ?? {}, write.after.status);
  if (!isWriteOf(write, 'ReplicaSet') || (write.before?.scaleDownAt === null) === (write.after.scaleDownAt === null))
    return [];
  return [deadlineTouch(write.after.hash, write.after.scaleDownAt !== null)];
}

function lentTemplate({ workload, objects }: Turn<Rollout>): Rollout['spec']['template'] {
  const lender = objects.get(`Deployment/${workload?.spec.workloadRef?.name}`);
  return lender?.kind === 'Deployment' ? lender.spec.template : undefined;
}
