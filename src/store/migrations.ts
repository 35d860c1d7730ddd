/**
 * Entry n takes a database from format n to n + 1, and a new one goes through them all. They change only the stored
 * truth, as the rest is derived again. Never edit one that was released: add one, and a fixture of its format.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE SCHEMA _store;
   CREATE TABLE _store.meta (application VARCHAR, format INTEGER, engine VARCHAR);
   INSERT INTO _store.meta (application) VALUES ('rollout-replay');
   CREATE TABLE _store.sources (
     source BIGINT, cluster VARCHAR, path VARCHAR, role VARCHAR, lines BIGINT, records BIGINT, skipped BIGINT,
     skipped_at JSON, unrelated BIGINT, truncated BOOLEAN, ended_at TIMESTAMP_NS, digest VARCHAR
   );
   CREATE TABLE _store.records (
     source BIGINT, cluster VARCHAR, line BIGINT, record BIGINT, time TIMESTAMP_NS, subject VARCHAR,
     collected_at TIMESTAMP_NS, origin VARCHAR, text VARCHAR, log_line BOOLEAN, latest TIMESTAMP_NS,
     second BIGINT, position BIGINT, repeated BOOLEAN
   );
   CREATE TABLE _store.subjects (source BIGINT, subject VARCHAR)`,
];
