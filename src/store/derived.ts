import type { DuckDBConnection } from '@duckdb/node-api';
import { DERIVED, type Judgement } from './relations.js';
import { definitionOf, insert } from './table.js';

const ROWS_AT_ONCE = 5000;

/** Replaces the derived relations. Judgements are taken one at a time, as a year of them need not fit in memory. */
export async function replaceDerived(connection: DuckDBConnection, judgements: Iterable<Judgement>): Promise<void> {
  await connection.run(DERIVED.map(definitionOf).join(';\n'));
  const queues = DERIVED.map((relation) => ({ relation, items: [] as unknown[] }));
  for (const judgement of judgements) {
    for (const { relation, items } of queues) {
      for (const item of relation.itemsOf(judgement)) {
        if (items.push(item) === ROWS_AT_ONCE) await insert(connection, relation, items.splice(0));
      }
    }
  }
  for (const { relation, items } of queues) await insert(connection, relation, items);
}
