// Brings the derived tables up to date with the stored records.
import type { DuckDBConnection } from '@duckdb/node-api';
import type { ReadOptions } from '../../../parsers/read.js';
import type { History } from '../../core/history.js';
import { type Engine, createEngine } from '../../engine/engine.js';
import { joinSegments } from '../../engine/segments.js';
import { type DerivedRows, addDerived, derivedRows, dropDerived, markCurrent, resetDerived } from '../derived.js';
import { insert } from '../insert.js';
import type { Added } from '../load.js';
import { storedClusters, storedEnds, storedSources, storedSubjects } from '../recall.js';
import { type Cluster, inCluster } from '../schema.js';
import { type KeptSegments, LINKS, keptSegments, storedReplays } from '../segments.js';
import { SPANS } from '../spans.js';
import { PartialHistory } from './partial-history.js';
import { type Touched, touchedBy } from './touched.js';

/** The sources that a load added, and its observations. */
export interface Loaded {
  added: readonly Added[];
  decoded: History;
}

type DeriveOptions = Pick<ReadOptions, 'onProgress'>;

export const NOTHING_LOADED: Loaded = {
  added: [],
  decoded: { subjects: () => [], about: () => [], typesAbout: () => [] },
};

/** Begins again, with every source taken as new. */
export async function deriveAll(
  connection: DuckDBConnection,
  { added, decoded }: Loaded,
  options: DeriveOptions,
): Promise<void> {
  await resetDerived(connection);
  const byId = new Map(added.map((each) => [each.source, each]));
  for (const cluster of await storedClusters(connection)) {
    const all = (await storedSources(connection, cluster)).map(
      ({ id, records }) => byId.get(id) ?? { source: id, records, whole: false },
    );
    await deriveNew(connection, cluster, { added: all, decoded }, options);
  }
  await markCurrent(connection);
}

/** Replays each workload that the new sources touch, from its last checkpoint before their earliest record. */
export async function deriveNew(
  connection: DuckDBConnection,
  cluster: Cluster,
  { added, decoded }: Loaded,
  options: DeriveOptions,
): Promise<void> {
  const sources = await storedSources(connection, cluster);
  const fresh = added.map(({ source }) => source);
  const inHand = new Set(added.filter(({ whole }) => whole).map(({ source }) => source));
  const history = new PartialHistory(connection, cluster, sources, decoded, inHand);
  try {
    const loadIndex = await history.open(fresh);
    const replays = await storedReplays(connection, cluster);
    const { touched, parts } = await touchedBy(loadIndex, await storedSubjects(connection, fresh), replays, history);
    const links = touched.flatMap(({ workload, related }) =>
      [...related]
        .filter((subject) => !replays.get(workload)?.related.has(subject))
        .map((subject) => ({ workload, subject })),
    );
    await insert(connection, inCluster(cluster, SPANS), loadIndex.spans);
    await insert(connection, inCluster(cluster, LINKS), links);

    const earlier = new Map<string, KeptSegments>();
    for (const { workload, kept } of touched)
      if (kept) earlier.set(workload, await keptSegments(connection, cluster, workload, kept));
    const ends = await storedEnds(connection, cluster);
    const engine = createEngine(history, sources, { cluster, ends, detailed: true });
    // If every source is new, nothing has been derived yet.
    if (sources.length > fresh.length)
      await dropDerived(connection, cluster, [...touched, ...parts.map((workload) => ({ workload, kept: 0 }))]);
    await addDerived(connection, replayed(engine, touched, earlier));
  } finally {
    history.close();
  }

  function* replayed(
    engine: Engine,
    touched: readonly Touched[],
    earlier: ReadonlyMap<string, KeptSegments>,
  ): Generator<DerivedRows> {
    for (const [done, each] of touched.entries()) {
      options.onProgress?.({ stage: 'replaying', done, total: touched.length });
      yield replayedRows(engine, cluster, each, earlier.get(each.workload));
    }
    yield derivedRows(cluster, { workload: null, segments: [], findings: engine.general() }, 0);
  }
}

/** The frames end with this call, before anything waits for the database. */
function replayedRows(
  engine: Engine,
  cluster: Cluster,
  { workload: id, kept, related }: Touched,
  before: KeptSegments = { segments: [], checkpoint: null },
): DerivedRows {
  const segments = before.segments.concat(engine.segments(id, before.checkpoint, related));
  const workload = joinSegments(id, cluster, segments);
  return derivedRows(cluster, { workload, segments, findings: workload.findings }, kept);
}
