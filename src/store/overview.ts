// The fleet's figures, troubles and causes, from the stored relations alone.
import type { DuckDBConnection } from '@duckdb/node-api';
import { groupBy } from '../core/collections.js';
import {
  type Cause,
  type Figures,
  type Fleet,
  type Incident,
  type Incidents,
  NO_FIGURES,
  type Unhealthy,
  type Week,
} from '../core/fleet.js';
import { rowsIn } from '../core/rows.js';
import { END_OF_TIME, type Instant, SECOND } from '../core/time.js';
import { query } from './query.js';
import { type RowScope, narrow } from './scope.js';

/** How many incidents are at hand: of all, of each cause, and of each week. */
const LISTED = { worst: 50, cause: 20, week: 10 };

const FIGURES = `count(*)::INT AS deploys, count(failed)::INT AS judged, count(*) FILTER (failed)::INT AS failures,
  count(restore_seconds)::INT AS restored, median(restore_seconds) AS "restoreSeconds"`;

const weekOf = (time: string): string => `strftime(date_trunc('week', ${time}), '%Y-%m-%d')`;

const same = (a: string, b: string): string =>
  `${a}.cluster IS NOT DISTINCT FROM ${b}.cluster AND ${a}.workload IS NOT DISTINCT FROM ${b}.workload`;

const sameUpdate = (a: string, b: string): string => `${same(a, b)} AND ${a}.update_index = ${b}.update_index`;

/** The share of the service that a finding cost, times its length: seconds of full outage. */
const HARM = `coalesce(CASE rule
  WHEN 'availability-dip' THEN fact(facts, 'podSeconds') / nullif(fact(facts, 'floor'), 0)
  WHEN 'traffic-without-capacity' THEN fact(facts, 'seconds') * fact(facts, 'share') / 100
    * greatest(0, 1 - fact(facts, 'available') / nullif(fact(facts, 'needed'), 0))
END, 0)`;

/** An update is told by its worst error. One that failed by an error at rest is told by that error alone. */
const INCIDENTS = `
  WITH errors AS (
    SELECT *, ${HARM} AS harm FROM fleet_findings WHERE severity = 'error'
    QUALIFY row_number() OVER (
      PARTITION BY cluster, workload, coalesce(update_index::VARCHAR, finding) ORDER BY harm DESC, started_at, finding
    ) = 1
  ), troubles AS (
    SELECT cluster, workload, update_index, finding, started_at, ended_at, ongoing, rule, message, why, advice, blocker,
      known_fault ->> 'title' AS fault, harm
    FROM errors
    UNION ALL BY NAME
    SELECT cluster, workload, update_index FROM fleet_deploys d
    WHERE failed AND failure <> 'error' AND NOT EXISTS (FROM errors e WHERE ${sameUpdate('e', 'd')})
  ), blocked AS (
    SELECT cluster, workload, update_index, arg_max(blocker, started_at) AS blocker FROM waits
    WHERE blocker IS NOT NULL GROUP BY ALL
  ), analysed AS (
    SELECT cluster, workload, update_index, arg_max(phase, ended_at) AS phase FROM analyses
    WHERE phase IN ('Failed', 'Error') AND dry_run IS NOT TRUE GROUP BY ALL
  ), stopped AS (
    SELECT DISTINCT cluster, workload, update_index FROM actions WHERE action = 'abort' AND NOT automatic
  ), told AS (
    SELECT t.cluster, t.workload, coalesce(t.finding, 'update-' || t.update_index) AS id, t.finding,
      t.finding IS NOT NULL AS error, u.revision, coalesce(t.started_at, u.started_at) AS "at",
      least(t.started_at, u.started_at) AS since,
      if(t.ongoing OR (u.update_index IS NOT NULL AND u.ended_at IS NULL), NULL,
        greatest(t.started_at, t.ended_at, u.ended_at, if(u.failure = 'rolled-back', u.restored_at, NULL))) AS until,
      coalesce(t.message, if(u.failure = 'rolled-back', 'The deploy was rolled back.', u.reason)) AS message,
      t.why, t.advice, if(u.failed, {seconds: u.restore_seconds}, NULL) AS restore, t.harm,
      CASE
        WHEN t.fault IS NOT NULL THEN ['fault', t.fault]
        WHEN t.blocker IS NOT NULL THEN ['blocker', t.blocker]
        WHEN t.rule IS NOT NULL THEN ['rule', t.rule]
        WHEN b.blocker IS NOT NULL THEN ['blocker', b.blocker]
        WHEN s.workload IS NOT NULL THEN ['outcome', 'stopped']
        WHEN a.phase IS NOT NULL THEN ['outcome', 'analysis-' || lower(a.phase)]
        ELSE ['outcome', u.failure]
      END AS cause
    FROM troubles t
    LEFT JOIN updates u ON ${sameUpdate('u', 't')}
    LEFT JOIN blocked b ON ${sameUpdate('b', 't')}
    LEFT JOIN analysed a ON ${sameUpdate('a', 't')}
    LEFT JOIN stopped s ON ${sameUpdate('s', 't')}
  )
  SELECT * EXCLUDE (harm), ${weekOf('"at"')} AS week, row_number() OVER (
    ORDER BY error DESC, harm DESC, restore IS NOT NULL DESC, restore.seconds DESC NULLS FIRST, "at" DESC, cluster, workload, id
  ) AS rank
  FROM told`;

