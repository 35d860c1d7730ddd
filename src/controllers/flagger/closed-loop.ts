// A Canary with its two Deployments, as a simulation and the search run it. The Deployments follow their own model.
import { memoize } from '../../core/collections.js';
import type { Group, WrittenSpec } from '../../core/frame.js';
import type { ClosedLoop, Reconciled } from '../../core/model.js';
import { type SearchModel, revisionOf } from '../../core/search.js';
import { type Instant, plusSeconds, secondsBetween } from '../../core/time.js';
import type { DeploymentSpec } from '../../kubernetes/objects.js';
import { type CanarySpec, SIDES, type Side, isAtRest } from './canary.js';
import { type CanarySettings, settingsOf } from './model/spec.js';
import { type Answers, type CanaryState, type Readiness, type TickInput, isNewRevision, tick } from './model/tick.js';

/** A Canary's spec with its target's, and the replicas that serve. */
export interface WrittenCanary extends CanarySpec {
  replicas?: number;
  target?: Pick<DeploymentSpec, 'strategy'>;
}

export interface LoopSpec extends CanarySettings {
  replicas: number;
  target: WrittenSpec;
  /** What a tick is told unless the state says otherwise. */
  answers: Answers;
}

export interface LoopState {
  canary: CanaryState;
  /** The state of each Deployment's model. */
  sides: Record<Side, unknown>;
  /** The replicas that were last written. */
  replicas: number;
  tickAt: Instant;
  /** Since when ticks have waited for pods. */
  awaitedSince: Instant | null;
  /** For the next tick alone. */
  given: Partial<Answers> & { overdue?: true };
  /** The last template whose analysis began. */
  analysed: string;
}

export type DeploymentModel = SearchModel<unknown, unknown>;

/** A side's groups go by the side and the template: `primary 2`. */
const groupOf = (side: Side, spec: LoopSpec, { primary }: CanaryState): string =>
  `${side} ${side === 'canary' ? spec.template : primary}`;

/** The search asks for the same few specs at every sync. */
const RESOLVED = new WeakMap<LoopSpec, (key: string) => unknown>();

function deploymentSpec(model: DeploymentModel, spec: LoopSpec, group: string, replicas: number): unknown {
  const resolve =
    RESOLVED.get(spec) ??
    memoize((key: string) =>
      model.resolve({ ...spec.target, replicas: parseInt(key) }, key.slice(key.indexOf(' ') + 1), undefined),
    );
  RESOLVED.set(spec, resolve);
  return resolve(`${replicas} ${group}`);
}

export const sideSpec = (model: DeploymentModel, side: Side, spec: LoopSpec, state: CanaryState): unknown =>
  deploymentSpec(model, spec, groupOf(side, spec, state), state.replicas[side]);

export function inputOf(model: DeploymentModel, spec: LoopSpec, state: LoopState, now: Instant): TickInput {
  const { canary, sides, given, awaitedSince } = state;
  function readinessOf(side: Side): Readiness {
    const replicas = canary.replicas[side];
    const needed = Math.floor((replicas * spec.readyThresholds[side]) / 100);
    const isReady = model
      .groupsOf(sides[side])
      .every(({ id, size, available }) =>
        id === groupOf(side, spec, canary) ? size === replicas && available >= needed : size === 0,
      );
    if (isReady) return 'ready';
    return given.overdue || secondsBetween(awaitedSince, now) >= spec.deadlineSeconds ? 'overdue' : 'waiting';
  }
  return {
    readiness: { canary: readinessOf('canary'), primary: readinessOf('primary') },
    answers: { ...spec.answers, ...given },
  };
}

/** New replicas go to the sides that are running, as an autoscaler's do. */
function rescaled(state: LoopState, replicas: number): LoopState {
  const { canary, primary } = state.canary.replicas;
  return {
    ...state,
    replicas,
    canary: { ...state.canary, replicas: { canary: canary && replicas, primary: primary && replicas } },
  };
}

