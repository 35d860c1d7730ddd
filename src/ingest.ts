import type { DuckDBConnection } from '@duckdb/node-api';
import { recordText } from '../parsers/input/record-text.js';
import { shapeOf } from '../parsers/input/shape.js';
import { InputError } from './domain/errors.js';
import type { History } from './domain/history.js';
import type { InputRecord, Source } from './domain/record.js';
import { type Instant, parseTime } from './domain/time.js';
import { createJudge, workloadsIn } from './judge.js';
import { type Batch, type ReadOptions, readInputs } from './read.js';
import { ObservationBuffer } from './store/buffer.js';
import { writing } from './store/database.js';
import { replaceDerived } from './store/derived.js';
import { load, type Part } from './store/load.js';
import type { Judgement } from './store/relations.js';
import type { Entry } from './store/schema.js';
import { gatherFrom } from './stored.js';

export interface IngestOptions extends ReadOptions {
  /** The database's file, which is made if there is none. */
  db: string;
}

/** Stores the records that the database lacks, and replays. It happens wholly or not at all. */
export async function ingest(inputs: readonly string[], options: IngestOptions): Promise<{ added: number }> {
  if (!inputs.length && !options.spec?.length) {
    throw new InputError('Nothing to load: name a file or a folder, - for stdin, or --spec FILE.');
  }
  return writing(options.db, async (connection) => {
    const added = await load(connection, partsIn(readInputs(inputs, options)));
    if (added.sources) await derive(connection, options);
    return { added: added.records };
  });
}

async function* partsIn(batches: AsyncIterable<Batch>): AsyncGenerator<Part> {
  for await (const { source, items, last } of batches) yield { source, entries: items.map(entryOf), last };
}

function entryOf({ record, observations: [first] }: Batch['items'][number]): Entry {
  const logLine = typeof record.content === 'string' || shapeOf(record.content) === 'log-entry';
  const time = first?.at ?? (logLine ? writtenAt(record) : null) ?? record.time;
  return { record, text: recordText(record), subject: first?.subject ?? null, time, logLine };
}

/** A log line's own time, which is the same whoever collected it, and is there even if the line holds no fact. */
const writtenAt = ({ content }: InputRecord): Instant | null =>
  parseTime(typeof content === 'string' ? /^(?:time="?|[A-Z]{4}\[)([^" \]]+)/.exec(content)?.[1] : content.time);

async function derive(connection: DuckDBConnection, options: ReadOptions): Promise<void> {
  const buffer = new ObservationBuffer();
  try {
    const sources = await gatherFrom(connection, buffer, 1);
    await replaceDerived(connection, judgementsOf(buffer, sources, options));
  } finally {
    buffer.close();
  }
}

function* judgementsOf(history: History, sources: readonly Source[], options: ReadOptions): Generator<Judgement> {
  const judge = createJudge(history, sources, { keepFrames: true });
  const ids = workloadsIn(history);
  for (const [done, id] of ids.entries()) {
    options.onProgress?.({ stage: 'replaying', done, total: ids.length });
    const segments = judge.segments(id, null);
    const workload = judge.workload(id, segments);
    yield { workload, segments, findings: workload.findings };
  }
  yield { workload: null, segments: [], findings: judge.general() };
}
