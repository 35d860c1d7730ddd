import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sql } from '../../src/api/sql.js';
import type { Cell } from '../../src/core/rows.js';

/** A path in a folder that lasts as long as the test. */
export function scratch(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'store-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

export const select = (db: string, query: string): Promise<Cell[][]> =>
  sql(query, db, async ({ batches }) => {
    const rows: Cell[][] = [];
    for await (const batch of batches) rows.push(...batch);
    return rows;
  });
