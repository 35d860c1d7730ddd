// The model of a Rollout, as a simulation runs it.
import { sum } from '../../core/collections.js';
import type { Frame } from '../../core/frame.js';
import type { ClosedLoop, Phase } from '../../core/model.js';
import { COMMANDS } from './model/commands.js';
import { reconcile } from './model/reconcile.js';
import { NEWEST_KNOWN, releaseRangeOf } from './model/releases.js';
import { type ResolvedSpec, resolveSpec } from './model/spec.js';
import {
  type RolloutState,
  type RunRole,
  type Status,
  changed,
  copyOf,
  isFull,
  isPromoted,
  replicaSetNamed,
} from './model/state.js';
import type { RolloutSpec } from './rollout.js';
import { modelStatus } from './status.js';

const BLUE_GREEN_SETTINGS = ['previewReplicaCount', 'scaleDownDelaySeconds', 'abortScaleDownDelaySeconds'];

const CANARY_SETTINGS = [
  'maxSurge',
  'maxUnavailable',
  'steps',
  'dynamicStableScale',
  'minPodsPerReplicaSet',
  'scaleDownDelaySeconds',
  'abortScaleDownDelaySeconds',
];

function settingPath({ strategy }: RolloutSpec, name: string): string[] | null {
  if (strategy?.blueGreen) return BLUE_GREEN_SETTINGS.includes(name) ? ['strategy', 'blueGreen'] : null;
  return CANARY_SETTINGS.includes(name) ? ['strategy', 'canary'] : null;
}

function stateAt(spec: ResolvedSpec, { progress, capacity, routes, spec: written }: Frame): RolloutState {
  const { template, strategy } = spec;
  const stableRS = capacity.groups.find(({ role }) => role === 'stable')?.id ?? template;
  const weight = routes?.find(({ name }) => name === 'canary')?.share ?? 0;
  const routed = strategy === 'routed-canary';
  const active = strategy === 'blue-green' ? (progress?.active ?? stableRS) : null;
  const status: Status = {
    ...modelStatus({}),
    currentPodHash: template,
    stableRS,
    stepIndex: progress?.step?.index ?? spec.steps.length,
    abort: progress?.outcome === 'aborted' && stableRS !== template,
    weights: routed ? { weight, canary: template, stable: stableRS, verified: true } : null,
    activeSelector: active,
  };
  const oldestFirst = capacity.groups.toSorted((a, b) => Number(a.id === template) - Number(b.id === template));
  const replicaSets = oldestFirst.map(({ id, size, available }, i) => ({
    hash: id,
    revision: i + 1,
    size: size ?? 0,
    available: available ?? 0,
    outdated: 0,
    sizedFor: spec.replicas,
    scaleDownAt: null,
  }));
  const hasServices = routed || (written as RolloutSpec | undefined)?.strategy?.canary?.canaryService !== undefined;
  const selectors = hasServices ? { stable: stableRS, canary: template } : { active: active ?? undefined };
  return { status, replicaSets, selectors, selectedElsewhere: [], weight, headerRoute: false, runs: {} };
}

function proceed(spec: ResolvedSpec, state: RolloutState): RolloutState | null {
  const gates: RunRole[] = ['step', 'pre-promotion', 'post-promotion'];
  const running = gates.find((role) => state.runs[role] === 'Running');
  if (running) return { ...state, runs: { ...state.runs, [running]: 'Successful' } };
  return state.status.pauses.length ? { ...state, status: COMMANDS.promote(spec, state.status) } : null;
}

function serving(
  { strategy, replicas, maxUnavailable }: ResolvedSpec,
  state: RolloutState,
): { available: number; floor: number } {
  if (strategy === 'blue-green')
    return { available: replicaSetNamed(state, state.selectors.active ?? null)?.available ?? 0, floor: replicas };
  return { available: sum(state.replicaSets, ({ available }) => available), floor: replicas - maxUnavailable };
}

/** A blue-green update is a `preview`, then `approved` while it grows for the switch, and then `active`. */
function phaseOf(spec: ResolvedSpec, state: RolloutState): Phase {
  const { status } = state;
  if (status.currentPodHash !== spec.template) return 'start';
  if ((status.abort || isPromoted(status)) && isFull(replicaSetNamed(state, status.stableRS), spec.replicas))
    return 'rest';
  if (spec.strategy !== 'blue-green')
    return status.abort || status.stepIndex >= spec.steps.length ? 'end' : status.stepIndex;
  if (status.activeSelector === spec.template) return 'active';
  return status.previewCheckpoint ? 'approved' : 'preview';
}

function phaseAt({ progress, capacity, decisions }: Frame, last: Phase): Phase {
  if (progress?.settled) return 'rest';
  if (progress?.strategy !== 'blue-green') return progress?.step?.index ?? 'end';
  const newGroup = capacity.groups.find(({ role }) => role === 'new');
  const stable = capacity.groups.find(({ role }) => role === 'stable');
  if (progress.active === newGroup?.id) return 'active';
  const grows = decisions.some(
    ({ seen }) => seen.target === newGroup?.id && Number(seen.from) > 0 && seen.to === stable?.size,
  );
  return last === 'approved' || grows ? 'approved' : 'preview';
}

export const rolloutLoop: ClosedLoop<ResolvedSpec, RolloutState> = {
  reconcile,
  newestRelease: NEWEST_KNOWN,
  resolve: (written, template, release) =>
    resolveSpec(written, template, releaseRangeOf(release ?? Infinity).behaviours),
  settingPath,
  stateAt,
  groupsOf: ({ replicaSets }) =>
    replicaSets.map(({ hash, size, available, outdated }) => ({ id: hash, size, available, outdated })),
  withPods(state, podsOf) {
    const next = copyOf(state);
    next.replicaSets = state.replicaSets.map((each) => {
      const pods = podsOf(each.hash);
      return pods.available === each.available && pods.outdated === each.outdated ? each : changed(each, pods);
    });
    return next;
  },
  command: (spec, state, command) => ({ ...state, status: COMMANDS[command](spec, state.status) }),
  proceed,
  serving,
  phaseOf,
  phaseAt,
};
