import type { Capacity, Progress, Wait } from '../../domain/frame.js';
import { plural } from '../../domain/words.js';
import type { App } from '../../models/apps/rules.js';
import type { Turn } from '../kubernetes/course.js';
import { troubleOf } from './frames.js';

/** What an unfinished update waits for: a person, or its new pods. */
export function lawfulWait({ fleet }: Turn<App>, progress: Progress | null, { groups }: Capacity): Wait | null {
  if (!progress || progress.settled) return null;
  if (progress.outcome === 'paused') return { kind: 'person', key: 'paused', text: 'someone to resume it' };
  const short = groups.find(({ role, size, available }) => role === 'new' && (available ?? 0) < (size ?? 0));
  if (!short) return null;
  const text = `revision ${short.id}, which has ${short.available ?? 0} of ${plural(short.size ?? 0, 'pod')} available${troubleOf(fleet.podsOf(short.id))}`;
  return { kind: 'pods', key: 'pods', text };
}
