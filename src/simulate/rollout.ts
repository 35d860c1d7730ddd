// Argo Rollouts in a closed loop. The model decides sizes, weights and steps; this keeps the status between its syncs.
import type { Frame } from '../core/frame.js';
import type { RolloutSpec, RolloutStatus } from '../controllers/argo/rollout.js';
import { parseDuration, plusSeconds } from '../core/time.js';
import { resolveSpec } from '../controllers/argo/model/spec.js';
import { resizes } from '../controllers/argo/model/resizes.js';
import { type RolloutState, isPromoted } from '../controllers/argo/model/state.js';
import { stepCompletes } from '../controllers/argo/model/steps.js';
import { isWeightWithheld, trafficWeight } from '../controllers/argo/model/traffic.js';
import type { Behaviours } from '../controllers/argo/model/releases.js';
import { recordedWeight } from '../controllers/argo/model/weights.js';
import { type SimulatedCluster, podsIn } from './cluster.js';
import type { SimulatedController } from './loop.js';
import { newGroupOf } from './scenario.js';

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

export function simulatedRollout(
  cluster: SimulatedCluster,
  first: Frame,
  specOf: (spec: unknown) => RolloutSpec,
  behaviours: Behaviours,
): SimulatedController {
  let spec = specOf(first.spec);
  let resolved = resolveSpec(spec, behaviours);
  let recordedSteps = resolveSpec(first.spec as RolloutSpec, behaviours).steps;
  let template = newGroupOf(first) ?? '';
  let status = openingStatus(first, template, resolved.steps.length);
  const revisions = [...cluster.hashes().filter((hash) => hash !== template), template];
  const deadlines = new Map<string, number>();
  let [scalingEvent, restartAt, stepBegan, canarySelects] = [false, -Infinity, 0, template];

  const strategy = (): { scaleDownDelaySeconds?: number; abortScaleDownDelaySeconds?: number } =>
    spec.strategy?.canary ?? spec.strategy?.blueGreen ?? {};
  const isFull = (hash = template): boolean =>
    cluster.size(hash) === resolved.replicas && cluster.available(hash) >= resolved.replicas;
  const pauseSeconds = (steps = resolved.steps): number | null =>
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
    const selected =
      spec.strategy?.canary?.canaryService || resolved.strategy === 'routed-canary' ? [canarySelects] : [];
    return { template, status, replicaSets, selected, scalingEvent, now: plusSeconds(0n, cluster.now) };
  }

  function route(): boolean {
    if (status.abort || cluster.available(template) > 0)
      canarySelects = status.abort ? (status.stableRS ?? template) : template;
    if (resolved.strategy !== 'routed-canary') return false;
    const weight = trafficWeight(resolved, read(), behaviours);
    const weights = { canary: { weight, podTemplateHash: template }, stable: { podTemplateHash: status.stableRS } };
    if (
      isWeightWithheld(resolved, read(), weight, behaviours) ||
      JSON.stringify(weights) === JSON.stringify(status.canary?.weights)
    )
      return false;
    // A return to the stable template keeps the weight on the old canary until it has come down.
    if (isPromoted(status) && weight > 0)
      weights.canary.podTemplateHash = status.canary?.weights?.canary?.podTemplateHash ?? template;
    return JSON.stringify(weights) !== JSON.stringify(status.canary?.weights) && write({ canary: { weights } });
  }

  function promote(): true {
    if (status.stableRS && resolved.strategy !== 'canary')
      deadlines.set(status.stableRS, cluster.now + (strategy().scaleDownDelaySeconds ?? DEFAULT_DELAY_SECONDS));
    return write({ stableRS: template, promoteFull: false });
  }

  function advanceCanary(due: boolean): boolean {
    const index = status.currentStepIndex ?? 0;
    const step = resolved.steps[index];
    if (!step) return isFull() && promote();
    const [timer, recorded] = [pauseSeconds(), pauseSeconds(recordedSteps)];
    const elapsed = cluster.now - stepBegan;
    // Where the record's own timer ended the pause, and not a person, a changed timer takes its place.
    const retimed = timer !== recorded && recorded !== null && elapsed >= recorded - CLOCK_SLACK_SECONDS;
    const outside = step.pause ?? step.analysis ?? step.experiment ?? step.plugin;
    const done = outside
      ? (due && !retimed) || (timer !== null && cluster.now >= stepBegan + timer)
      : stepCompletes(resolved, read(), false, behaviours);
    return done && !resolved.paused && write({ currentStepIndex: index + 1 });
  }

  function advanceBlueGreen(due: boolean): boolean {
    const { activeSelector, scaleUpPreviewCheckPoint } = status.blueGreen ?? {};
    const cleared = due || status.promoteFull === true;
    if (activeSelector === template) return cleared && promote();
    if (isFull())
      return (cleared || scaleUpPreviewCheckPoint === true) && write({ blueGreen: { activeSelector: template } });
    const previewed =
      cluster.size(template) === resolved.previewReplicas && cluster.available(template) === resolved.previewReplicas;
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
    if (resolved.strategy === 'blue-green' && blueGreen?.activeSelector !== stableRS)
      return write({ blueGreen: { activeSelector: stableRS } });
    if (!status.abort || !resolved.abortDelay || stableRS === template || deadlines.has(template)) return false;
    deadlines.set(template, cluster.now + (strategy().abortScaleDownDelaySeconds ?? DEFAULT_DELAY_SECONDS));
    return true;
  }

  function sync(due: boolean): boolean {
    if (!scalingEvent && status.currentPodHash !== template) {
      const blueGreen = { activeSelector: status.blueGreen?.activeSelector };
      return write({
        currentPodHash: template,
        currentStepIndex: template === status.stableRS ? resolved.steps.length : 0,
        abort: false,
        promoteFull: false,
        blueGreen,
      });
    }
    const spare =
      cluster.available() - (Math.max(resolved.replicas, podsIn(cluster)) - Math.max(resolved.maxUnavailable, 1));
    if (spare > 0 && cluster.restart(restartAt)) return true;

    const before = read();
    const routed = !scalingEvent && route();
    const writes = resizes(resolved, before, behaviours, recordedWeight({ status }));
    for (const { hash, to } of writes) cluster.resize(hash, to);
    if (!cluster.hashes().includes(template)) cluster.resize(template, 0);
    if (writes.length || routed) return true;
    if (scalingEvent) return !(scalingEvent = false);
    if (status.abort || isPromoted(status)) return retreat();
    return resolved.strategy === 'blue-green' ? advanceBlueGreen(due) : advanceCanary(due);
  }

  return {
    sync,
    take(event) {
      if (event.type === 'loss') cluster.lose(event.hash, event.seconds);
      else if (event.type === 'spec') {
        const { replicas } = resolved;
        resolved = resolveSpec((spec = specOf(event.spec)), behaviours);
        recordedSteps = resolveSpec(event.spec as RolloutSpec, behaviours).steps;
        scalingEvent ||= resolved.replicas !== replicas;
      } else if (event.type === 'template') {
        revisions.push((template = event.hash));
        deadlines.delete(template);
      } else if (event.action === 'restart') restartAt = cluster.now;
      else if (event.action === 'promote-full')
        write({ promoteFull: true, abort: false, currentStepIndex: resolved.steps.length });
      else if (event.action === 'abort')
        write({
          abort: !isPromoted(status) || behaviours.abortEmptiesPromoted,
          currentStepIndex: isPromoted(status) ? resolved.steps.length : 0,
        });
      else if (event.action === 'retry') {
        deadlines.delete(template);
        write({ abort: false, currentStepIndex: status.currentStepIndex });
      }
    },
    stage() {
      const { abort, currentPodHash, currentStepIndex: index = 0, blueGreen, stableRS } = status;
      if (currentPodHash !== template) return 'start';
      if ((abort || isPromoted(status)) && isFull(stableRS)) return 'rest';
      if (resolved.strategy !== 'blue-green') return abort || index >= resolved.steps.length ? 'end' : index;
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
    serving: () => cluster.available(resolved.strategy === 'blue-green' ? status.blueGreen?.activeSelector : undefined),
    floor: () => (resolved.strategy === 'blue-green' ? resolved.replicas : resolved.replicas - resolved.maxUnavailable),
  };
}
