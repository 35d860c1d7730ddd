import { isLogLine, writtenAt } from '../../parsers/decode.js';
import { recordText } from '../../parsers/input/record-text.js';
import { type Batch, type ReadOptions, readInputs } from '../../parsers/read.js';
import { sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { later } from '../core/time.js';
import { ObservationBuffer } from '../engine/buffer.js';
import { isListed } from '../kubernetes/facts.js';
import { mustExist, writing } from '../store/database.js';
import { isCurrent } from '../store/derived.js';
import { deriveAll, deriveNew } from '../store/incremental/derive.js';
import { type Part, load, nextSource } from '../store/load.js';
import type { RecordEntry } from '../store/schema.js';
import { clusterOption } from './common/gather.js';

export interface IngestOptions extends ReadOptions {
  /** The database's file, which is made if there is none. */
  db: string;
  /** Keeps these records apart from those of other clusters. */
  cluster?: string;
  /** Replays the whole history, and not only what the new records touch. It needs no inputs. */
  replay?: boolean;
}

/** Stores the records that the database lacks, and replays what they touch. It happens wholly or not at all. */
export async function ingest(inputs: readonly string[], options: IngestOptions): Promise<{ added: number }> {
  const cluster = clusterOption(options.cluster);
  if (!inputs.length && !options.spec?.length) {
    if (!options.replay) throw new InputError('Nothing to load: name a file or a folder, - for stdin, or --spec FILE.');
    await mustExist(options.db);
  }
  const decoded = new ObservationBuffer();
  try {
    return await writing(options.db, async (connection) => {
      const firstId = await nextSource(connection);
      const added = await load(connection, cluster, partsIn(readInputs(inputs, options), firstId, decoded));
      if (options.replay || !(await isCurrent(connection))) await deriveAll(connection, { added, decoded }, options);
      else if (added.length) await deriveNew(connection, cluster, { added, decoded }, options);
      return { added: sum(added, ({ records }) => records) };
    });
  } finally {
    decoded.close();
  }
}

/** Numbers the sources as the database will, and keeps their observations to spare decoding them again. */
async function* partsIn(
  batches: AsyncIterable<Batch>,
  firstId: number,
  decoded: ObservationBuffer,
): AsyncGenerator<Part> {
  let subjects = new Set<string>();
  for await (const { source, items, last } of batches) {
    const id = firstId + source.id;
    for (const { observations } of items) {
      for (const observation of observations) {
        observation.source = id;
        decoded.add(observation);
        if (observation.fact.type !== 'manifest') subjects.add(observation.subject);
      }
    }
    yield { source: { ...source, id }, entries: items.map(entryOf), subjects, last };
    if (last) subjects = new Set();
  }
}

function entryOf({ record, observations }: Batch['items'][number]): RecordEntry {
  const [first] = observations;
  const logLine = isLogLine(record);
  const time = first?.at ?? (logLine ? writtenAt(record) : null) ?? record.time;
  const latest = observations.some(isListed) ? null : observations.reduce((sofar, { at }) => later(sofar, at), time);
  return { record, text: recordText(record), subject: first?.subject ?? null, time, logLine, latest };
}
