// Inference holds all that it looks at, and a Rollout that loops never comes to rest, so a long log is taken in parts.
import type { SyncLine } from './syncs.js';

/** In syncs. */
const LENGTHS = { most: 20_000, quiet: 100 };

const movesUpdate = ({ fact: { type } }: SyncLine): boolean =>
  type === 'resized' || type === 'step-done' || type === 'template' || type === 'revision';

/**
 * The lines in windows of whole syncs. After the first, a window also ends once so many syncs in a row have not moved
 * the update: there is nothing to learn from more of them, and short windows spare the garbage collector.
 */
export function* windowsOf(lines: readonly SyncLine[], { most, quiet } = LENGTHS): Generator<readonly SyncLine[]> {
  let from = 0;
  let syncs = 0;
  let unmoved = 0;
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i] as SyncLine;
    if (movesUpdate(line)) unmoved = -1;
    if (line.fact.type !== 'sync-start') continue;
    if (syncs++ > 0) unmoved++;
    if (syncs <= most && (from === 0 || unmoved < quiet)) continue;
    yield lines.slice(from, i);
    from = i;
    syncs = 1;
    unmoved = 0;
  }
  yield from ? lines.slice(from) : lines;
}
