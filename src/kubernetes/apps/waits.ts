import type { Capacity, UpdateProgress, Wait } from '../../core/frame.js';
import { plural } from '../../core/words.js';
import type { WriteStep } from '../apply-writes.js';
import { troubleOf } from './frames.js';
import type { App } from './server-rules.js';

/** What an unfinished update waits for: a person, or its new pods. */
export function expectedWait(
  { tracker }: WriteStep<App>,
  progress: UpdateProgress | null,
  { groups }: Capacity,
): Wait | null {
  if (!progress || progress.settled) return null;
  if (progress.outcome === 'paused') return { kind: 'person', key: 'paused', text: 'someone to resume it' };
  const short = groups.find(({ role, size, available }) => role === 'new' && (available ?? 0) < (size ?? 0));
  if (!short) return null;
  const text = `revision ${short.id}, which has ${short.available ?? 0} of ${plural(short.size ?? 0, 'pod')} available${troubleOf(tracker.podsOf(short.id))}`;
  return { kind: 'pods', key: 'pods', text };
}
