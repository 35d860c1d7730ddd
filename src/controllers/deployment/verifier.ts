// A Deployment, as `verify` reads and searches it.
import { sum } from '../../core/collections.js';
import type { SearchModel, SpecProblem, Verifier } from '../../core/search.js';
import { objectIn } from '../../kubernetes/facts.js';
import type { Deployment, DeploymentSpec } from '../../kubernetes/objects.js';
import { budgetProblems, countProblems, refusals, selectorProblems } from '../../kubernetes/spec-problems.js';
import { deploymentLoop } from './closed-loop.js';
import { type DeploymentSettings, type SetState, ceilingOf, setAtRest, settingsOf } from './model/state.js';

type ReplicaSets = readonly SetState[];

const isComplete = (settings: DeploymentSettings, sets: ReplicaSets): boolean =>
  deploymentLoop.phaseOf(settings, sets) === 'rest';

const model: SearchModel<DeploymentSettings, ReplicaSets> = {
  ...deploymentLoop,
  resolve: (written, template) => ({ ...settingsOf(written), paused: false, template }),
  atRest: (settings) => [setAtRest(settings)],
  keyOf: ({ replicas }, sets) =>
    sets.map(({ size, desiredReplicas }) => (size && desiredReplicas !== replicas ? '~' : ' ')).join(''),
  choices: () => [],
  commands: () => [],
  ceiling: ceilingOf,
  routes: () => [],
  exposure: ({ template }, sets) =>
    (100 * (sets.find(({ hash }) => hash === template)?.available ?? 0)) /
    Math.max(
      1,
      sum(sets, ({ available }) => available),
    ),
  stageOf: (settings, sets) => (isComplete(settings, sets) ? 'promoted' : 'updating'),
  stallIn: (settings, sets) =>
    sets.every(({ size, available }) => size === available) && !isComplete(settings, sets)
      ? { text: 'finish the update', tags: ['finish'] }
      : null,
  describe: ({ target, to }) => `scales revision ${target} to ${to}`,
};

const BUDGETS = ['strategy', 'rollingUpdate'];

function problemsIn(spec: DeploymentSpec): SpecProblem[] {
  const { type = 'RollingUpdate', rollingUpdate } = spec.strategy ?? {};
  return [
    ...countProblems(spec),
    ...selectorProblems(spec),
    ...refusals([
      [
        ['strategy', 'type'],
        type !== 'RollingUpdate' &&
          type !== 'Recreate' &&
          `Its strategy is ${type}. A Deployment has RollingUpdate and Recreate.`,
      ],
      [BUDGETS, type === 'Recreate' && rollingUpdate && 'Recreate takes no rollingUpdate.'],
    ]),
    ...budgetProblems(BUDGETS, rollingUpdate?.maxSurge ?? '25%', rollingUpdate?.maxUnavailable ?? '25%'),
  ];
}

export const deploymentVerifier: Verifier = {
  name: 'kubernetes',
  model,
  read(own) {
    const { spec } = objectIn<Deployment>(own);
    const remedies = spec.strategy ? [{ text: 'use the default strategy', path: ['strategy'] }] : [];
    const strategy = spec.strategy?.type === 'Recreate' ? 'recreate' : 'rolling';
    return { spec, strategy, parts: [], problems: problemsIn(spec), remedies };
  },
};
