// A Canary with its Deployment, as `verify` reads and searches it. The search begins before Flagger takes the Deployment over.
import { sum } from '../../core/collections.js';
import type { Route } from '../../core/frame.js';
import type { ClosedLoop, ModelWrite } from '../../core/model.js';
import { subjectOf } from '../../core/observation.js';
import {
  type Choice,
  type FieldPath,
  type SearchModel,
  type SpecProblem,
  type Verifier,
  groupInWords,
} from '../../core/search.js';
import { objectIn } from '../../kubernetes/facts.js';
import type { DeploymentSpec } from '../../kubernetes/objects.js';
import { ifNegative, refusals } from '../../kubernetes/spec-problems.js';
import { type Canary, type CanarySpec, SIDES, type Side, isAnalysing, isAtRest } from './canary.js';
import { type DeploymentModel, type LoopSpec, type LoopState, inputOf, loopStateOf, sideSpec } from './closed-loop.js';
import { settingsOf, strategyOf } from './model/spec.js';
import { isNewRevision, tick } from './model/tick.js';
import { routeOf } from './routes.js';

/** The next tick comes at once, and is given this. */
const told = (state: LoopState, given: LoopState['given']): LoopState => ({ ...state, tickAt: 0n, given });

function choicesOf(model: DeploymentModel, spec: LoopSpec, state: LoopState): Choice<LoopState>[] {
  const { asks, awaits } = tick(spec, state.canary, inputOf(model, spec, state, 0n));
  if (awaits)
    return [
      { actor: 'pod', action: `the ${awaits} is not ready by its deadline`, next: told(state, { overdue: true }) },
    ];
  if (!asks) return [];
  const passed = told(state, { checks: true, gates: true });
  if (asks !== 'checks')
    return [
      {
        actor: 'user',
        action: `approve the ${asks.replace('-', ' ')}`,
        next: passed,
        gate: `the confirm-${asks} webhook`,
      },
    ];
  return [
    { actor: 'analysis', action: 'the checks pass', next: passed, gate: 'its first check' },
    { actor: 'analysis', action: 'the checks fail', next: told(state, { checks: false }) },
  ];
}

function commands({ rollbackHook }: LoopSpec, state: LoopState): Choice<LoopState>[] {
  const { phase, replicas } = state.canary;
  if (!isAnalysing(phase)) return [];
  const emptied = { ...state, canary: { ...state.canary, replicas: { ...replicas, canary: 0 } } };
  const all: Choice<LoopState>[] = replicas.canary
    ? [{ actor: 'user', action: 'set the target’s replicas to 0', next: emptied, forced: true }]
    : [];
  return rollbackHook
    ? [...all, { actor: 'user', action: 'signal a rollback', next: told(state, { rollback: true }) }]
    : all;
}

function describe({ kind, target, to }: ModelWrite): string | null {
  if (kind === 'resize') return `scales ${groupInWords(target)} to ${to}`;
  if (kind === 'step') return `counts iteration ${to}`;
  if (kind === 'analysis') return `starts the analysis of revision ${target}`;
  if (kind === 'traffic') return target === 'weight' ? `sets the weight to ${to}` : 'points the Service at the primary';
  if (target === 'phase') return to === 'Failed' || to === 'Succeeded' ? `marks it ${to}` : null;
  return { promotion: `copies revision ${to} to the primary`, abort: 'rolls back' }[target] ?? null;
}