function reconcile(model: DeploymentModel, spec: LoopSpec, read: LoopState, now: Instant): Reconciled<LoopState> {
  const state = read.replicas === spec.replicas ? read : rescaled(read, spec.replicas);
  for (const side of SIDES) {
    const { writes, next } = model.reconcile(sideSpec(model, side, spec, state.canary), state.sides[side], now);
    if (next !== state.sides[side])
      return { writes, next: { ...state, sides: { ...state.sides, [side]: next } }, requeueAt: null };
  }
  if (isAtRest(state.canary.phase) && !isNewRevision(spec, state.canary))
    return { writes: [], next: state, requeueAt: null };
  if (now < state.tickAt) return { writes: [], next: state, requeueAt: state.tickAt };

  const { writes, next, awaits } = tick(spec, state.canary, inputOf(model, spec, state, now));
  const tickAt = plusSeconds(now, spec.intervalSeconds);
  const awaitedSince = awaits && (state.awaitedSince ?? now);
  const analysed = writes.some(({ kind }) => kind === 'analysis') ? spec.template : state.analysed;
  return { writes, next: { ...state, canary: next, tickAt, awaitedSince, given: {}, analysed }, requeueAt: tickAt };
}

export function loopStateOf(
  spec: LoopSpec,
  canary: Pick<CanaryState, 'phase' | 'weight' | 'primary' | 'replicas'>,
  sideOf: (side: Side, state: CanaryState) => unknown,
): LoopState {
  const { template, replicas } = spec;
  const state = { ...canary, iterations: 0, failedChecks: 0, applied: template, promoted: canary.primary };
  const sides = { canary: sideOf('canary', state), primary: sideOf('primary', state) };
  return { canary: state, sides, replicas, tickAt: 0n, awaitedSince: null, given: {}, analysed: template };
}

const ANALYSIS_SETTINGS = ['stepWeight', 'maxWeight', 'iterations'];

export function canaryLoop(
  model: DeploymentModel,
  { stateAt }: ClosedLoop<unknown, unknown>,
): ClosedLoop<LoopSpec, LoopState> {
  return {
    reconcile: (spec, state, now) => reconcile(model, spec, state, now ?? 0n),
    resolve: (written: WrittenCanary, template) => ({
      ...settingsOf(written, revisionOf(template)),
      // A suspended Canary would tick for ever.
      suspend: false,
      replicas: written.replicas ?? 1,
      target: written.target ?? {},
      answers: { checks: true, gates: true, rollback: false },
    }),
    podStrategy: 'rolling',
    settingPath(written: WrittenCanary, name) {
      if (name === 'maxSurge' || name === 'maxUnavailable') return ['target', 'strategy', 'rollingUpdate'];
      const isWeighted = settingsOf(written, '').strategy === 'weighted';
      return ANALYSIS_SETTINGS.includes(name) && isWeighted !== (name === 'iterations') ? ['analysis'] : null;
    },
    stateAt(spec, frame) {
      const { progress, capacity, routes } = frame;
      const groupsOn = (side: Side): Group[] => capacity.groups.filter(({ id }) => id.startsWith(side));
      const canary = {
        phase: progress?.settled ? 'Succeeded' : 'Progressing',
        weight: routes.find(({ name }) => name === 'canary')?.share ?? 0,
        primary: revisionOf(capacity.groups.find(({ role }) => role === 'stable')?.id ?? ''),
        replicas: { canary: progress?.settled ? 0 : spec.replicas, primary: spec.replicas },
      } as const;
      return loopStateOf(spec, canary, (side, state) =>
        stateAt(sideSpec(model, side, spec, state), { ...frame, capacity: { ...capacity, groups: groupsOn(side) } }),
      );
    },
    groupsOf: ({ sides }) => [...model.groupsOf(sides.primary), ...model.groupsOf(sides.canary)],
    withPods: (state, podsOf) => ({
      ...state,
      sides: {
        canary: model.withPods(state.sides.canary, podsOf),
        primary: model.withPods(state.sides.primary, podsOf),
      },
    }),
    command: (_, state, command) =>
      command === 'abort' ? { ...state, tickAt: 0n, given: { rollback: true, overdue: true } } : state,
    proceed: () => null,
    serving(spec, { canary, sides }) {
      const side = canary.phase === 'Initializing' ? 'canary' : 'primary';
      return model.serving(deploymentSpec(model, spec, side, spec.replicas), sides[side]);
    },
    phaseOf: (spec, { canary }) => (isAtRest(canary.phase) && !isNewRevision(spec, canary) ? 'rest' : 'end'),
    phaseAt: ({ progress }) => (progress?.settled ? 'rest' : 'end'),
  };
}
