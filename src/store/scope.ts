// Narrows what a query sees. Temporary views hide the relations of the same names, so the query itself is unchanged.
import type { DuckDBConnection } from '@duckdb/node-api';
import { InputError } from '../core/errors.js';
import type { Instant } from '../core/time.js';
import { identifier } from './parquet.js';
import { ofCluster } from './schema.js';
import { quoted } from './table.js';

export interface RowScope {
  cluster: string | null;
  namespaces: readonly string[];
  since: Instant | null;
  /** Not included, so that one period's counts and the next one's add up. */
  until: Instant | null;
}

interface View {
  catalog: string;
  name: string;
  columns: string[];
}

/**
 * The relations that a query's `-- @period NAME...` line names, or null if it has none. The period narrows only those,
 * so that an update keeps the waits that came after it, and a dip the update that began before it.
 */
export const periodRelations = (text: string): string[] | null =>
  /^-- @period (.*\S)/m.exec(text)?.[1]?.trim().split(/\s+/) ?? null;

export async function narrow(connection: DuckDBConnection, scope: RowScope, timed: string[] | null): Promise<void> {
  const { cluster, namespaces, since, until } = scope;
  if (cluster === null && !namespaces.length && since === null && until === null) return;
  const views = await viewsIn(connection);
  const stray = timed?.find((name) => !views.some((view) => view.name === name));
  if (stray) throw new InputError(`The query's @period line names ${stray}, which is no relation.`);
  if (cluster !== null) await assertCluster(connection, cluster);
  const statements = views.map(({ catalog, name, columns }) => {
    const conditions = [
      ...inPlace(columns, scope),
      ...((timed?.includes(name) ?? true) ? inPeriod(columns, scope) : []),
    ];
    return `CREATE TEMP VIEW ${identifier(name)} AS FROM ${identifier(catalog)}.main.${identifier(name)}
            WHERE ${conditions.join(' AND ') || 'true'}`;
  });
  await connection.run(statements.join(';\n'));
}

function inPlace(columns: readonly string[], { cluster, namespaces }: RowScope): string[] {
  const id = ['workload', 'subject'].find((name) => columns.includes(name));
  return [
    ...(cluster === null ? [] : [ofCluster(cluster)]),
    ...(id && namespaces.length ? [`split_part(${id}, '/', 2) IN (${namespaces.map(quoted).join()})`] : []),
  ];
}

/** A row counts where it began, and a workload wherever it has records. */
function inPeriod(columns: readonly string[], { since, until }: RowScope): string[] {
  const began = ['started_at', 'time', 'first_seen_at'].find((name) => columns.includes(name));
  if (!began) return [];
  const latest = columns.includes('last_seen_at') ? 'last_seen_at' : began;
  // As integers, since a nanosecond timestamp cannot hold a year such as 9999.
  return [
    ...(since === null ? [] : [`epoch_ns(${latest}) >= ${since}`]),
    ...(until === null ? [] : [`epoch_ns(${began}) < ${until}`]),
  ];
}

async function viewsIn(connection: DuckDBConnection): Promise<View[]> {
  const result = await connection.runAndReadAll(
    `SELECT database_name AS catalog, table_name AS name, list(column_name) AS columns FROM duckdb_columns()
     WHERE database_name = current_database() AND schema_name = 'main'
     GROUP BY ALL HAVING bool_or(column_name = 'cluster')`,
  );
  return result.getRowObjectsJS() as unknown as View[];
}

async function assertCluster(connection: DuckDBConnection, cluster: string): Promise<void> {
  const result = await connection.runAndReadAll(
    'SELECT DISTINCT cluster FROM sources WHERE cluster NOTNULL ORDER BY 1',
  );
  const names = result.getRows().flat() as string[];
  if (names.includes(cluster)) return;
  throw new InputError(
    `The history has no cluster "${cluster}". ${names.length ? `It has: ${names.join(', ')}.` : 'Leave --cluster out.'}`,
  );
}
