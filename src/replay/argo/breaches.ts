// What a Rollout's own rules forbid, from one scene to the next.
import type { Breach } from '../../domain/frame.js';
import { formatDuration, secondsBetween } from '../../domain/time.js';
import { ILLEGAL_MOVES } from '../../models/argo/transitions.js';
import type { Scene } from './scene.js';

/** Clocks, and times in whole seconds, may be this far out. */
const CLOCK_SECONDS = 2;

const illegal = (key: string, message: string, { ref, basis }: Pick<Scene, 'ref' | 'basis'>): Breach => ({
  rule: 'illegal-transition',
  key,
  message,
  advice: 'Find out what else writes to this Rollout. An audit log names the writer.',
  cause: 'unknown',
  basis,
  ref,
});

function illegalMoves(before: Scene, after: Scene): Breach[] {
  if (before.status === after.status) return [];
  const move = {
    before: before.status,
    after: after.status,
    stepCount: after.stepCount === before.stepCount ? after.stepCount : null,
  };
  return Object.entries(ILLEGAL_MOVES).flatMap(([key, check]) => {
    const message = check(move);
    return message ? illegal(key, message, after) : [];
  });
}

/** With several ReplicaSets waiting, `scaleDownDelayRevisionLimit` may cut the wait short. */
function earlyScaleDowns(before: Scene, after: Scene): Breach[] {
  const [waiting, ...others] = after.decisions.length
    ? before.replicaSets.filter(({ scaleDownAt, size }) => scaleDownAt !== null && size > 0)
    : [];
  const cut = after.decisions.find(
    ({ seen, result }) => seen.target === waiting?.hash && seen.to === 0 && result === 'diverged',
  );
  const early = secondsBetween(after.at, waiting?.scaleDownAt ?? null);
  if (!cut || others.length || early <= CLOCK_SECONDS || early > 1e8) return [];
  const message = `ReplicaSet ${cut.seen.target} was scaled down ${formatDuration(early)} before its deadline.`;
  return [illegal('scaled-down-early', message, { ref: cut.ref, basis: after.basis })];
}

/** A stale cache can rewrite `abortedAt` once, so it takes a second time to make a fault. */
function followAbortedAt(): (before: Scene, after: Scene) => Breach[] {
  let first: Breach | null = null;
  let times = 0;
  return ({ status: was }, { status, ref, basis }) => {
    if (!status.abortedAt) times = 0;
    if (!was.abortedAt || !status.abortedAt || was.abortedAt === status.abortedAt) return [];
    const breach: Breach = {
      rule: 'inconsistent-status',
      key: 'aborted-at-moves',
      message: 'abortedAt was rewritten.',
      repeated: 'abortedAt was rewritten {times} times.',
      shows: `abortedAt becomes ${status.abortedAt}`,
      cause: 'controller',
      basis,
      ref,
      signs: ['aborted-at-moves'],
    };
    if (++times === 1) first = breach;
    return times === 1 ? [] : times === 2 && first ? [first, breach] : [breach];
  };
}

export function followBreaches(): (before: Scene, after: Scene) => Breach[] {
  const checks = [illegalMoves, earlyScaleDowns, followAbortedAt()];
  return (before, after) => checks.flatMap((check) => check(before, after));
}
