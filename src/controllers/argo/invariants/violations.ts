// What a Rollout's own rules forbid, from one snapshot to the next.
import { flatten } from '../../../core/collections.js';
import type { Violation } from '../../../core/frame.js';
import { formatVersion } from '../../../core/release.js';
import { END_OF_TIME, formatDuration, secondsBetween } from '../../../core/time.js';
import { listed } from '../../../core/words.js';
import { NEWEST_KNOWN } from '../model/releases.js';
import type { RolloutSnapshot } from '../snapshot.js';
import { CONTRADICTIONS } from './contradictions.js';
import { ILLEGAL_MOVES } from './transitions.js';

/** Clocks, and times in whole seconds, may be this far out. */
const CLOCK_SECONDS = 2;

const illegal = (key: string, message: string, { ref, basis }: Pick<RolloutSnapshot, 'ref' | 'basis'>): Violation => ({
  rule: 'illegal-transition',
  key,
  message,
  advice: 'Find out what else writes to this Rollout. An audit log names the writer.',
  cause: 'unknown',
  basis,
  ref,
});

interface Check<T> {
  key: string;
  check: (subject: T) => string | false;
}

const listOf = <T>(checks: Record<string, Check<T>['check']>): Check<T>[] =>
  Object.entries(checks).map(([key, check]) => ({ key, check }));

const MOVE_CHECKS = listOf(ILLEGAL_MOVES);
const STATUS_CHECKS = listOf(CONTRADICTIONS);

function failures<T>(checks: readonly Check<T>[], subject: T): [key: string, message: string][] {
  const failed: [string, string][] = [];
  for (const { key, check } of checks) {
    const message = check(subject);
    if (message) failed.push([key, message]);
  }
  return failed;
}

function illegalMoves(before: RolloutSnapshot, after: RolloutSnapshot): Violation[] {
  if (before.status === after.status) return [];
  const move = {
    before: before.status,
    after: after.status,
    stepCount: after.stepCount === before.stepCount ? after.stepCount : null,
  };
  return failures(MOVE_CHECKS, move).map(([key, message]) => illegal(key, message, after));
}

function contradictions(before: RolloutSnapshot, after: RolloutSnapshot): Violation[] {
  if (before.status === after.status) return [];
  const wasFull = (before.status.availableReplicas ?? before.capacity.available ?? -1) >= before.settings.replicas.min;
  const inDelay = after.replicaSets.some(({ size, scaleDownAt }) => size > 0 && scaleDownAt !== null);
  const change = { before: before.status, after: after.status, paused: after.paused, wasFull, inDelay };
  const { basis, ref } = after;
  return failures(STATUS_CHECKS, change).map(([key, message]) => ({
    rule: 'inconsistent-status',
    key,
    message,
    cause: 'controller',
    basis,
    ref,
    tags: [key],
  }));
}

/** With several ReplicaSets waiting, `scaleDownDelayRevisionLimit` may cut the wait short. */
function earlyScaleDowns(before: RolloutSnapshot, after: RolloutSnapshot): Violation[] {
  if (after.decisions.every(({ result }) => result !== 'diverged')) return [];
  const [waiting, ...others] = before.replicaSets.filter(({ scaleDownAt, size }) => scaleDownAt !== null && size > 0);
  const cut = after.decisions.find(
    ({ seen, result }) => seen.target === waiting?.hash && seen.to === 0 && result === 'diverged',
  );
  const early = secondsBetween(after.at, waiting?.scaleDownAt ?? null);
  // The sync that gives a newer ReplicaSet its deadline may be the one that reaches the limit.
  const isDisplaced = after.replicaSets.some(
    ({ hash, size, scaleDownAt }) => hash !== waiting?.hash && size > 0 && scaleDownAt !== null,
  );
  if (!cut || isDisplaced || others.length || early <= CLOCK_SECONDS || waiting?.scaleDownAt === END_OF_TIME) return [];
  const message = `ReplicaSet ${cut.seen.target} was scaled down ${formatDuration(early)} before its deadline.`;
  return [illegal('scaled-down-early', message, { ref: cut.ref, basis: after.basis })];
}

