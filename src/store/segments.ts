// What lets a workload's replay resume: its judged segments with their checkpoints, and the subjects that it refers to.
import { deserialize, serialize } from 'node:v8';
import type { DuckDBBlobValue, DuckDBConnection } from '@duckdb/node-api';
import { groupBy } from '../core/collections.js';
import type { Checkpoint, Segment } from '../core/segment.js';
import type { Instant } from '../core/time.js';
import type { Relation, WorkloadResult } from './relations.js';
import { CLUSTER, type Cluster, ofCluster } from './schema.js';
import { type Table, column } from './table.js';

interface SegmentRow {
  workload: string;
  index: number;
  segment: Omit<Segment, 'frames'>;
}

/** JSON would lose a checkpoint's bigints, infinities and undefineds. V8's form keeps them, and refuses a function. */
export const SEGMENTS = {
  name: 'segments',
  itemsOf: ({ workload, segments }: WorkloadResult): SegmentRow[] =>
    workload
      ? segments.map((segment, index) => ({ workload: workload.id, index, segment: { ...segment, frames: [] } }))
      : [],
  columns: [
    column('workload', 'VARCHAR', null, (row: SegmentRow) => row.workload),
    CLUSTER,
    column('segment', 'BIGINT', null, (row: SegmentRow) => row.index),
    column('ended_at', 'TIMESTAMP_NS', null, (row: SegmentRow) => row.segment.to),
    column('cut_at', 'TIMESTAMP_NS', null, (row: SegmentRow) => row.segment.checkpoint?.until ?? null),
    column('judged', 'BLOB', null, (row: SegmentRow) => serialize({ ...row.segment, checkpoint: null })),
    column('carry', 'BLOB', null, (row: SegmentRow) => serialize(row.segment.checkpoint)),
  ],
} as Omit<Relation, 'comment'>;

export interface Link {
  workload: string;
  subject: string;
}

export const LINKS: Pick<Table<Link>, 'name' | 'columns'> = {
  name: 'links',
  columns: [
    column('workload', 'VARCHAR', null, (link) => link.workload),
    CLUSTER,
    column('subject', 'VARCHAR', null, (link) => link.subject),
  ],
};

/** How far a workload has been replayed. */
export interface Replayed {
  /** The times at which its segments end, oldest first. The last segment has none. */
  cuts: Instant[];
  to: Instant | null;
  related: Set<string>;
}

export async function storedReplays(connection: DuckDBConnection, cluster: Cluster): Promise<Map<string, Replayed>> {
  const linked = await connection.runAndReadAll(
    `SELECT workload, subject FROM _store.links WHERE ${ofCluster(cluster)}`,
  );
  const links = groupBy(linked.getRowObjectsJS() as unknown as Link[], ({ workload }) => workload);
  const result = await connection.runAndReadAll(
    `SELECT workload, list(epoch_ns(cut_at) ORDER BY segment), epoch_ns(max(ended_at))
     FROM _store.segments WHERE ${ofCluster(cluster)} GROUP BY workload`,
  );
  return new Map(
    (result.getRowsJS() as [string, (Instant | null)[], Instant | null][]).map(([workload, cuts, to]) => [
      workload,
      {
        cuts: cuts.filter((cut) => cut !== null),
        to,
        related: new Set(links.get(workload)?.map(({ subject }) => subject)),
      },
    ]),
  );
}

/** A workload's first segments, without their frames, and the checkpoint of the last of them. */
export interface KeptSegments {
  segments: Segment[];
  checkpoint: Checkpoint | null;
}

export async function keptSegments(
  connection: DuckDBConnection,
  cluster: Cluster,
  workload: string,
  count: number,
): Promise<KeptSegments> {
  const result = await connection.runAndReadAll(
    `SELECT judged, if(segment = $2 - 1, carry, NULL) FROM _store.segments
     WHERE ${ofCluster(cluster)} AND workload = $1 AND segment < $2 ORDER BY segment`,
    [workload, count],
  );
  const rows = result.getRows() as [DuckDBBlobValue, DuckDBBlobValue][];
  const last = rows.at(-1);
  return {
    segments: rows.map(([judged]) => deserialize(judged.bytes) as Segment),
    checkpoint: last ? (deserialize(last[1].bytes) as Checkpoint) : null,
  };
}