function searchOver(model: DeploymentModel, loop: ClosedLoop<LoopSpec, LoopState>): SearchModel<LoopSpec, LoopState> {
  const availableOn = (side: Side, { sides }: LoopState): number =>
    sum(model.groupsOf(sides[side]), ({ available }) => available);

  function routes(spec: LoopSpec, state: LoopState): Route[] {
    const { weight, phase } = state.canary;
    const pods = {
      canary: availableOn('canary', state),
      primary: availableOn(phase === 'Initializing' ? 'canary' : 'primary', state),
    };
    return SIDES.map((side) => ({
      ...routeOf(side, weight, spec.replicas, spec.strategy === 'ab-testing'),
      available: pods[side],
    }));
  }

  return {
    ...loop,
    // Further failed checks, and the wait for a deadline, only repeat a state.
    resolve: (...args) => ({
      ...loop.resolve(...args),
      threshold: 1,
      deadlineSeconds: Infinity,
      answers: { checks: null, gates: null, rollback: false },
    }),
    atRest: (spec) =>
      loopStateOf(
        spec,
        { phase: 'Initializing', weight: 0, primary: spec.template, replicas: { canary: spec.replicas, primary: 0 } },
        (side, state) => model.atRest(sideSpec(model, side, spec, state), spec.target),
      ),
    keyOf(_, { canary, analysed }) {
      const { phase, weight, iterations, failedChecks, applied, promoted, primary, replicas } = canary;
      return `|${phase} ${weight} ${iterations} ${failedChecks} ${applied}${promoted}${primary}${analysed} ${replicas.canary} ${replicas.primary}`;
    },
    choices: (spec, state) => choicesOf(model, spec, state),
    commands,
    isSettingUp: ({ canary }) => canary.phase === 'Initializing',
    ceiling: () => null,
    routes,
    exposure: ({ template }, { canary }) => (canary.primary === template ? 100 : canary.weight),
    stageOf(_, { canary: { phase } }) {
      if (phase === 'Failed') return 'aborted';
      return isAtRest(phase) ? 'promoted' : 'updating';
    },
    stallIn(spec, { canary, analysed }) {
      const { template } = spec;
      const isLost =
        isAtRest(canary.phase) &&
        !isNewRevision(spec, canary) &&
        template !== canary.primary &&
        (template !== analysed || canary.phase !== 'Failed');
      return isLost
        ? { text: `analyse or promote revision ${template}`, tags: [`lost-revision ${canary.phase}`] }
        : null;
    },
    bypassIn(spec, { analysed }, writes, wasPromoted) {
      const isUnchecked =
        !spec.skipAnalysis &&
        !wasPromoted &&
        analysed !== spec.template &&
        writes.some(({ target }) => target === 'promotion');
      return isUnchecked ? { text: 'the primary gets a revision that was not analysed', tags: ['unanalysed'] } : null;
    },
    describe,
  };
}

function problemsIn(spec: CanarySpec): SpecProblem[] {
  const { analysis = {}, targetRef } = spec;
  const { strategy, stepWeight, stepWeights, skipAnalysis } = settingsOf(spec, '');
  return refusals([
    [['targetRef'], !targetRef && 'It has no targetRef.'],
    [
      ['analysis'],
      strategy === 'weighted' &&
        !skipAnalysis &&
        !stepWeight &&
        !stepWeights.length &&
        'Its analysis has none of stepWeight, stepWeights and iterations, so it would never end.',
    ],
    ...(['stepWeight', 'maxWeight', 'iterations'] as const).map((name): [FieldPath, unknown] => [
      ['analysis', name],
      ifNegative(name, analysis[name]),
    ]),
  ]);
}

export const canaryVerifier = (deployment: Verifier, loop: ClosedLoop<LoopSpec, LoopState>): Verifier => ({
  name: 'flagger',
  model: searchOver(deployment.model, loop),
  read(own, manifestOf) {
    const { spec, namespace } = objectIn<Canary>(own);
    const { kind = 'Deployment', name = '' } = spec.targetRef ?? {};
    const target = kind === 'Deployment' ? manifestOf(kind, name) : undefined;
    const read = target && deployment.read(target, manifestOf, undefined);
    const { replicas, strategy } = (read?.spec ?? {}) as DeploymentSpec;
    const inTarget = <T extends { path: FieldPath }>(each: T): T => ({ ...each, path: ['target', ...each.path] });
    const absent = {
      path: ['targetRef'],
      text: `No Deployment ${name} is among the manifests, so one replica with the default strategy was searched.`,
      refused: false,
    };
    const id = subjectOf(kind, namespace, name);
    return {
      spec: { ...spec, replicas, target: { strategy } },
      strategy: strategyOf(settingsOf(spec, '')),
      parts: [id],
      scaledAs: spec.autoscalerRef ? [id] : [],
      nested: target && { target },
      problems: [...problemsIn(spec), ...(read?.problems.map(inTarget) ?? [absent])],
      remedies: [
        ...(read?.remedies.map(inTarget) ?? []),
        ...(spec.skipAnalysis ? [{ text: 'remove skipAnalysis', path: ['skipAnalysis'] }] : []),
      ],
    };
  },
});