export interface InvariantState {
  /** How often `abortedAt` was rewritten in this abort, and the first time. */
  rewrites: number;
  firstRewrite: Violation | null;
  /** How the runs of the current template ended. */
  endings: Map<string, string>;
  notedNewerRelease: boolean;
}

export const initInvariants = (): InvariantState => ({
  rewrites: 0,
  firstRewrite: null,
  endings: new Map(),
  notedNewerRelease: false,
});

/** A stale cache can rewrite `abortedAt` once, so it takes a second time to make a fault. */
function rewrittenAbortTime(
  state: InvariantState,
  { status: was }: RolloutSnapshot,
  { status, ref, basis, at }: RolloutSnapshot,
): Violation[] {
  if (!status.abortedAt) state.rewrites = 0;
  if (!was.abortedAt || !status.abortedAt || was.abortedAt === status.abortedAt) return [];
  const violation: Violation = {
    rule: 'inconsistent-status',
    key: 'aborted-at-moves',
    message: 'abortedAt was rewritten.',
    repeated: 'abortedAt was rewritten {times} times.',
    shows: `abortedAt becomes ${status.abortedAt}`,
    cause: 'controller',
    basis,
    ref,
    tags: ['aborted-at-moves'],
  };
  state.rewrites++;
  if (state.rewrites === 1) {
    state.firstRewrite = { ...violation, at };
    return [];
  }
  return state.rewrites === 2 && state.firstRewrite ? [state.firstRewrite, violation] : [violation];
}

/** An analysis that has ended never ends again in another way. */
function changedResults(
  { endings }: InvariantState,
  before: RolloutSnapshot,
  { events, basis, template }: RolloutSnapshot,
): Violation[] {
  if (endings.size && before.template !== template) endings.clear();
  if (!events.length) return [];
  return events.flatMap((event) => {
    if (event.type !== 'analysis' || event.level !== 'run') return [];
    const { run, phase, ref } = event;
    const was = endings.get(run) ?? phase;
    endings.set(run, phase);
    const message = `Analysis ${run} had ended ${was}, and became ${phase}.`;
    return was === phase ? [] : illegal('analysis-changes-its-result', message, { ref, basis });
  });
}

function newerRelease(state: InvariantState, { versions, ref, basis }: RolloutSnapshot): Violation[] {
  if (state.notedNewerRelease || versions.min <= NEWEST_KNOWN) return [];
  state.notedNewerRelease = true;
  const message = `Argo Rollouts ${formatVersion(versions.min)} is newer than any release that the model knows, and is replayed as the newest.`;
  const advice = 'A divergence may be a change in the controller. Update rollout-replay.';
  return [
    { rule: 'record-gap', key: 'newer-release', message, advice, cause: 'unknown', basis, ref, severity: 'note' },
  ];
}

export function checkInvariants(state: InvariantState, before: RolloutSnapshot, after: RolloutSnapshot): Violation[] {
  return flatten([
    illegalMoves(before, after),
    contradictions(before, after),
    earlyScaleDowns(before, after),
    rewrittenAbortTime(state, before, after),
    changedResults(state, before, after),
    newerRelease(state, after),
  ]);
}

export const unknownFieldsNote = (fields: readonly string[], { ref, basis }: RolloutSnapshot): Violation => ({
  rule: 'record-gap',
  key: 'unknown-fields',
  message: `The model does not know ${listed(fields)}, so a decision that it cannot explain is not held against the controller.`,
  shows: 'the spec',
  advice: 'If that is a setting of a newer release, update rollout-replay. Otherwise check its spelling.',
  cause: 'unknown',
  basis,
  ref,
  severity: 'note',
});