/** Those that are down or degraded, and those that `stuck` lists. */
const unhealthyBeside = (stuck: string): string => `
  WITH stuck AS (
    FROM (${stuck}\n) QUALIFY row_number() OVER (PARTITION BY cluster, workload ORDER BY since, state) = 1
  ), open AS (
    FROM findings WHERE ongoing AND severity <> 'note'
    QUALIFY row_number() OVER (PARTITION BY cluster, workload ORDER BY severity, ${HARM} DESC, started_at, finding) = 1
  ), latest AS (
    FROM updates QUALIFY row_number() OVER (PARTITION BY cluster, workload ORDER BY update_index DESC) = 1
  )
  SELECT coalesce(w.health, 'unknown') AS health, w.available::INT AS available, w.desired::INT AS desired,
    w.last_seen_at AS "lastSeen", w.cluster, w.workload, 'now' AS id, f.finding,
    coalesce(f.severity = 'error', false) AS error, u.revision, coalesce(f.started_at, s.since, u.started_at) AS "at",
    if(f.finding IS NOT NULL AND f.update_index IS NULL, f.started_at, least(f.started_at, u.started_at)) AS since,
    NULL AS until,
    coalesce(w.blocker || ': ' || w.blocker_message, f.message, if(u.outcome IN ('completed', 'rolled-back'), NULL, u.reason),
      s.message) AS message,
    if(w.blocker IS NULL, f.why, NULL) AS why, coalesce(w.blocker_command, f.advice) AS advice, NULL AS restore
  FROM (
    FROM fleet_workloads
    -- The controller itself may be stuck.
    UNION ALL BY NAME SELECT cluster FROM stuck WHERE workload IS NULL
  ) w
  LEFT JOIN stuck s ON ${same('s', 'w')}
  LEFT JOIN open f ON ${same('f', 'w')}
  LEFT JOIN latest u ON ${same('u', 'w')}
  WHERE w.health IN ('down', 'degraded') OR s.state IS NOT NULL
  ORDER BY list_position(['down', 'degraded'], w.health), w.available / nullif(w.desired, 0), "at" DESC, w.cluster, w.workload`;

/** The period is the queries': a row counts where it began, and a workload wherever it has records. */
function periodViews({ since, until }: RowScope): string {
  const during = (from: string, to = from): string =>
    [since !== null && `epoch_ns(${to}) >= ${since}`, until !== null && `epoch_ns(${from}) < ${until}`]
      .filter(Boolean)
      .join(' AND ') || 'true';
  // A nanosecond timestamp cannot hold a year such as 9999.
  const timestamp = (time: Instant): string => `make_timestamp_ns(greatest(0, least(${time}, ${END_OF_TIME}))::BIGINT)`;
  return `
    CREATE TEMP MACRO fact(facts, name) AS try_cast(facts ->> name AS DOUBLE);
    CREATE TEMP VIEW fleet_workloads AS FROM workloads WHERE ${during('first_seen_at', 'last_seen_at')};
    CREATE TEMP VIEW fleet_deploys AS FROM updates WHERE deploy AND ${during('started_at')};
    CREATE TEMP VIEW fleet_findings AS FROM findings WHERE ${during('started_at')};
    -- As in check, the verdict also rests on the findings that reach into the period.
    CREATE TEMP VIEW fleet_judged AS FROM findings WHERE (${during('started_at', 'ended_at')}) IS NOT FALSE;
    CREATE TEMP VIEW fleet_span AS
      SELECT min(greatest(first_seen_at, ${since === null ? 'NULL' : timestamp(since)})) AS "from",
        max(least(last_seen_at, ${until === null ? 'NULL' : timestamp(until - SECOND)})) AS "to"
      FROM workloads`;
}

/** For the queries that come after `narrow`. */
const AS_NARROWED: RowScope = { cluster: null, namespaces: [], since: null, until: null };

const rowsOf = async <Row>(connection: DuckDBConnection, text: string): Promise<Row[]> =>
  (await rowsIn(await query(connection, text, {}, AS_NARROWED))) as Row[];

/** The rows of a query about incidents, each with the lines that its finding cites. */
const withEvidence = (text: string): string => `
  WITH chosen AS MATERIALIZED (SELECT *, row_number() OVER ()::INT AS place FROM (${text})), cited AS (
    SELECT place, list({role: role, time: time, shows: shows, path: path, line: line::INT} ORDER BY time, line) AS evidence
    FROM chosen c JOIN evidence e ON e.cluster IS NOT DISTINCT FROM c.cluster AND e.finding = c.finding GROUP BY place
  )
  SELECT chosen.* EXCLUDE (place), coalesce(evidence, []) AS evidence FROM chosen LEFT JOIN cited USING (place) ORDER BY place`;

