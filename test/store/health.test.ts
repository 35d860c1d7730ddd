import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Report, check, ingest } from '../../src/index.js';
import { RECORDINGS } from '../recordings.js';
import { scratch, select } from './scratch.js';

test('the database holds the health that the files give, and what held each wait up', async () => {
  const db = scratch('history.duckdb');
  const files = ['crash-loop', 'quota'].map((name) => join(RECORDINGS, `deploy-blocked-${name}`));
  await ingest(files, { db });
  const healthIn = ({ workloads }: Report) => workloads.map(({ health }) => health);
  expect(healthIn(await check([], { db }))).toEqual(healthIn(await check(files)));

  const rows = async (query: string) => (await select(db, query)).map((row) => row.join());
  expect(
    await rows('select health, available, desired, blocker, blocker_exit_code from workloads order by blocker'),
  ).toEqual(['degraded,3,3,crash-loop,1', 'degraded,3,3,quota,']);
  for (const relation of ['waits', 'findings'])
    expect(
      await rows(`select distinct blocker, blocker_revision from ${relation} where blocker notnull order by 1`),
    ).toEqual(['crash-loop,2', 'quota,2']);
  expect(await rows('select distinct health, desired from availability where ongoing')).toEqual(['degraded,3']);
});
