// The database's truth: its sources and their records. A change to these columns needs a migration.
import type { InputRecord, Source } from '../core/record.js';
import { type Instant, SECOND } from '../core/time.js';
import { type Column, type Table, column, quoted } from './table.js';

/** A record, and what finds it again. */
export interface RecordEntry {
  record: InputRecord;
  text: string;
  subject: string | null;
  time: Instant | null;
  /** Lines of a log may repeat, and are identified by their run. Anything else is a document. */
  logLine: boolean;
  /** The latest time that it tells of. Null for a listed object, which says how things stand however old its stamps. */
  latest: Instant | null;
}

/** The name given to `--cluster`; null for what was loaded without one. */
export type Cluster = string | null;

export const CLUSTER: Column<unknown> = column('cluster', 'VARCHAR', 'As given to ingest --cluster.', () => null);

/** The table, with the same cell in one column of every row that is inserted. */
export const withCell = <T extends Pick<Table, 'columns'>>(
  table: T,
  name: string,
  cell: string | number | null,
): T => ({
  ...table,
  columns: table.columns.map((each) => (each.name === name ? { ...each, of: () => cell } : each)),
});

export const inCluster = <T extends Pick<Table, 'columns'>>(cluster: Cluster, table: T): T =>
  withCell(table, CLUSTER.name, cluster);

/** An SQL condition for the rows of one cluster. */
export const ofCluster = (cluster: Cluster): string =>
  cluster === null ? 'cluster IS NULL' : `cluster = ${quoted(cluster)}`;

export const SOURCES: Table<Source & { digest: string }> = {
  name: 'sources',
  comment: 'One row for each file that was loaded. The same content under another name is not loaded again.',
  columns: [
    column('source', 'BIGINT', 'Its number, in the order of loading.', (s) => s.id),
    CLUSTER,
    column('path', 'VARCHAR', 'As given to ingest; - is stdin.', (s) => s.path),
    column('role', 'VARCHAR', 'spec if it was given as manifests, otherwise records.', (s) => s.role),
    column('lines', 'BIGINT', 'Lines in the file.', (s) => s.lines),
    column('records', 'BIGINT', 'Records in the file, whether or not they were new.', (s) => s.records),
    column('skipped', 'BIGINT', 'Lines or records that were not understood.', (s) => s.skipped),
    column('skipped_at', 'JSON', 'The first few of those, as a list of {line, why}.', (s) => s.skippedAt),
    column('unrelated', 'BIGINT', 'Records that say nothing about rollouts, which are not kept.', (s) => s.unrelated),
    column('truncated', 'BOOLEAN', 'The file was cut short.', (s) => s.truncated),
    column('ended_at', 'TIMESTAMP_NS', 'The latest time in it, in UTC.', (s) => s.end),
    column('digest', 'VARCHAR', null, (s) => s.digest),
  ],
};

export const RECORDS: Table<RecordEntry> = {
  name: 'records',
  comment: 'One row for each log entry or document. Where files overlap, it belongs to the one loaded first.',
  visible: 'NOT repeated',
  columns: [
    column('source', 'BIGINT', 'The file that it came from, in sources.', (e) => e.record.source),
    CLUSTER,
    column('line', 'BIGINT', 'The line on which it begins, from 1.', (e) => e.record.line),
    column('record', 'BIGINT', 'Its number in the file, from 1.', (e) => e.record.record),
    column('time', 'TIMESTAMP_NS', 'When it happened, in UTC, if it tells.', (e) => e.time),
    column(
      'subject',
      'VARCHAR',
      'Kind/namespace/name of what it is about; null if it holds no fact.',
      (e) => e.subject,
    ),
    column('collected_at', 'TIMESTAMP_NS', "The time on the log collector's envelope, in UTC.", (e) => e.record.time),
    column('origin', 'VARCHAR', "The pod named on the log collector's envelope.", (e) => e.record.origin),
    column('text', 'VARCHAR', 'The log line, or the document as JSON, with secrets masked.', (e) => e.text),
    column('log_line', 'BOOLEAN', null, (e) => e.logLine),
    column('latest', 'TIMESTAMP_NS', null, (e) => e.latest),
    // A log line's second, its rank in the order of writing, and whether another source has it. identity.ts settles them.
    column('second', 'BIGINT', null, (e) => (e.logLine && e.time !== null ? Number(e.time / SECOND) : null)),
    column('position', 'BIGINT', null, (e) => (e.logLine ? e.record.record : null)),
    column('repeated', 'BOOLEAN', null, () => false),
  ],
};

/** What each file had records of, even if they were all stored already: it shows them silent up to its end. */
export const SUBJECTS: Pick<Table<{ source: number; subject: string }>, 'name' | 'columns'> = {
  name: 'subjects',
  columns: [column('source', 'BIGINT', null, (s) => s.source), column('subject', 'VARCHAR', null, (s) => s.subject)],
};
