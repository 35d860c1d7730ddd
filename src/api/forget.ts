import type { ReadOptions } from '../../parsers/read.js';
import { mustExist, writing } from '../store/database.js';
import { NOTHING_LOADED, deriveAll } from '../store/incremental/derive.js';
import { prune } from '../store/prune.js';
import { clusterOption } from './common/gather.js';
import { timeOption } from './common/scope.js';

export interface ForgetOptions extends Pick<ReadOptions, 'onProgress'> {
  db: string;
  /** RFC 3339, or a date; UTC unless a zone is given. */
  before: string;
  /** Only in this cluster; otherwise in all. */
  cluster?: string;
}

/** Drops old records, and replays the rest as if it were all that had been loaded. It happens wholly or not at all. */
export async function forget(options: ForgetOptions): Promise<{ forgotten: number }> {
  const before = timeOption(options.before);
  const cluster = clusterOption(options.cluster);
  await mustExist(options.db);
  return writing(options.db, async (connection) => {
    const forgotten = await prune(connection, before, cluster);
    await deriveAll(connection, NOTHING_LOADED, options);
    return { forgotten };
  });
}
