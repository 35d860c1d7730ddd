// A large fleet's database, made by copying rows: ingesting its records would take hours.
import { DuckDBInstance } from '@duckdb/node-api';

/** The overview does not read these, and every copy shares the records of the first cluster. */
const NOT_COPIED = ['records', 'syncs', 'decisions', 'measurements', 'steps', 'traffic', 'spec_changes'];

/** The overview replays ten incidents of a list, and breaks ties by cluster, so only these copies need checkpoints. */
const REPLAYED = 10;

/** Makes so many clusters of a database's only one, which is named c000. */
export async function copyCluster(db, clusters) {
  const instance = await DuckDBInstance.create(db);
  const connection = await instance.connect();
  const tables = await connection.runAndReadAll(
    "SELECT table_name FROM duckdb_columns() WHERE schema_name = '_store' AND column_name = 'cluster'",
  );
  for (const [table] of tables.getRows()) {
    if (NOT_COPIED.includes(table)) continue;
    const blobs = table === 'segments' ? ['judged', 'carry'] : [];
    const changes = [
      "printf('c%03d', copy) AS cluster",
      ...blobs.map((it) => `if(copy < ${REPLAYED}, ${it}, NULL) AS ${it}`),
    ];
    await connection.run(
      `INSERT INTO _store.${table} SELECT t.* REPLACE (${changes.join()})
       FROM _store.${table} t, range(1, ${clusters}) copies(copy) ORDER BY copy, t.rowid`,
    );
  }
  connection.closeSync();
  instance.closeSync();
}
