import { type OnItem, type ReadOptions, readInputs } from '../../../parsers/read.js';
import { InputError } from '../../core/errors.js';
import type { History } from '../../core/history.js';
import type { Source } from '../../core/record.js';
import type { Instant } from '../../core/time.js';
import { ObservationBuffer } from '../../engine/buffer.js';

export interface GatherOptions extends ReadOptions {
  /** A database that `ingest` wrote, whose records are read beside the inputs. */
  db?: string;
  /** The cluster that the inputs are from, and the only one to read from the database. */
  cluster?: string;
}

/** The clusters to judge, each by itself. Undefined is the one with no name. */
export async function clustersIn(
  inputs: readonly string[],
  { db, cluster }: GatherOptions,
): Promise<(string | undefined)[]> {
  clusterOption(cluster);
  if (db === undefined) return [cluster];
  const stored = await (await import('../../store/decode.js')).clustersStored(db);
  if (cluster === undefined)
    return [...new Set([...(inputs.length ? [null] : []), ...stored])].map((name) => name ?? undefined);
  if (inputs.length || stored.includes(cluster)) return [cluster];
  const names = stored.filter((name) => name !== null);
  throw new InputError(
    `${db} has no cluster "${cluster}". ${names.length ? `It has: ${names.join(', ')}.` : 'Leave --cluster out.'}`,
  );
}

/** An empty name is most often a variable that was not set, and would file the records in the wrong place. */
export function clusterOption(name: string | undefined): string | null {
  if (name !== undefined && !/^\P{Cc}+$/u.test(name))
    throw new InputError('--cluster needs a name on one line, such as prod-eu.');
  return name ?? null;
}

/** The first phase: sorts one cluster's observations by subject, and lends the result to `use`. */
export async function gather<T>(
  inputs: readonly string[],
  options: GatherOptions & { onItem?: OnItem },
  use: (history: History, sources: Source[], ends?: ReadonlyMap<string, Instant>) => T | Promise<T>,
): Promise<T> {
  if (!inputs.length && options.db === undefined)
    throw new InputError('Nothing to read: name a file or a folder, - for stdin, or --db FILE.');
  const buffer = new ObservationBuffer();
  try {
    const sources: Source[] = [];
    for await (const { source, items, last } of readInputs(inputs, options)) {
      items.forEach(({ observations }) => observations.forEach((observation) => buffer.add(observation)));
      if (options.onItem) items.forEach(options.onItem);
      if (last) sources.push(source);
    }
    if (options.db === undefined) return await use(buffer, sources);
    const { gatherStored } = await import('../../store/decode.js');
    const stored = await gatherStored(
      options.db,
      options.cluster ?? null,
      buffer,
      (sources.at(-1)?.id ?? -1) + 1,
      options.onItem,
    );
    return await use(buffer, sources.concat(stored.sources), stored.ends);
  } finally {
    buffer.close();
  }
}
