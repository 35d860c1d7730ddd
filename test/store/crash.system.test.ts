// The command itself, killed or out of space in mid-load.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { scratch, select } from './scratch.js';

const [FIRST, SECOND] = ['samples/timeline/early-stop.json', 'samples/argo/outage/controller.log'];

function temporaryFolder(): string {
  const folder = scratch('tmp');
  mkdirSync(folder);
  return folder;
}

/** No file may grow past `blocks` of 512 bytes, which is how a full disk looks to a writer. */
function start(input: string, db: string, tmp: string, blocks: number | 'unlimited' = 'unlimited') {
  const command = [process.execPath, 'dist/cli.js', 'ingest', input, '--db', db];
  const child = spawn('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', ...command], {
    env: { ...process.env, TMPDIR: tmp },
  });
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]).then(([[status], stderr]) => ({
    status,
    stderr,
  }));
  return { child, ended };
}

/** Null if there is no history. */
const countsIn = (db: string) =>
  select(
    db,
    'select (select count(*) from sources), (select count(*) from records), (select count(*) from updates)',
  ).catch((error: Error) => {
    expect(error.message).toMatch(/no history/);
    return null;
  });

/** Lets `spoil` ruin loads into copies of one database, and checks that each was all or nothing. */
async function expectAllOrNothing<T>(
  first: boolean,
  ways: T[],
  spoil: (way: T, db: string, tmp: string) => Promise<void>,
) {
  const [original, tmp] = [scratch('original.duckdb'), temporaryFolder()];
  if (!first) await start(FIRST, original, tmp).ended;
  const before = await countsIn(original);
  const outcomes = [];
  for (const way of ways) {
    const db = scratch('history.duckdb');
    if (!first) copyFileSync(original, db);
    await spoil(way, db, tmp);
    const left = await countsIn(db);
    expect(await start(SECOND, db, tmp).ended).toEqual({ status: 0, stderr: '' });
    outcomes.push(await countsIn(db));
    expect([before, outcomes[0]]).toContainEqual(left);
    expect(readdirSync(tmp)).toEqual([]);
  }
  expect(outcomes).toEqual(ways.map(() => outcomes[0]));
  expect(outcomes[0]).not.toEqual(before);
}

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

const LOADS = [
  ['the first load', true],
  ['a later load', false],
] as const;

test.each(LOADS)('%s survives kill -9 as it begins, commits and writes back', { timeout: 300_000 }, (_, first) => {
  const moments = [
    (db: string, tmp: string) => existsSync(db) && readdirSync(tmp).length > 0,
    (db: string) => sizeOf(`${db}.wal`) > 0,
    (db: string, _tmp: string, size: number) => sizeOf(db) > Math.max(size, 2 ** 16),
  ];
  return expectAllOrNothing(first, moments, async (hasCome, db, tmp) => {
    const size = sizeOf(db);
    const { child, ended } = start(SECOND, db, tmp);
    while (child.exitCode === null && !hasCome(db, tmp, size)) await sleep(1);
    child.kill('SIGKILL');
    await ended;
    expect(child.signalCode, 'the load ended before the kill').toBe('SIGKILL');
  });
});

test.each(LOADS)(
  '%s survives a disk that fills in the headers, the log or the tables',
  { timeout: 300_000 },
  (_, first) =>
    expectAllOrNothing(first, [8, 100, 2000], async (blocks, db, tmp) => {
      const { status, stderr } = await start(SECOND, db, tmp, blocks).ended;
      // Once the log holds the load, it has happened.
      if (blocks === 2000 && status === 0) return;
      expect([status, stderr]).toEqual([2, expect.stringMatching(/^Cannot use .*has space/s)]);
    }),
);

test('a second ingest is told to wait, and the first is not disturbed', async () => {
  const [db, tmp] = [scratch('history.duckdb'), temporaryFolder()];
  const writer = start('-', db, tmp);
  while (writer.child.exitCode === null && !sizeOf(db)) await sleep(10);
  const second = await start(SECOND, db, tmp).ended;
  writer.child.stdin.end(readFileSync(FIRST));
  expect(second).toEqual({ status: 2, stderr: expect.stringMatching(/in use by another process/) });
  expect((await writer.ended).status).toBe(0);
  expect(await select(db, 'select path from sources')).toEqual([['-']]);
});
