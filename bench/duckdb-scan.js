// The limit: DuckDB counting levels with one regex.
import { DuckDBInstance } from '@duckdb/node-api';

const connection = await (await DuckDBInstance.create()).connect();
const lines = `read_csv($1, columns = {line: 'VARCHAR'}, delim = '\x01', quote = '', header = false, auto_detect = false)`;
const counts = await connection.runAndReadAll(
  `SELECT regexp_extract(line, 'level=(\\w+)', 1), count(*) FROM ${lines} GROUP BY 1`,
  [process.argv[2]],
);
console.log(counts.getRows());
