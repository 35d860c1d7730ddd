// Inference without self-deception. Every assignment of the unknown settings is scored by the trials that it fails.
// A trial is *reproduced* only if it passes under every assignment that best fits the *other* trials; which is to
// say that no assignment within one failure of the best fails it.
import type { Judged } from '../domain/frame.js';

/** An unknown setting, and the values that it could have. */
export interface Unknown<T = unknown> {
  values: readonly T[];
}

export type Lookup = <T>(unknown: Unknown<T>) => T;

/** One thing that the controller did, or did not do. */
export interface Trial {
  needs: readonly Unknown[];
  holds(valueOf: Lookup): boolean;
}

export interface Fit {
  /** The fewest trials that any assignment fails. */
  misfits: number;
  /** The search was given up, so nothing is ruled out. */
  exhausted: boolean;
  resultOf(trial: Trial): Judged['result'];
  /** Its values in the best assignments, in their given order; all of them if no trial needed it. */
  allowed<T>(unknown: Unknown<T>): readonly T[];
  /** Its value in one of them. */
  best: Lookup;
}

/** An unknown, the trials that can be run once it has a value, and the independent problems that remain. */
interface Problem {
  unknown: Unknown;
  trials: Trial[];
  parts: Problem[];
}

/** A value of a problem's unknown, with the best solutions of its parts. */
interface Option {
  value: unknown;
  misfits: number;
  failed: Trial[];
  parts: Solution[];
}

/** The options that are best, or within one failure of it. */
interface Solution {
  unknown: Unknown;
  misfits: number;
  options: Option[];
}

/** Splits trials that share no open unknown, and branches each part on the unknown that most of its trials need. */
function plan(trials: readonly Trial[], fixed: ReadonlySet<Unknown>): Problem[] {
  const users = new Map<Unknown, Trial[]>();
  for (const trial of trials) {
    for (const unknown of trial.needs) {
      if (fixed.has(unknown)) continue;
      if (!users.get(unknown)?.push(trial)) users.set(unknown, [trial]);
    }
  }
  const placed = new Set<Unknown>();
  const problems: Problem[] = [];
  for (const [unknown] of [...users].sort(([, a], [, b]) => b.length - a.length)) {
    if (placed.has(unknown)) continue;
    const linked = new Set([unknown]);
    const own = new Set<Trial>();
    for (const member of linked) {
      placed.add(member);
      for (const trial of users.get(member) ?? []) {
        own.add(trial);
        for (const need of trial.needs) if (!fixed.has(need)) linked.add(need);
      }
    }
    const nowFixed = new Set([...fixed, unknown]);
    const ready = [...own].filter(({ needs }) => needs.every((need) => nowFixed.has(need)));
    problems.push({ unknown, trials: ready, parts: ready.length < own.size ? plan([...own], nowFixed) : [] });
  }
  return problems;
}

/** The assignment in hand, and how many more trials may be run. */
interface Search {
  values: Map<Unknown, unknown>;
  valueOf: Lookup;
  effort: number;
}

/** A record that fits nothing well, such as one with lines missing, would be searched for hours. */
const EFFORT = 2_000_000;
const EFFORT_PER_TRIAL = 50;

function solve(problem: Problem, limit: number, search: Search): Solution | null {
  const { values, valueOf } = search;
  const { unknown, trials } = problem;
  const options: Option[] = [];
  let best = Infinity;
  candidates: for (const value of unknown.values) {
    values.set(unknown, value);
    const most = Math.min(limit, best + 1);
    const failed: Trial[] = [];
    for (let i = 0; i < trials.length; i++) {
      const trial = trials[i] as Trial;
      if (search.effort-- <= 0) return null;
      if (trial.holds(valueOf)) continue;
      // A trial that rules out one value will likely rule out the next, so it moves to the front.
      trials[i] = trials[failed.length] as Trial;
      trials[failed.length] = trial;
      if (failed.push(trial) > most) continue candidates;
    }
    const option: Option = { value, misfits: failed.length, failed, parts: [] };
    for (const part of problem.parts) {
      const solution = solve(part, most - option.misfits, search);
      if (!solution) continue candidates;
      option.misfits += solution.misfits;
      option.parts.push(solution);
    }
    best = Math.min(best, option.misfits);
    options.push(option);
  }
  return options.length
    ? { unknown, misfits: best, options: options.filter(({ misfits }) => misfits <= best + 1) }
    : null;
}

