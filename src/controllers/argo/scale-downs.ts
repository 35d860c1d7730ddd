// A scale-down that takes available pods, in words, and with the tags by which a known fault is recognised.
import type { Group, Loss } from '../../core/frame.js';
import type { SourceRef } from '../../core/record.js';
import type { Instant } from '../../core/time.js';
import { plural } from '../../core/words.js';
import type { RolloutStrategy } from './model/spec.js';
import type { RolloutStatus } from './rollout.js';
import { isFullyPromoted } from './status.js';

export function roleOf(hash: string, template: string | null, stable: string | null | undefined): Group['role'] {
  if (hash === template) return 'new';
  return hash === stable ? 'stable' : 'old';
}

export interface ScaleDown {
  hash: string;
  from: number | null;
  to: number;
  ref: SourceRef;
  at: Instant | null;
  /** The available pods that it takes, and those that it leaves in all. */
  pods: number;
  left: number;
  /** As they were before it. */
  groups: readonly Group[];
  status: RolloutStatus;
  strategy: RolloutStrategy | null;
  rescaling: boolean;
}

type Cut = Pick<ScaleDown, 'hash' | 'to' | 'groups' | 'strategy'> & { aborted: boolean; promoted: boolean };

/** What the ReplicaSet that is cut is called, and the one that is relied on meanwhile, if that is still starting. */
function partiesTo({ hash, groups, strategy, promoted }: Cut): {
  cut: string;
  starting: { name: string; available: number } | null;
} {
  const updating = strategy === 'blue-green' ? 'preview' : 'canary';
  const names = { new: promoted ? 'stable' : updating, stable: 'stable', old: 'old' };
  const relied = groups.find((group) => group.id !== hash && group.role !== 'old');
  const { size = null, available = null } = relied ?? {};
  return {
    cut: names[groups.find(({ id }) => id === hash)?.role ?? 'old'],
    starting: relied && available !== null && available < (size ?? 0) ? { name: names[relied.role], available } : null,
  };
}

export function tagsOfCut(made: Cut): string[] {
  const { cut, starting } = partiesTo(made);
  const tags = [
    `${made.strategy}`,
    `${cut}-cut`,
    starting && `${starting.name}-not-ready`,
    made.aborted && 'aborted',
    made.promoted && 'promoted',
    made.to > 0 ? 'partial-cut' : 'emptied',
  ];
  return tags.filter((tag) => typeof tag === 'string');
}

export function scaleDownLoss({
  hash,
  from,
  to,
  ref,
  at,
  pods,
  left,
  groups,
  status,
  strategy,
  rescaling,
}: ScaleDown): Loss {
  const made = { hash, to, groups, strategy, aborted: status.abort === true, promoted: isFullyPromoted(status) };
  const { cut, starting } = partiesTo(made);
  const beside = starting ? ` with ${plural(starting.available, `${starting.name} pod`)} ready` : '';
  return {
    pods,
    cause: 'controller',
    how: 'scaled-down',
    text: `${cut} ${from ?? '?'}→${to}${beside}: leaves ${left}`,
    actor: null,
    ref,
    at,
    tags: rescaling ? [...tagsOfCut(made), 'rescaling'] : tagsOfCut(made),
  };
}

export const restartLoss = (text: string, pods: number, ref: SourceRef, at: Instant | null): Loss => ({
  pods,
  cause: 'controller',
  how: 'restarted',
  text,
  actor: null,
  ref,
  at,
  tags: ['restart'],
});
