import type { Capacity, UpdateProgress, Wait } from '../../core/frame.js';

/** What an unfinished update waits for: a person, or its new pods. */
export function expectedWait(progress: UpdateProgress | null, { groups }: Capacity): Wait | null {
  if (!progress || progress.settled) return null;
  if (progress.outcome === 'paused') return { kind: 'person', key: 'paused', text: 'someone to let it go on' };
  const short = groups.find(({ role, size, available }) => role === 'new' && (available ?? 0) < (size ?? 0));
  if (!short) return null;
  const text = `its new pods, with ${short.available ?? 0} of ${short.size} ready`;
  return { kind: 'pods', key: 'pods', text };
}
