// What the API server or a controller refuses in any workload that makes ReplicaSets.
import { valueAt } from '../core/json-patch.js';
import { isObject } from '../core/json.js';
import type { FieldPath, SpecProblem } from '../core/search.js';
import type { Budget } from './budgets.js';
import type { DeploymentSpec } from './objects.js';

/** Each entry is a field, and what is wrong with it or something falsy. */
export const refusals = (checks: readonly [FieldPath, unknown][]): SpecProblem[] =>
  checks.flatMap(([path, text]) => (typeof text === 'string' && text ? { path, text, refused: true } : []));

export const ifNegative = (name: string, value: unknown): string | false =>
  typeof value === 'number' && value < 0 && `${name} is ${value}, and cannot be negative.`;

const isZero = (budget: Budget): boolean => /^0+%?$/.test(String(budget));

function ifMalformed(name: string, budget: Budget): string | false {
  const fits = typeof budget === 'number' ? Number.isInteger(budget) && budget >= 0 : /^\d+%$/.test(budget);
  return !fits && `${name} is ${JSON.stringify(budget)}. Write a whole number with no quotes, or a share such as 25%.`;
}

/** `path` leads to the two budgets, which have their defaults filled in. */
export const budgetProblems = (path: FieldPath, maxSurge: Budget, maxUnavailable: Budget): SpecProblem[] =>
  refusals([
    [[...path, 'maxSurge'], ifMalformed('maxSurge', maxSurge)],
    [[...path, 'maxUnavailable'], ifMalformed('maxUnavailable', maxUnavailable)],
    [
      [...path, 'maxUnavailable'],
      typeof maxUnavailable === 'string' && parseInt(maxUnavailable) > 100 && 'maxUnavailable is over 100%.',
    ],
    [
      [...path, 'maxSurge'],
      isZero(maxSurge) &&
        isZero(maxUnavailable) &&
        'maxSurge and maxUnavailable are both 0, so no pod could be replaced.',
    ],
  ]);

const DEFAULT_DEADLINE_SECONDS = 600;

export const countProblems = ({
  replicas,
  minReadySeconds = 0,
  progressDeadlineSeconds = DEFAULT_DEADLINE_SECONDS,
}: Omit<DeploymentSpec, 'strategy'>): SpecProblem[] =>
  refusals([
    [['replicas'], ifNegative('replicas', replicas)],
    [['minReadySeconds'], ifNegative('minReadySeconds', minReadySeconds)],
    [
      ['progressDeadlineSeconds'],
      progressDeadlineSeconds <= minReadySeconds &&
        `progressDeadlineSeconds (${progressDeadlineSeconds}) has to be above minReadySeconds (${minReadySeconds}).`,
    ],
  ]);

export function selectorProblems({ selector, template }: Pick<DeploymentSpec, 'selector' | 'template'>): SpecProblem[] {
  const labels = valueAt(template, ['metadata', 'labels']);
  const wanted = isObject(selector?.matchLabels) ? Object.entries(selector.matchLabels) : [];
  const [unmatched] = wanted.find(([name, value]) => valueAt(labels, [name]) !== value) ?? [];
  return refusals([
    [['template'], !template && 'It has no pod template.'],
    [['selector'], !wanted.length && !selector?.matchExpressions && 'It has no selector.'],
    [['selector'], template && unmatched && `The selector’s label ${unmatched} does not match the pod template’s.`],
  ]);
}
