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
  const role = groups.find(({ id }) => id === hash)?.role ?? 'old';
  const promoted = isFullyPromoted(status);
  const updating = strategy === 'blue-green' ? 'preview' : 'canary';
  const names = { new: promoted ? 'stable' : updating, stable: 'stable', old: 'old' };
  const relied = groups.find((group) => group.id !== hash && group.role !== 'old');
  const starting = relied && relied.available !== null && relied.available < (relied.size ?? 0);
  const beside = starting ? ` with ${plural(relied.available ?? 0, `${names[relied.role]} pod`)} ready` : '';
  const tags = [
    `${strategy}`,
    `${names[role]}-cut`,
    starting && `${names[relied.role]}-not-ready`,
    status.abort && 'aborted',
    promoted && 'promoted',
    rescaling && 'rescaling',
    to > 0 ? 'partial-cut' : 'emptied',
  ];
  return {
    pods,
    cause: 'controller',
    how: 'scaled-down',
    text: `${names[role]} ${from ?? '?'}→${to}${beside}: leaves ${left}`,
    actor: null,
    ref,
    at,
    tags: tags.filter((marker) => typeof marker === 'string'),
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
