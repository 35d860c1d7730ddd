import { join } from 'node:path';
import type { ReadOptions } from '../../../parsers/read.js';
import { shellWord } from '../../core/words.js';
import { copyDatabase } from '../../store/database.js';
import { inScratchFolder } from '../../store/folder.js';

/** For a database whose tables another version derived. A reader may not change it, so it replays a copy. */
export function withReplayedCopy<T>(
  db: string,
  { onNotice, onProgress }: Pick<ReadOptions, 'onNotice' | 'onProgress'>,
  work: (copy: string) => Promise<T>,
): Promise<T> {
  onNotice?.(
    `Another version wrote ${db}, so a copy is replayed. To do that once: rollout-replay ingest --replay --db ${shellWord(db)}`,
  );
  return inScratchFolder(async (folder) => {
    const copy = join(folder, 'history.duckdb');
    await copyDatabase(db, copy);
    const { ingest } = await import('../ingest.js');
    await ingest([], { db: copy, replay: true, onProgress });
    return work(copy);
  });
}
