// Brings the derived tables up to date with the stored records.
import type { DuckDBConnection } from '@duckdb/node-api';
import type { History } from './domain/history.js';
import { Excerpt } from './excerpt.js';
import { createJudge, type Judge } from './judge.js';
import type { ReadOptions } from './read.js';
import { addDerived, dropDerived, markCurrent, resetDerived } from './store/derived.js';
import { insert } from './store/insert.js';
import type { Added } from './store/load.js';
import { storedClusters, storedEnds, storedSources, storedSubjects } from './store/recall.js';
import type { Judgement } from './store/relations.js';
import { type Cluster, inCluster } from './store/schema.js';
import { keptSegments, LINKS, storedReplays } from './store/segments.js';
import { SPANS } from './store/spans.js';
import { type Touched, touchedBy } from './touched.js';

/** The sources that a load added, and its observations. */
export interface Loaded {
  added: readonly Added[];
  decoded: History;
}

type Options = Pick<ReadOptions, 'onProgress'>;

export const NOTHING_LOADED: Loaded = {
  added: [],
  decoded: { subjects: () => [], about: () => [], typesAbout: () => [] },
};

/** Begins again, with every source taken as new. */
export async function deriveAll(
  connection: DuckDBConnection,
  { added, decoded }: Loaded,
  options: Options,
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

/** Replays each workload that the new sources touch, from its last carry before their earliest record. */
export async function deriveNew(
  connection: DuckDBConnection,
  cluster: Cluster,
  { added, decoded }: Loaded,
  options: Options,
): Promise<void> {
  const sources = await storedSources(connection, cluster);
  const fresh = added.map(({ source }) => source);
  const inHand = new Set(added.filter(({ whole }) => whole).map(({ source }) => source));
  const excerpt = new Excerpt(connection, cluster, sources, decoded, inHand);
  try {
    const survey = await excerpt.open(fresh);
    const replays = await storedReplays(connection, cluster);
    const touched = await touchedBy(survey, await storedSubjects(connection, fresh), replays, excerpt);
    const links = touched.flatMap(({ workload, related }) =>
      [...related]
        .filter((subject) => !replays.get(workload)?.related.has(subject))
        .map((subject) => ({ workload, subject })),
    );
    await insert(connection, inCluster(cluster, SPANS), survey.spans);
    await insert(connection, inCluster(cluster, LINKS), links);

    const ends = await storedEnds(connection, cluster);
    const judge = createJudge(excerpt, sources, { cluster, ends, keepFrames: true });
    await dropDerived(connection, cluster, touched);
    await addDerived(connection, cluster, judgements(judge, touched));
  } finally {
    excerpt.close();
  }

  async function* judgements(judge: Judge, touched: readonly Touched[]): AsyncGenerator<Judgement & { kept: number }> {
    for (const [done, { workload: id, kept, related }] of touched.entries()) {
      options.onProgress?.({ stage: 'replaying', done, total: touched.length });
      const before = await keptSegments(connection, cluster, id, kept);
      const segments = before.segments.concat(judge.segments(id, before.carry, related));
      const workload = judge.workload(id, segments);
      yield { workload, segments, findings: workload.findings, kept };
    }
    yield { workload: null, segments: [], findings: judge.general(), kept: 0 };
  }
}