/** The incidents by an SQL expression. The worst of each group name no workload twice for one cause. */
async function incidentsBy(
  connection: DuckDBConnection,
  group: string,
  most: number,
): Promise<Map<string, Incident[]>> {
  const rows = await rowsOf<Incident & { group: string }>(
    connection,
    withEvidence(
      `SELECT * EXCLUDE (cause, week, rank) FROM (
         SELECT *, ${group} AS "group" FROM fleet_incidents
         QUALIFY row_number() OVER (PARTITION BY "group", cluster, workload, cause ORDER BY rank) = 1
       ) QUALIFY row_number() OVER (PARTITION BY "group" ORDER BY rank) <= ${most} ORDER BY rank`,
    ),
  );
  return groupBy(rows, (row) => row.group);
}

async function weeksOf(connection: DuckDBConnection): Promise<Week[]> {
  const worst = await incidentsBy(connection, 'week', LISTED.week);
  const deploys = await rowsOf<Figures & { week: string | null }>(
    connection,
    `SELECT ${weekOf('started_at')} AS week, ${FIGURES} FROM fleet_deploys GROUP BY 1`,
  );
  const counted = await rowsOf<{ week: string | null; count: number }>(
    connection,
    'SELECT week, count(*)::INT AS count FROM fleet_incidents GROUP BY 1',
  );
  const weeks = [...new Set([...deploys, ...counted].flatMap(({ week }) => week ?? []))].sort();
  return weeks.map((week) => ({
    ...(deploys.find((each) => each.week === week) ?? NO_FIGURES),
    week,
    incidents: { count: counted.find((each) => each.week === week)?.count ?? 0, worst: worst.get(week) ?? [] },
  }));
}

async function causesOf(connection: DuckDBConnection): Promise<Cause[]> {
  const worst = await incidentsBy(connection, `cause[1] || ' ' || cause[2]`, LISTED.cause);
  const causes = await rowsOf<Omit<Cause, 'worst'>>(
    connection,
    `SELECT cause[1] AS kind, cause[2] AS name, count(*)::INT AS count,
       count(DISTINCT (cluster, workload)) FILTER (workload IS NOT NULL)::INT AS workloads
     FROM fleet_incidents GROUP BY cause ORDER BY count DESC, min(rank)`,
  );
  return causes.map((cause) => ({ ...cause, worst: worst.get(`${cause.kind} ${cause.name}`) ?? [] }));
}

const SUMMARY = `
  SELECT *, (SELECT count(*)::INT FROM fleet_workloads) AS workloads,
    (SELECT count(*)::INT FROM fleet_incidents) AS count,
    greatest((SELECT max(ended_at) FROM sources), (SELECT max(last_seen_at) FROM workloads)) AS "lastRecord",
    CASE
      WHEN EXISTS (FROM fleet_judged WHERE severity = 'error') THEN 'fail'
      WHEN EXISTS (FROM fleet_judged WHERE (facts ->> 'unproven') = 'error') THEN 'unknown'
      WHEN EXISTS (FROM fleet_workloads WHERE verdict <> 'unknown') THEN 'pass'
      ELSE 'unknown'
    END AS verdict
  FROM fleet_span`;

type Summary = Pick<Fleet, 'from' | 'to' | 'workloads' | 'lastRecord' | 'verdict'> & Pick<Incidents, 'count'>;

/** Once for each connection. `stuck` is the text of the query of that name. */
export async function readFleet(connection: DuckDBConnection, scope: RowScope, stuck: string): Promise<Fleet> {
  await narrow(connection, scope, []);
  await connection.run(`${periodViews(scope)}; CREATE TEMP TABLE fleet_incidents AS ${INCIDENTS}`);
  const [{ count, ...summary }] = (await rowsOf<Summary>(connection, SUMMARY)) as [Summary];
  const [total = NO_FIGURES] = await rowsOf<Figures>(connection, `SELECT ${FIGURES} FROM fleet_deploys`);
  const deploys = await rowsOf<Figures & { cluster: string | null }>(
    connection,
    `SELECT cluster, ${FIGURES} FROM fleet_deploys GROUP BY 1`,
  );
  const clusters = await rowsOf<{ cluster: string | null; workloads: number }>(
    connection,
    'SELECT cluster, count(*)::INT AS workloads FROM fleet_workloads GROUP BY 1 ORDER BY 1',
  );
  const unhealthy = await rowsOf<Omit<Unhealthy, 'incident'> & Incident>(
    connection,
    withEvidence(unhealthyBeside(stuck)),
  );
  return {
    ...summary,
    total,
    weeks: await weeksOf(connection),
    clusters: clusters.map((each) => ({
      ...(deploys.find(({ cluster }) => cluster === each.cluster) ?? NO_FIGURES),
      ...each,
    })),
    unhealthy: unhealthy.map(({ health, available, desired, lastSeen, ...incident }) => {
      return { health, available, desired, lastSeen, incident };
    }),
    incidents: { count, worst: (await incidentsBy(connection, `''`, LISTED.worst)).get('') ?? [] },
    causes: await causesOf(connection),
  };
}
