// One stretch of one workload's stored history, replayed from the checkpoint before it.
import type { DuckDBConnection } from '@duckdb/node-api';
import { recordText } from '../../parsers/input/record-text.js';
import { controllerOf } from '../controllers/registry.js';
import type { Frame } from '../core/frame.js';
import { type SourceRef, refOf } from '../core/record.js';
import type { Workload } from '../core/report.js';
import { END_OF_TIME, type Instant, SECOND } from '../core/time.js';
import { ObservationBuffer } from '../engine/buffer.js';
import { createEngine } from '../engine/engine.js';
import { joinSegments } from '../engine/segments.js';
import { manifestSubjects } from '../engine/subjects.js';
import { decodeStored } from './decode.js';
import { storedEnds, storedRecords, storedSources } from './recall.js';
import { type Cluster, ofCluster } from './schema.js';
import { keptSegments } from './segments.js';
import { quoted } from './table.js';

export interface Excerpt {
  /** As stored, over its whole history. */
  workload: Workload;
  frames: Frame[];
  /** The frames end before the stretch does. */
  cut: boolean;
  lines: (SourceRef & { text: string })[];
  pathOf: (source: number) => string;
}

export interface Stretch {
  since: Instant | null;
  until: Instant | null;
}

/** An Event replaces its earlier counts for as long as it lives, so records this near can change the replay. */
const MARGIN = 3600n * SECOND;

/** A finding may stay open for a year, and its beginning tells the most. */
const MOST_SEGMENTS = 4;

/** Gives a reader for one cluster, whose tables this very engine must have derived. */
export async function excerptsOf(
  connection: DuckDBConnection,
  cluster: Cluster,
): Promise<(workload: string, stretch: Stretch) => Promise<Excerpt>> {
  const sources = await storedSources(connection, cluster);
  const ends = await storedEnds(connection, cluster);
  const paths = new Map(sources.map(({ id, path }) => [id, path]));
  const pathOf = (source: number): string => paths.get(source) ?? '';

  return async (id, { since, until }) => {
    const cuts = await cutsOf(connection, cluster, id);
    const segmentAt = (time: Instant): number => cuts.filter((cut) => cut <= time).length;
    const first = segmentAt(since ?? 0n);
    const wanted = segmentAt(until ?? END_OF_TIME);
    const last = Math.min(wanted, first + MOST_SEGMENTS - 1);
    const from = (cuts[first - 1] ?? MARGIN) - MARGIN;
    const { subjects, condition } = await recordsFor(
      connection,
      cluster,
      id,
      from,
      (cuts[last] ?? END_OF_TIME) + MARGIN,
    );

    const history = new ObservationBuffer();
    const lines: Excerpt['lines'] = [];
    try {
      await decodeStored(
        storedRecords(connection, condition),
        sources,
        (observation) => history.add(observation),
        ({ record }) => lines.push({ text: recordText(record), ...refOf(record) }),
      );
      const { checkpoint } = await keptSegments(connection, cluster, id, first);
      const replayed = createEngine(history, sources, { cluster, ends, detailed: true }).segments(
        id,
        checkpoint,
        subjects,
      );
      const { segments } = await keptSegments(connection, cluster, id, cuts.length + 1);
      const frames = replayed.slice(0, last - first + 1).flatMap((segment) => segment.frames);
      return { workload: joinSegments(id, cluster, segments), frames, cut: last < wanted, lines, pathOf };
    } finally {
      history.close();
    }
  };
}

/** The times at which its segments end. The last has none. */
async function cutsOf(connection: DuckDBConnection, cluster: Cluster, workload: string): Promise<Instant[]> {
  const result = await connection.runAndReadAll(
    `SELECT epoch_ns(cut_at) FROM _store.segments
     WHERE ${ofCluster(cluster)} AND workload = $1 AND cut_at IS NOT NULL ORDER BY segment`,
    [workload],
  );
  return result.getRows().flat() as Instant[];
}

/** An SQL condition for the records that a replay between two times needs, and the related subjects among them. */
async function recordsFor(
  connection: DuckDBConnection,
  cluster: Cluster,
  workload: string,
  from: Instant,
  to: Instant,
): Promise<{ subjects: string[]; condition: string }> {
  const own = manifestSubjects(workload);
  const process = controllerOf(workload)?.processSubject ?? '';
  const linked = `SELECT subject FROM _store.links WHERE ${ofCluster(cluster)} AND workload = ${quoted(workload)}`;
  await connection.run(
    `CREATE OR REPLACE TEMP TABLE excerpt AS
     SELECT subject, source, unnest(records::BIGINT[]) AS record FROM _store.spans
     WHERE ${ofCluster(cluster)} AND epoch_ns(since) <= ${to} AND (
       subject = ${quoted(process)} OR
       epoch_ns(until) >= ${from} AND (subject IN (${own.map(quoted).join()}) OR subject IN (${linked})))`,
  );
  const valuesOf = async (query: string): Promise<unknown[]> =>
    (await connection.runAndReadAll(query)).getRows().flat();
  const subjects = (await valuesOf('SELECT DISTINCT subject FROM excerpt')) as string[];
  // Naming each source's range lets DuckDB pass over the other row groups.
  const ranges = await valuesOf(
    `SELECT format('(source = {} AND record BETWEEN {} AND {})', source, min(record), max(record)) FROM excerpt GROUP BY source`,
  );
  return {
    subjects: subjects.filter((subject) => subject !== process && !own.includes(subject)),
    condition: `(${ranges.join(' OR ') || 'false'}) AND (source, record) IN (SELECT source, record FROM excerpt)
      AND NOT coalesce(log_line AND epoch_ns(time) > ${to}, false)`,
  };
}
