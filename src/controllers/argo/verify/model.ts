// The model of a Rollout, as the search runs it.
import { sum } from '../../../core/collections.js';
import type { Route } from '../../../core/frame.js';
import type { ModelWrite } from '../../../core/model.js';
import type { Release } from '../../../core/release.js';
import type { Misstep, SearchModel } from '../../../core/search.js';
import type { Instant } from '../../../core/time.js';
import { headerRouteOf } from '../../../kubernetes/routers.js';
import { rolloutLoop } from '../closed-loop.js';
import { END_SCALING_EVENT, type Move, dueMove, finishAbort, tagsOfMove } from '../due-move.js';
import { isScalingEvent, isSizedForOther } from '../model/reconcile.js';
import { type Behaviours, releaseRangeOf } from '../model/releases.js';
import { type ResolvedSpec, resolveSpec } from '../model/spec.js';
import {
  INCONCLUSIVE,
  type RolloutState,
  type Selectors,
  type ServiceRole,
  isPromoted,
  pauseFor,
  replicaSetNamed,
} from '../model/state.js';
import type { RolloutSpec } from '../rollout.js';
import { roleOf, tagsOfCut } from '../scale-downs.js';
import { modelStatus } from '../status.js';
import { choices, commands } from './choices.js';

interface Spec extends ResolvedSpec {
  intended: Behaviours;
}

/** A deadline that passes only aborts, which a person may do at any time. */
function resolve(written: RolloutSpec, template: string, release: Release | undefined): Spec {
  const { behaviours, intended } = releaseRangeOf(release ?? Infinity);
  const open = { ...written, paused: false, progressDeadlineSeconds: Infinity };
  return Object.assign(resolveSpec(open, template, behaviours), { intended });
}

function atRest(spec: Spec, { strategy: { canary, blueGreen } = {} }: RolloutSpec): RolloutState {
  const { template, replicas, steps } = spec;
  const routed = spec.strategy === 'routed-canary';
  const services = {
    stable: routed || canary?.stableService,
    canary: routed || canary?.canaryService,
    active: blueGreen,
    preview: blueGreen?.previewService,
  };
  const selectors: Selectors = Object.fromEntries(
    Object.entries(services).flatMap(([role, has]) => (has ? [[role, template]] : [])),
  );
  return {
    status: {
      ...modelStatus({}),
      currentPodHash: template,
      stableRS: template,
      stepIndex: steps.length,
      weights: routed ? { weight: 0, canary: template, stable: template, verified: true } : null,
      activeSelector: selectors.active ?? null,
      previewSelector: selectors.preview ?? null,
    },
    replicaSets: [
      {
        hash: template,
        revision: 1,
        size: replicas,
        available: replicas,
        outdated: 0,
        sizedFor: replicas,
        scaleDownAt: null,
      },
    ],
    selectors,
    selectedElsewhere: [],
    weight: 0,
    headerRoute: false,
    runs: {},
  };
}

function keyOf(spec: Spec, state: RolloutState, now: Instant, coarse: (pods: number) => number): string {
  const { status, replicaSets, selectors, weight, headerRoute, runs } = state;
  const { weights } = status;
  // With dynamic scaling a weight may follow the pods.
  const weightKey = (value: number): number =>
    spec.dynamicStableScale && value > 0 && value < spec.fullWeight
      ? coarse((value * spec.replicas) / spec.fullWeight) + 0.5
      : value;
  const flags = [status.abort, status.promoteFull, status.controllerPause, status.previewCheckpoint, headerRoute];
  let key = `|${flags.reduce((bits, flag) => 2 * bits + Number(flag), 0)} ${status.stepIndex} ${weightKey(weight)}`;
  key += ` ${status.currentPodHash}${status.stableRS}`;
  key +=
    spec.strategy === 'blue-green'
      ? `${selectors.active}${selectors.preview ?? ''}${status.activeSelector}${status.previewSelector ?? ''} ${runs['pre-promotion'] ?? ''} ${runs['post-promotion'] ?? ''}`
      : `${selectors.stable ?? ''}${selectors.canary ?? ''} ${runs.step ?? ''} ${runs.background ?? ''}`;
  if (weights) key += ` ${weightKey(weights.weight)} ${weights.canary}${weights.stable}`;
  for (const { reason } of status.pauses) key += reason;
  for (const each of replicaSets) {
    const deadline = each.scaleDownAt === null ? '' : Number(each.scaleDownAt > now);
    key += `|${each.revision}${isSizedForOther(each, spec) ? '~' : ' '}${deadline}`;
  }
  return key;
}

const availableIn = (state: RolloutState, hash: string | null | undefined): number =>
  replicaSetNamed(state, hash ?? null)?.available ?? 0;

/** A blue-green Rollout's active Service is held to the floor instead. */
function routes(spec: Spec, state: RolloutState): Route[] {
  if (spec.strategy !== 'routed-canary') return [];
  const { replicas, fullWeight, steps, progressThreshold } = spec;
  const routeOf = (name: 'canary' | 'stable', part: number): Route => ({
    name,
    share: (100 * part) / fullWeight,
    available: availableIn(state, state.selectors[name]),
    needed: Math.ceil((replicas * part) / fullWeight),
    undersized: name === 'canary' && (progressThreshold !== null || steps.some((step) => step.setCanaryScale)),
    observed: true,
  });
  const canary = routeOf('canary', state.weight);
  const both = [canary, routeOf('stable', fullWeight - state.weight)];
  return state.headerRoute ? [...both, headerRouteOf('header', canary)] : both;
}