/** Visits the options of every assignment that is at most `slack` failures worse than the best. */
function visit(solution: Solution, slack: number, see: (unknown: Unknown, option: Option) => void): void {
  for (const option of solution.options) {
    const left = slack - (option.misfits - solution.misfits);
    if (left < 0) continue;
    see(solution.unknown, option);
    for (const part of option.parts) visit(part, left, see);
  }
}

function alwaysFailed({ misfits, options }: Solution): Trial[] {
  if (misfits === 0) return [];
  const [first = [], ...others] = options
    .filter((option) => option.misfits === misfits)
    .map(({ failed, parts }) => [...failed, ...parts.flatMap(alwaysFailed)]);
  return first.filter((trial) => others.every((failed) => failed.includes(trial)));
}

function choose({ unknown, misfits, options }: Solution, values: Map<Unknown, unknown>): void {
  const option = options.find((each) => each.misfits === misfits);
  values.set(unknown, option?.value);
  for (const part of option?.parts ?? []) choose(part, values);
}

const NOTHING_UNKNOWN: Unknown<null> = { values: [null] };

/** Most records fit perfectly, and a tight limit discards a wrong value after two trials. Null if it takes too long. */
function deepen(problem: Problem, search: Search): Solution | null {
  for (let limit = problem.unknown === NOTHING_UNKNOWN ? Infinity : 1; ;) {
    const solution = solve(problem, limit, search);
    if (search.effort <= 0) return null;
    if (solution && solution.misfits < limit) return solution;
    limit = solution ? solution.misfits + 1 : 2 * limit + 1;
  }
}

const givenUp = (trials: readonly Trial[]): Fit => ({
  misfits: trials.length,
  exhausted: true,
  best: <T>({ values }: Unknown<T>) => values[0] as T,
  resultOf: () => 'undetermined',
  allowed: ({ values }) => values,
});

export function fit(trials: readonly Trial[]): Fit {
  const values = new Map<Unknown, unknown>();
  const valueOf: Lookup = <T>(unknown: Unknown<T>) => {
    const value = values.get(unknown);
    return (value === undefined ? unknown.values[0] : value) as T;
  };
  const settled = new Set<Unknown>();
  for (const { needs } of trials) for (const need of needs) if (need.values.length === 1) settled.add(need);
  const closed = trials.filter(({ needs }) => needs.every((need) => settled.has(need)));
  const problems = [{ unknown: NOTHING_UNKNOWN, trials: closed, parts: [] }, ...plan(trials, settled)];

  const contested = new Set<Trial>();
  const failed = new Set<Trial>();
  const allowed = new Map<Unknown, Set<unknown>>();
  const search = { values, valueOf, effort: EFFORT + EFFORT_PER_TRIAL * trials.length };
  let misfits = 0;
  for (const problem of problems) {
    const solution = deepen(problem, search);
    if (!solution) return givenUp(trials);
    misfits += solution.misfits;
    choose(solution, values);
    visit(solution, 1, (_, option) => option.failed.forEach((trial) => contested.add(trial)));
    visit(solution, 0, (unknown, { value }) => allowed.set(unknown, (allowed.get(unknown) ?? new Set()).add(value)));
    for (const trial of alwaysFailed(solution)) failed.add(trial);
  }
  return {
    misfits,
    exhausted: false,
    best: valueOf,
    resultOf: (trial) => (failed.has(trial) ? 'diverged' : contested.has(trial) ? 'undetermined' : 'reproduced'),
    allowed: (unknown) => unknown.values.filter((value) => allowed.get(unknown)?.has(value) ?? true),
  };
}
