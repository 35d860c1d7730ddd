// Another build may have masked less. Overlap is found by text, so its records are brought up to today's masking.
import type { DuckDBConnection } from '@duckdb/node-api';
import { mask } from '../../parsers/input/mask.js';
import { contentOf, recordText } from '../../parsers/input/record-text.js';
import { type Target, insert } from './insert.js';
import { column } from './table.js';

const PAGE_ROWS = 4096;

type Row = [id: number, text: string];

const REMASKED: Target<Row> = {
  name: 'remasked',
  temporary: true,
  columns: [column('id', 'BIGINT', null, ([id]) => id), column('text', 'VARCHAR', null, ([, text]) => text)],
};

export const maskedText = (text: string): string => recordText({ content: mask(contentOf(text)) });

export async function maskAgain(connection: DuckDBConnection): Promise<void> {
  await connection.run('CREATE OR REPLACE TEMP TABLE remasked (id BIGINT, text VARCHAR)');
  const last = (await connection.runAndReadAll('SELECT coalesce(max(rowid), -1) FROM _store.records')).value(0, 0);
  for (let first = 0; first <= Number(last); first += PAGE_ROWS) {
    const page = await connection.runAndReadAll(
      `SELECT rowid::DOUBLE, text FROM _store.records WHERE rowid >= ${first} AND rowid < ${first + PAGE_ROWS}`,
    );
    const changed = (page.getRows() as Row[]).flatMap(([id, text]): Row[] => {
      const masked = maskedText(text);
      return masked === text ? [] : [[id, masked]];
    });
    if (changed.length) await insert(connection, REMASKED, changed);
  }
  // An UPDATE would hold every text in memory until the commit.
  await connection.run(
    `INSERT INTO _store.records
       SELECT old.* REPLACE (remasked.text AS text) FROM _store.records old JOIN remasked ON old.rowid = id ORDER BY id;
     DELETE FROM _store.records WHERE rowid IN (SELECT id FROM remasked);
     DROP TABLE remasked`,
  );
}