function exposure(spec: Spec, state: RolloutState): number {
  const { template, strategy } = spec;
  if (strategy === 'blue-green') return state.selectors.active === template ? 100 : 0;
  if (strategy === 'canary')
    return (
      (100 * availableIn(state, template)) /
      Math.max(
        1,
        sum(state.replicaSets, ({ available }) => available),
      )
    );
  return sum(routes(spec, state), ({ name, share }) => (state.selectors[name as ServiceRole] === template ? share : 0));
}

function stageOf(_: Spec, { status }: RolloutState): 'updating' | 'aborted' | 'promoted' {
  if (status.abort) return 'aborted';
  return isPromoted(status) ? 'promoted' : 'updating';
}

function cutTags({ template, strategy }: Spec, { status, replicaSets }: RolloutState, cut: ModelWrite): string[] {
  const groups = replicaSets.map(({ hash, size, available }) => ({
    id: hash,
    role: roleOf(hash, template, status.stableRS),
    size,
    available,
  }));
  return tagsOfCut({
    hash: cut.target,
    to: Number(cut.to),
    groups,
    strategy,
    aborted: status.abort,
    promoted: isPromoted(status),
  });
}

const isSteady = ({ replicaSets }: RolloutState): boolean =>
  replicaSets.every(({ size, available }) => size === available);

/** What is left to do, with every pod available and nothing to wait for, even if no release would do it. */
function unfinished(spec: Spec, state: RolloutState): Move | null {
  const { status, weight } = state;
  if (status.pauses.length || !isSteady(state)) return null;
  if (status.abort && weight > 0) return finishAbort((100 * weight) / spec.fullWeight);
  const isOver = (status.abort || isPromoted(status)) && availableIn(state, status.stableRS) >= spec.replicas;
  return isOver ? null : { name: 'finish', text: status.abort ? 'finish the abort' : 'finish the update' };
}

function stallIn(spec: Spec, state: RolloutState, now: Instant): Misstep | null {
  const input = { spec, state, now };
  const isHeld = spec.strategy !== 'blue-green' && pauseFor(state.status, INCONCLUSIVE);
  if (isHeld) return null;
  // Pods that are not ready may be all that it waits for.
  if (isScalingEvent(spec, state))
    return isSteady(state)
      ? { text: 'act on the update once the replicas have changed', tags: tagsOfMove(END_SCALING_EVENT, input) }
      : null;
  const move = dueMove(input, spec.intended) ?? unfinished(spec, state);
  return move && { text: move.text, tags: tagsOfMove(move, input) };
}

function bypassIn(
  spec: Spec,
  { status, runs }: RolloutState,
  writes: readonly ModelWrite[],
  wasPromoted: boolean,
): Misstep | null {
  if (status.pauses.length && writes.some(({ kind, from }) => kind === 'analysis' && from === 'Inconclusive'))
    return {
      text: 'an inconclusive analysis is started again, and does not hold the update',
      tags: ['analysis-inconclusive-and-replaced'],
    };
  const switches = writes.some(({ target, to }) => target === 'active' && to === spec.template);
  if (!switches || !spec.prePromotionAnalysis || wasPromoted || status.promoteFull) return null;
  const phase = runs['pre-promotion'];
  if (phase === 'Terminated')
    return {
      text: 'the active Service is switched, although the pre-promotion analysis was cancelled before it had a result',
      tags: ['analysis-cancelled'],
    };
  return phase === 'Successful'
    ? null
    : {
        text: 'the active Service is switched to a revision that has not passed the pre-promotion analysis',
        tags: ['analysis-skipped'],
      };
}

function describe({ kind, target, to }: ModelWrite): string | null {
  if (kind === 'resize') return `scales revision ${target} to ${to}`;
  if (kind === 'step') return `ends step ${to}`;
  if (kind === 'traffic')
    return target === 'weight' ? `sets the weight to ${to}` : `points the ${target} Service at revision ${to}`;
  if (kind === 'analysis') return `${to === 'started' ? 'starts' : 'cancels'} the ${target} analysis`;
  if (kind === 'annotation')
    return `${to === 'set' ? 'sets' : 'removes'} the scale-down deadline of revision ${target}`;
  return { pause: 'pauses', abort: 'aborts', promotion: `makes revision ${to} stable` }[target] ?? null;
}

export const rolloutSearch: SearchModel<Spec, RolloutState> = {
  ...rolloutLoop,
  resolve,
  atRest,
  keyOf,
  choices,
  commands,
  ceiling: ({ strategy, replicas, maxSurge, behaviours }) =>
    strategy === 'canary' ? replicas + maxSurge + Number(behaviours.roundsBothUp) : null,
  routes,
  exposure,
  stageOf,
  cutTags,
  stallIn,
  bypassIn,
  describe,
};
