// Inference without self-deception. Every assignment of the unknown settings is scored by the constraints that it fails.
// A constraint is *reproduced* only if it passes under every assignment that best fits the *other* constraints; which is to
// say that no assignment within one failure of the best fails it.
import type { CheckedDecision } from '../core/frame.js';

/** An unknown setting, and the values that it could have. */
export interface Variable<T = unknown> {
  readonly values: readonly T[];
  /** The one that is being tried; after the search, the one in a best assignment. */
  value: T;
}

export const variable = <T>(values: readonly T[]): Variable<T> => ({ values, value: values[0] as T });

/** One thing that the controller did, or did not do. */
export interface Constraint {
  needs: readonly Variable[];
  /** Under the present values of those variables. */
  holds(): boolean;
}

export interface Fit {
  /** The fewest constraints that any assignment fails. */
  cost: number;
  /** The search was given up, so nothing is ruled out. */
  exhausted: boolean;
  resultOf(constraint: Constraint): CheckedDecision['result'];
  /** Its values in the best assignments, in their given order; all of them if no constraint needed it. */
  allowed<T>(variable: Variable<T>): readonly T[];
}

/** An unknown, the constraints that can be run once it has a value, and the independent problems that remain. */
interface Problem {
  variable: Variable;
  constraints: Constraint[];
  parts: Problem[];
}

/** A value of a problem's unknown, with the best solutions of its parts. */
interface Option {
  value: unknown;
  cost: number;
  failed: Constraint[];
  parts: Solution[];
}

/** The options that are best, or within one failure of it. */
interface Solution {
  variable: Variable;
  cost: number;
  options: Option[];
}

/** Splits constraints that share no open unknown, and branches each part on the unknown that most of its constraints need. */
function decompose(constraints: readonly Constraint[], fixed: ReadonlySet<Variable>): Problem[] {
  const users = new Map<Variable, Constraint[]>();
  for (const constraint of constraints) {
    for (const variable of constraint.needs) {
      if (fixed.has(variable)) continue;
      if (!users.get(variable)?.push(constraint)) users.set(variable, [constraint]);
    }
  }
  const placed = new Set<Variable>();
  const problems: Problem[] = [];
  for (const [variable] of [...users].sort(([, a], [, b]) => b.length - a.length)) {
    if (placed.has(variable)) continue;
    const linked = new Set([variable]);
    const own = new Set<Constraint>();
    for (const member of linked) {
      placed.add(member);
      for (const constraint of users.get(member) ?? []) {
        own.add(constraint);
        for (const need of constraint.needs) if (!fixed.has(need)) linked.add(need);
      }
    }
    const nowFixed = new Set([...fixed, variable]);
    const ready = [...own].filter(({ needs }) => needs.every((need) => nowFixed.has(need)));
    problems.push({
      variable,
      constraints: ready,
      parts: ready.length < own.size ? decompose([...own], nowFixed) : [],
    });
  }
  return problems;
}

/** How many more constraints may be run. */
interface Search {
  effort: number;
}

/** A record that fits nothing well, such as one with lines missing, would be searched for hours. */
const EFFORT = 2_000_000;
const EFFORT_PER_TRIAL = 50;

function branchAndBound(problem: Problem, limit: number, search: Search): Solution | null {
  const { variable, constraints } = problem;
  const options: Option[] = [];
  let best = Infinity;
  candidates: for (const value of variable.values) {
    variable.value = value;
    const most = Math.min(limit, best + 1);
    const failed: Constraint[] = [];
    for (let i = 0; i < constraints.length; i++) {
      const constraint = constraints[i] as Constraint;
      if (search.effort-- <= 0) return null;
      if (constraint.holds()) continue;
      // A constraint that rules out one value will likely rule out the next, so it moves to the front.
      constraints[i] = constraints[failed.length] as Constraint;
      constraints[failed.length] = constraint;
      if (failed.push(constraint) > most) continue candidates;
    }
    const option: Option = { value, cost: failed.length, failed, parts: [] };
    for (const part of problem.parts) {
      const solution = branchAndBound(part, most - option.cost, search);
      if (!solution) continue candidates;
      option.cost += solution.cost;
      option.parts.push(solution);
    }
    best = Math.min(best, option.cost);
    options.push(option);
  }
  return options.length ? { variable, cost: best, options: options.filter(({ cost }) => cost <= best + 1) } : null;
}

/** Visits the options of every assignment that is at most `slack` failures worse than the best. */
function visit(solution: Solution, slack: number, see: (variable: Variable, option: Option) => void): void {
  for (const option of solution.options) {
    const left = slack - (option.cost - solution.cost);
    if (left < 0) continue;
    see(solution.variable, option);
    for (const part of option.parts) visit(part, left, see);
  }
}

function alwaysFailed({ cost, options }: Solution): Constraint[] {
  if (cost === 0) return [];
  const [first = [], ...others] = options
    .filter((option) => option.cost === cost)
    .map(({ failed, parts }) => [...failed, ...parts.flatMap(alwaysFailed)]);
  return first.filter((constraint) => others.every((failed) => failed.includes(constraint)));
}

function choose({ variable, cost, options }: Solution): void {
  const option = options.find((each) => each.cost === cost);
  variable.value = option?.value;
  for (const part of option?.parts ?? []) choose(part);
}

const NO_VARIABLE = variable([null]);

/** Most records fit perfectly, and a tight limit discards a wrong value after two constraints. Null if it takes too long. */
function iterativeDeepening(problem: Problem, search: Search): Solution | null {
  for (let limit = problem.variable === NO_VARIABLE ? Infinity : 1; ;) {
    const solution = branchAndBound(problem, limit, search);
    if (search.effort <= 0) return null;
    if (solution && solution.cost < limit) return solution;
    limit = solution ? solution.cost + 1 : 2 * limit + 1;
  }
}

const givenUp = (constraints: readonly Constraint[]): Fit => ({
  cost: constraints.length,
  exhausted: true,

  resultOf: () => 'undetermined',
  allowed: ({ values }) => values,
});

/** Leaves each variable at its value in one of the best assignments. */
export function solveMaxCsp(constraints: readonly Constraint[]): Fit {
  const settled = new Set<Variable>();
  for (const { needs } of constraints) for (const need of needs) if (need.values.length === 1) settled.add(need);
  const closed = constraints.filter(({ needs }) => needs.every((need) => settled.has(need)));
  const problems = [{ variable: NO_VARIABLE, constraints: closed, parts: [] }, ...decompose(constraints, settled)];

  const contested = new Set<Constraint>();
  const failed = new Set<Constraint>();
  const allowed = new Map<Variable, Set<unknown>>();
  const search = { effort: EFFORT + EFFORT_PER_TRIAL * constraints.length };
  let cost = 0;
  for (const problem of problems) {
    const solution = iterativeDeepening(problem, search);
    if (!solution) {
      for (const { needs } of constraints) for (const need of needs) need.value = need.values[0];
      return givenUp(constraints);
    }
    cost += solution.cost;
    choose(solution);
    visit(solution, 1, (_, option) => option.failed.forEach((constraint) => contested.add(constraint)));
    visit(solution, 0, (variable, { value }) => allowed.set(variable, (allowed.get(variable) ?? new Set()).add(value)));
    for (const constraint of alwaysFailed(solution)) failed.add(constraint);
  }
  return {
    cost,
    exhausted: false,

    resultOf(constraint) {
      if (failed.has(constraint)) return 'diverged';
      return contested.has(constraint) ? 'undetermined' : 'reproduced';
    },
    allowed: (variable) => variable.values.filter((value) => allowed.get(variable)?.has(value) ?? true),
  };
}
