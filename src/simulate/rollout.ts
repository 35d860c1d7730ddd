// Argo Rollouts in a closed loop. The model decides sizes, weights and steps; this keeps the status between its syncs.
import type { Frame } from '../domain/frame.js';
import type { RolloutSpec, RolloutStatus } from '../domain/rollout.js';
import { parseDuration, plusSeconds } from '../domain/time.js';
import { planOf } from '../models/argo/plan.js';
import { resizes } from '../models/argo/resizes.js';
import { type RolloutState, isPromoted } from '../models/argo/state.js';
import { stepCompletes } from '../models/argo/steps.js';
import { isWeightWithheld, trafficWeight } from '../models/argo/traffic.js';
import type { Traits } from '../models/argo/traits.js';
import { recordedWeight } from '../models/argo/weights.js';
import { type Cluster, podsIn } from './cluster.js';
import type { Operator } from './loop.js';
import { newGroupOf } from './script.js';

const DEFAULT_DELAY_SECONDS = 30;
/** A pause starts at a whole second. */
const CLOCK_SLACK_SECONDS = 1;

function openingStatus(frame: Frame, template: string, steps: number): RolloutStatus {
  const { progress, capacity, routes } = frame;
  const stableRS = capacity.groups.find(({ role }) => role === 'stable')?.id ?? template;
  return {
    currentPodHash: template,
    stableRS,
    currentStepIndex: progress?.step?.index ?? steps,
    abort: progress?.outcome === 'aborted' && stableRS !== template,
    canary: { weights: { canary: { weight: routes?.find(({ name }) => name === 'canary')?.share ?? 0 } } },
    blueGreen: { activeSelector: progress?.active ?? stableRS },
  };
}

