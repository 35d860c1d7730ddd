// An index of the records by subject and time, so that a replay reads back only those that it needs.
import type { DuckDBConnection } from '@duckdb/node-api';
import { controllerOf } from '../controllers/registry.js';
import { groupBy } from '../core/collections.js';
import { type Observation, ofType } from '../core/observation.js';
import type { Source } from '../core/record.js';
import { DAY, END_OF_TIME, type Instant, later } from '../core/time.js';
import { isApiFact } from '../kubernetes/facts.js';
import { type Target, insert } from './insert.js';
import { CLUSTER, type Cluster, ofCluster } from './schema.js';
import { type Table, column } from './table.js';

/** Some records of one source about one subject, which are read back together. */
export interface RecordSpan {
  subject: string;
  source: number;
  records: number[];
  /** They can change the replay from `since` on, and a replay that resumes after `until` can do without them. */
  since: Instant;
  until: Instant;
}

export const SPANS: Pick<Table<RecordSpan>, 'name' | 'columns'> = {
  name: 'spans',
  columns: [
    CLUSTER,
    column('subject', 'VARCHAR', null, (span) => span.subject),
    column('source', 'BIGINT', null, (span) => span.source),
    column('records', 'JSON', null, (span) => span.records),
    column('since', 'TIMESTAMP_NS', null, (span) => span.since),
    column('until', 'TIMESTAMP_NS', null, (span) => span.until),
  ],
};

const isManifest = ofType('manifest');

const earliest = (observations: readonly Observation[]): Instant =>
  observations.reduce((least, { at }) => (at !== null && at < least ? at : least), END_OF_TIME);

/** Of one subject's observations in one source, in the order of its records. */
export function spansOf(subject: string, source: Source, observations: readonly Observation[]): RecordSpan[] {
  const span = (own: readonly Observation[], since: Instant, until: Instant): RecordSpan => {
    return { subject, source: source.id, records: [...new Set(own.map(({ record }) => record))], since, until };
  };
  if (observations.some(isManifest)) return [span(observations, 0n, END_OF_TIME)];
  // Documents, and lines with no time, take their times from what is around them, or before them in another file.
  const controller = controllerOf(subject);
  const hasNoLog = controller !== undefined && !controller.processSubject;
  if (hasNoLog || observations.some((each) => each.at === null || isApiFact(each)))
    return [span(observations, observations[0]?.at === null ? 0n : earliest(observations), source.end ?? END_OF_TIME)];

  // A day of a log is also read with the next, which tells where the file does not begin.
  const days = [...groupBy(observations, ({ at }) => Number((at ?? 0n) / DAY))].sort(([a], [b]) => a - b);
  return days.map(([, day], index) => {
    const reach = days[index + 1]?.[1] ?? day;
    return span(day, earliest(day), reach.map(({ at }) => at).reduce(later) ?? END_OF_TIME);
  });
}

/** Asks for a subject's spans that last until `from` or later, but not until `below`. */
export interface RangeRequest {
  subject: string;
  from: Instant;
  below: Instant | null;
}

const REQUESTS: Target<RangeRequest> = {
  name: 'wishes',
  temporary: true,
  columns: [
    column('subject', 'VARCHAR', null, (request) => request.subject),
    column('low', 'TIMESTAMP_NS', null, (request) => request.from),
    column('high', 'TIMESTAMP_NS', null, (request) => request.below),
  ],
};

/** The matching spans, without their lists of records, and an SQL condition that finds those until the next call. */
export async function findSpans(
  connection: DuckDBConnection,
  cluster: Cluster,
  requests: readonly RangeRequest[],
): Promise<{ spans: Omit<RecordSpan, 'records' | 'until'>[]; condition: string }> {
  await connection.run('CREATE OR REPLACE TEMP TABLE wishes (subject VARCHAR, low TIMESTAMP_NS, high TIMESTAMP_NS)');
  await insert(connection, REQUESTS, requests);
  await connection.run(
    `CREATE OR REPLACE TEMP TABLE wanted AS FROM _store.spans JOIN wishes USING (subject)
     WHERE ${ofCluster(cluster)} AND until >= low AND coalesce(until < high, true)`,
  );
  const result = await connection.runAndReadAll(
    'SELECT subject, source::DOUBLE AS source, epoch_ns(since) AS since FROM wanted',
  );
  const spans = result.getRowObjects() as unknown as RecordSpan[];
  // Naming the sources lets DuckDB pass over the others' row groups.
  const condition = `source IN (${[...new Set(spans.map(({ source }) => source))].join()})
    AND (source, record) IN (SELECT source, unnest(records::BIGINT[]) FROM wanted)`;
  return { spans, condition };
}
