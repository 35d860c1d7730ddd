import { InputError } from './domain/errors.js';
import type { History } from './domain/history.js';
import type { Source } from './domain/record.js';
import { type ReadOptions, readInputs } from './read.js';
import { ObservationBuffer } from './store/buffer.js';

export interface GatherOptions extends ReadOptions {
  /** A database that `ingest` wrote, whose records are read beside the inputs. */
  db?: string;
}

/** The first phase: sorts every observation by subject, and lends the result to `use`. */
export async function gather<T>(
  inputs: readonly string[],
  options: GatherOptions,
  use: (history: History, sources: Source[]) => T | Promise<T>,
): Promise<T> {
  if (!inputs.length && options.db === undefined)
    throw new InputError('Nothing to read: name a file or a folder, - for stdin, or --db FILE.');
  const buffer = new ObservationBuffer();
  try {
    const sources: Source[] = [];
    for await (const { source, items, last } of readInputs(inputs, options)) {
      for (const { observations } of items) for (const observation of observations) buffer.add(observation);
      if (last) sources.push(source);
    }
    if (options.db !== undefined) {
      const { gatherStored } = await import('./stored.js');
      sources.push(...(await gatherStored(options.db, buffer, (sources.at(-1)?.id ?? -1) + 1)));
    }
    return await use(buffer, sources);
  } finally {
    buffer.close();
  }
}
