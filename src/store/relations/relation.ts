// What all derived relations share: how a segment becomes rows, and the columns that place a row.
import { joined } from '../../domain/collections.js';
import { describeController } from '../../domain/controller.js';
import type { Frame } from '../../domain/frame.js';
import type { SourceRef } from '../../domain/record.js';
import type { Finding, Workload } from '../../domain/report.js';
import type { Moment, Segment } from '../../domain/segment.js';
import type { Instant } from '../../domain/time.js';
import { CLUSTER } from '../schema.js';
import { type Column, column, type Table } from '../table.js';

/** A workload as judged, or with no workload, the findings that are about none. */
export interface Judgement {
  workload: Workload | null;
  segments: readonly Segment[];
  findings: readonly Finding[];
}

/** Rows are kept by workload and segment, as that is the unit of replay. */
export interface Placed<T> {
  workload: string | null;
  segment: number | null;
  it: T;
}

export interface Relation extends Table<unknown> {
  /** The items that its columns take. */
  itemsOf(judgement: Judgement): unknown[];
}

export type Columns<T> = Column<Placed<T>>[];

export const relation = <T>(table: Table<Placed<T>> & { itemsOf(judgement: Judgement): Placed<T>[] }): Relation =>
  ({
    ...table,
    columns: [
      column('workload', 'VARCHAR', "The workload's id: Kind/namespace/name.", (row: Placed<T>) => row.workload),
      CLUSTER,
      column('segment', 'BIGINT', null, (row: Placed<T>) => row.segment),
      ...table.columns,
    ],
  }) as Relation;

/** A segment's rows come from it alone, so that it can be replayed without its neighbours. */
export const bySegment =
  <T>(itemsIn: (segment: Segment) => readonly T[]) =>
  ({ workload, segments }: Judgement): Placed<T>[] =>
    joined(
      segments.map((each, segment) => itemsIn(each).map((it) => ({ workload: workload?.id ?? null, segment, it }))),
    );

/** Something that a frame holds, with the index of its update. */
export type During<T> = T & Pick<Moment, 'update'>;

export const updateColumn = <T extends Pick<Moment, 'update'>>(): Column<Placed<T>> =>
  column('update_index', 'BIGINT', 'The update that was under way; null at rest.', ({ it }) => it.update);

export const timeColumn = <T>(of: (it: T) => Instant | null): Column<Placed<T>> =>
  column('time', 'TIMESTAMP_NS', 'When it happened.', ({ it }) => of(it));

/** Unlike `secondsBetween`, an unknown end makes the length unknown. */
export const lengthOf = (from: Instant | null, to: Instant | null): number | null =>
  from === null || to === null ? null : Number(to - from) / 1e9;

export const refColumns = <T>(of: (it: T) => SourceRef): Columns<T> => [
  column('source', 'BIGINT', 'The file that shows it, in sources.', ({ it }) => of(it).source),
  column('line', 'BIGINT', 'The line in that file, from 1.', ({ it }) => of(it).line),
  column('record', 'BIGINT', "The record's number in that file, from 1.", ({ it }) => of(it).record),
];

type Versions = Pick<Workload['controller'], 'minVersion' | 'maxVersion'>;

export const versionColumns = <T>(of: (it: T) => Versions | null): Columns<T> => [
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

export const versionsAt = (frame: Frame | undefined): Versions | null =>
  frame ? describeController(frame.controller) : null;