export function rolloutOperator(
  cluster: Cluster,
  first: Frame,
  specOf: (spec: unknown) => RolloutSpec,
  traits: Traits,
): Operator {
  let spec = specOf(first.spec);
  let plan = planOf(spec, traits);
  let recordedSteps = planOf(first.spec as RolloutSpec, traits).steps;
  let template = newGroupOf(first) ?? '';
  let status = openingStatus(first, template, plan.steps.length);
  const revisions = [...cluster.hashes().filter((hash) => hash !== template), template];
  const deadlines = new Map<string, number>();
  let [scalingEvent, restartAt, stepBegan, canarySelects] = [false, -Infinity, 0, template];

  const strategy = (): { scaleDownDelaySeconds?: number; abortScaleDownDelaySeconds?: number } =>
    spec.strategy?.canary ?? spec.strategy?.blueGreen ?? {};
  const isFull = (hash = template): boolean =>
    cluster.size(hash) === plan.replicas && cluster.available(hash) >= plan.replicas;
  const pauseSeconds = (steps = plan.steps): number | null =>
    parseDuration(steps[status.currentStepIndex ?? 0]?.pause?.duration ?? '');
  function write(change: RolloutStatus): true {
    status = { ...status, ...change };
    if ('currentStepIndex' in change) stepBegan = cluster.now;
    return true;
  }

  function read(): RolloutState {
    const replicaSets = cluster.hashes().map((hash) => {
      const deadline = deadlines.get(hash);
      return {
        hash,
        revision: revisions.lastIndexOf(hash),
        size: cluster.size(hash),
        available: cluster.available(hash),
        scaleDownAt: deadline === undefined ? null : plusSeconds(0n, deadline),
      };
    });
    const selected = spec.strategy?.canary?.canaryService || plan.strategy === 'routed-canary' ? [canarySelects] : [];
    return { template, status, replicaSets, selected, scalingEvent, now: plusSeconds(0n, cluster.now) };
  }

  function route(): boolean {
    if (status.abort || cluster.available(template) > 0)
      canarySelects = status.abort ? (status.stableRS ?? template) : template;
    if (plan.strategy !== 'routed-canary') return false;
    const weight = trafficWeight(plan, read(), traits);
    const weights = { canary: { weight, podTemplateHash: template }, stable: { podTemplateHash: status.stableRS } };
    if (
      isWeightWithheld(plan, read(), weight, traits) ||
      JSON.stringify(weights) === JSON.stringify(status.canary?.weights)
    )
      return false;
    // A return to the stable template keeps the weight on the old canary until it has come down.
    if (isPromoted(status) && weight > 0)
      weights.canary.podTemplateHash = status.canary?.weights?.canary?.podTemplateHash ?? template;
    return JSON.stringify(weights) !== JSON.stringify(status.canary?.weights) && write({ canary: { weights } });
  }

  function promote(): true {
    if (status.stableRS && plan.strategy !== 'canary')
      deadlines.set(status.stableRS, cluster.now + (strategy().scaleDownDelaySeconds ?? DEFAULT_DELAY_SECONDS));
    return write({ stableRS: template, promoteFull: false });
  }

  function advanceCanary(due: boolean): boolean {
    const index = status.currentStepIndex ?? 0;
    const step = plan.steps[index];
    if (!step) return isFull() && promote();
    const [timer, recorded] = [pauseSeconds(), pauseSeconds(recordedSteps)];
    const elapsed = cluster.now - stepBegan;
    // Where the record's own timer ended the pause, and not a person, a changed timer takes its place.
    const retimed = timer !== recorded && recorded !== null && elapsed >= recorded - CLOCK_SLACK_SECONDS;
    const outside = step.pause ?? step.analysis ?? step.experiment ?? step.plugin;
    const done = outside
      ? (due && !retimed) || (timer !== null && cluster.now >= stepBegan + timer)
      : stepCompletes(plan, read(), false, traits);
    return done && !plan.paused && write({ currentStepIndex: index + 1 });
  }

  function advanceBlueGreen(due: boolean): boolean {
    const { activeSelector, scaleUpPreviewCheckPoint } = status.blueGreen ?? {};
    const cleared = due || status.promoteFull === true;
    if (activeSelector === template) return cleared && promote();
    if (isFull())
      return (cleared || scaleUpPreviewCheckPoint === true) && write({ blueGreen: { activeSelector: template } });
    const previewed =
      cluster.size(template) === plan.previewReplicas && cluster.available(template) === plan.previewReplicas;
    return (
      previewed &&
      cleared &&
      !scaleUpPreviewCheckPoint &&
      write({ blueGreen: { activeSelector, scaleUpPreviewCheckPoint: true } })
    );
  }

  function retreat(): boolean {
    const { stableRS = template, blueGreen } = status;
    if (!isFull(stableRS)) return false;
    if (plan.strategy === 'blue-green' && blueGreen?.activeSelector !== stableRS)
      return write({ blueGreen: { activeSelector: stableRS } });
    if (!status.abort || !plan.abortDelay || stableRS === template || deadlines.has(template)) return false;
    deadlines.set(template, cluster.now + (strategy().abortScaleDownDelaySeconds ?? DEFAULT_DELAY_SECONDS));
    return true;
  }

  function sync(due: boolean): boolean {
    if (!scalingEvent && status.currentPodHash !== template) {
      const blueGreen = { activeSelector: status.blueGreen?.activeSelector };
      return write({
        currentPodHash: template,
        currentStepIndex: template === status.stableRS ? plan.steps.length : 0,
        abort: false,
        promoteFull: false,
        blueGreen,
      });
    }
    const spare = cluster.available() - (Math.max(plan.replicas, podsIn(cluster)) - Math.max(plan.maxUnavailable, 1));
    if (spare > 0 && cluster.restart(restartAt)) return true;

    const before = read();
    const routed = !scalingEvent && route();
    const writes = resizes(plan, before, traits, recordedWeight({ status }));
    for (const { hash, to } of writes) cluster.resize(hash, to);
    if (!cluster.hashes().includes(template)) cluster.resize(template, 0);
    if (writes.length || routed) return true;
    if (scalingEvent) return !(scalingEvent = false);
    if (status.abort || isPromoted(status)) return retreat();
    return plan.strategy === 'blue-green' ? advanceBlueGreen(due) : advanceCanary(due);
  }

  return {
    sync,
    take(deed) {
      if (deed.type === 'loss') cluster.lose(deed.hash, deed.seconds);
      else if (deed.type === 'spec') {
        const { replicas } = plan;
        plan = planOf((spec = specOf(deed.spec)), traits);
        recordedSteps = planOf(deed.spec as RolloutSpec, traits).steps;
        scalingEvent ||= plan.replicas !== replicas;
      } else if (deed.type === 'template') {
        revisions.push((template = deed.hash));
        deadlines.delete(template);
      } else if (deed.action === 'restart') restartAt = cluster.now;
      else if (deed.action === 'promote-full')
        write({ promoteFull: true, abort: false, currentStepIndex: plan.steps.length });
      else if (deed.action === 'abort')
        write({
          abort: !isPromoted(status) || traits.abortEmptiesPromoted,
          currentStepIndex: isPromoted(status) ? plan.steps.length : 0,
        });
      else if (deed.action === 'retry') {
        deadlines.delete(template);
        write({ abort: false, currentStepIndex: status.currentStepIndex });
      }
    },
    stage() {
      const { abort, currentPodHash, currentStepIndex: index = 0, blueGreen, stableRS } = status;
      if (currentPodHash !== template) return 'start';
      if ((abort || isPromoted(status)) && isFull(stableRS)) return 'rest';
      if (plan.strategy !== 'blue-green') return abort || index >= plan.steps.length ? 'end' : index;
      return blueGreen?.activeSelector === template
        ? 'active'
        : blueGreen?.scaleUpPreviewCheckPoint
          ? 'approved'
          : 'preview';
    },
    wakeAt: () =>
      Math.min(
        ...[...deadlines.values(), stepBegan + (pauseSeconds() ?? Infinity)].filter((time) => time > cluster.now),
      ),
    serving: () => cluster.available(plan.strategy === 'blue-green' ? status.blueGreen?.activeSelector : undefined),
    floor: () => (plan.strategy === 'blue-green' ? plan.replicas : plan.replicas - plan.maxUnavailable),
  };
}
