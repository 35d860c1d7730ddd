// What all derived relations share: how a segment becomes rows, and the columns that place a row.
import { flatten } from '../../core/collections.js';
import { describeController } from '../../core/describe.js';
import type { Frame } from '../../core/frame.js';
import type { SourceRef } from '../../core/record.js';
import type { Blocker, Finding, Workload } from '../../core/report.js';
import type { Segment } from '../../core/segment.js';
import type { Instant } from '../../core/time.js';
import { CLUSTER } from '../schema.js';
import { type Column, type Table, column } from '../table.js';

/** A workload as judged, or with no workload, the findings that are about none. */
export interface WorkloadResult {
  workload: Workload | null;
  segments: readonly Segment[];
  findings: readonly Finding[];
}

/** Rows are kept by workload and segment, as that is the unit of replay. */
export interface SegmentItem<T> {
  workload: string | null;
  segment: number | null;
  it: T;
}

export interface Relation extends Table<unknown> {
  /** The items that its columns take. */
  itemsOf(result: WorkloadResult): unknown[];
}

export type Columns<T> = Column<SegmentItem<T>>[];

export const relation = <T>(
  table: Table<SegmentItem<T>> & { itemsOf(result: WorkloadResult): SegmentItem<T>[] },
): Relation =>
  ({
    ...table,
    columns: [
      column('workload', 'VARCHAR', "The workload's id: Kind/namespace/name.", (row: SegmentItem<T>) => row.workload),
      CLUSTER,
      column('segment', 'BIGINT', null, (row: SegmentItem<T>) => row.segment),
      ...table.columns,
    ],
  }) as Relation;

/** A segment's rows come from it alone, so that it can be replayed without its neighbours. */
export const bySegment =
  <T>(itemsIn: (segment: Segment) => readonly T[]) =>
  ({ workload, segments }: WorkloadResult): SegmentItem<T>[] =>
    flatten(
      segments.map((each, segment) => itemsIn(each).map((it) => ({ workload: workload?.id ?? null, segment, it }))),
    );

/** Something that a frame holds, with the index of its update. */
export type During<T> = T & Pick<Frame, 'update'>;

export const updateColumn = <T extends Pick<Frame, 'update'>>(): Column<SegmentItem<T>> =>
  column('update_index', 'BIGINT', 'The update that was under way; null at rest.', ({ it }) => it.update);

export const timeColumn = <T>(of: (it: T) => Instant | null): Column<SegmentItem<T>> =>
  column('time', 'TIMESTAMP_NS', 'When it happened.', ({ it }) => of(it));

/** Unlike `secondsBetween`, an unknown end makes the length unknown. */
export const lengthOf = (from: Instant | null, to: Instant | null): number | null =>
  from === null || to === null ? null : Number(to - from) / 1e9;

export const refColumns = <T>(of: (it: T) => SourceRef): Columns<T> => [
  column('source', 'BIGINT', 'The file that shows it, in sources.', ({ it }) => of(it).source),
  column('line', 'BIGINT', 'The line in that file, from 1.', ({ it }) => of(it).line),
  column('record', 'BIGINT', "The record's number in that file, from 1.", ({ it }) => of(it).record),
];

type VersionBounds = Pick<Workload['controller'], 'minVersion' | 'maxVersion'>;

export const versionColumns = <T>(of: (it: T) => VersionBounds | null): Columns<T> => [
  column(
    'min_version',
    'VARCHAR',
    "The controller's oldest possible version; null if open.",
    ({ it }) => of(it)?.minVersion ?? null,
  ),
  column(
    'max_version',
    'VARCHAR',
    'Its newest possible version; null if open. 1.8.999 is any 1.8.',
    ({ it }) => of(it)?.maxVersion ?? null,
  ),
];

export const versionsAt = (frame: Frame | undefined): VersionBounds | null =>
  frame ? describeController(frame.controller) : null;

export const HEALTH_STATUSES = 'healthy, progressing, suspended, degraded, down or unknown';

/** `whose` begins the first comment. */
export const blockerColumns = <T>(whose: string, of: (it: T) => Blocker | null | undefined): Columns<T> => [
  column(
    'blocker',
    'VARCHAR',
    `${whose}, such as image-pull, crash-loop or quota; null if nothing did.`,
    ({ it }) => of(it)?.reason ?? null,
  ),
  column('blocker_message', 'VARCHAR', "The cluster's own words for the blocker.", ({ it }) => of(it)?.message ?? null),
  column('blocker_revision', 'VARCHAR', 'The revision that the blocker held.', ({ it }) => of(it)?.revision ?? null),
  column('blocker_pods', 'BIGINT', 'How many pods of that revision it held.', ({ it }) => of(it)?.pods ?? null),
  column('blocker_pod', 'VARCHAR', 'One of them; null if none could be created.', ({ it }) => of(it)?.pod ?? null),
];
