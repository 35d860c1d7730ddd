import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, forget, ingest } from '../../src/index.js';
import { OUTAGE, RECORDINGS, fileOf, judgementsOf, logOf } from '../recordings.js';
import { KINDS, derivedRows, runOf } from './histories.js';
import { scratch, select } from './scratch.js';

const spec = [join(RECORDINGS, OUTAGE, 'manifest.yaml')];

/** Each day has a run, at noon or across midnight, in one file or in two. They are loaded in any order. */
const histories = (...kinds: (keyof typeof KINDS)[]) =>
  fc
    .array(
      fc.record({
        kind: fc.constantFrom(...kinds),
        hour: fc.constantFrom(12, 24),
        cut: fc.integer({ min: 30, max: 130 }),
      }),
      { minLength: 4, maxLength: 5 },
    )
    .chain((days) => {
      const pieces = days.flatMap(({ cut }, day) => (cut < 100 ? [0, 1] : [0]).map((piece) => ({ day, piece })));
      const shuffled = fc.shuffledSubarray(pieces, { minLength: pieces.length });
      return fc.record({
        days: fc.constant(days),
        loads: fc.oneof(fc.constant(pieces), shuffled),
        specAfter: fc.nat(3),
      });
    });

const numRuns = Number(process.env.PROPERTY_RUNS ?? 4);

test.each([
  ['logs', histories('healthy', 'outage', 'analysis', 'restart')],
  ['the API’s records', histories('watch', 'audit', 'deployment')],
])('loads in any order derive what one load does, and check as their files do: %s', { timeout: 600_000 }, (_, all) =>
  fc.assert(
    fc.asyncProperty(all, async ({ days, loads, specAfter }) => {
      const files = loads.map(({ day, piece }) => {
        const { kind, hour, cut } = days[day]!;
        const lines = runOf(KINDS[kind], day + 1, hour);
        const at = Math.floor((lines.length * cut) / 100);
        return fileOf(piece ? lines.slice(at) : lines.slice(0, at));
      });
      const [db, atOnce] = [scratch('nightly.duckdb'), scratch('at-once.duckdb')];
      for (const [index, file] of files.entries()) await ingest([file], { db, spec: index === specAfter ? spec : [] });
      await ingest(files.toReversed(), { db: atOnce, spec });

      const places = ['source', 'path', 'line', 'record'];
      expect(await derivedRows(db, places)).toEqual(await derivedRows(atOnce, places));
      expect(judgementsOf(await check([], { db }))).toEqual(judgementsOf(await check(files, { spec })));
      const resumed = await derivedRows(db, []);
      await ingest([], { db, replay: true });
      expect(resumed).toEqual(await derivedRows(db, []));
    }),
    { seed: 8, numRuns, endOnFailure: true },
  ),
);

const nights = (...days: number[]): string[] => days.map((day) => fileOf(runOf(KINDS.outage, day, 12)));

test('a workload that is silent in the new part of a grown file has waited until its end', async () => {
  const db = scratch('history.duckdb');
  const stuck = runOf(logOf('argo-missing-template-v1.9.1'), 1, 12);
  const grown = fileOf([...stuck, ...runOf(KINDS.analysis, 3, 12)]);
  await ingest([fileOf(stuck)], { db });
  const before = await check([], { db });
  await ingest([grown], { db });

  const direct = await check([grown]);
  const stalls = direct.workloads.find(({ id }) => id === before.workloads[0]?.id)?.findings ?? [];
  expect(stalls).toContainEqual(expect.objectContaining({ rule: 'stalled', ongoing: true }));
  expect(stalls.map(({ message }) => message)).not.toEqual(before.workloads[0]?.findings.map(({ message }) => message));
  expect(judgementsOf(await check([], { db }))).toEqual(judgementsOf(direct));
  expect((await select(db, 'select finding from findings')).flat()).toEqual(
    expect.arrayContaining(stalls.map(({ id }) => id)),
  );
});

test('clusters keep equal names apart', async () => {
  const db = scratch('history.duckdb');
  const files = nights(1);
  const { added } = await ingest(files, { db, cluster: "l'ouest" });
  expect(await ingest(files, { db, cluster: 'east' })).toEqual({ added });
  expect(await ingest(files, { db, cluster: 'east' })).toEqual({ added: 0 });
  await ingest(nights(2), { db, cluster: 'east' });

  const { workloads } = await check([], { db });
  expect(workloads.map(({ cluster, updates }) => [cluster, updates.length])).toEqual([
    ['east', 4],
    ["l'ouest", 2],
  ]);
  const ids = workloads.flatMap(({ cluster, findings }) => findings.map(({ id }) => [cluster, id]));
  expect(new Set(ids.map(([, id]) => id)).size).toBe(ids.length);
  expect((await select(db, 'select cluster, finding from findings where workload is not null')).sort()).toEqual(
    ids.sort(),
  );

  const west = await check([], { db, cluster: "l'ouest" });
  expect(west.workloads).toEqual((await check(files, { cluster: "l'ouest" })).workloads);
  await expect(check([], { db, cluster: 'north' })).rejects.toThrow(/no cluster "north". It has: east, l'ouest/);
  await expect(ingest(files, { db, cluster: '' })).rejects.toThrow(/needs a name/);
});

test.each(['outage', 'audit', 'watch'] as const)('forget leaves what loading only the rest would: %s', async (kind) => {
  const [db, rest] = [scratch('history.duckdb'), scratch('rest.duckdb')];
  const [first, second, third] = [1, 2, 3].map((day) => runOf(KINDS[kind], day, 12)) as [string[], string[], string[]];
  const files = [fileOf(first), fileOf([...second, ...third])];
  const { added } = await ingest(files, { db, spec });
  const whole = await derivedRows(db);
  const kept = await ingest([fileOf(third)], { db: rest, spec });

  const [[time]] = (await select(rest, 'select max(time) from records')) as [[string]];
  const { forgotten } = await forget({ db, before: time.slice(0, 10) });
  expect(forgotten).toBe(added - kept.added);
  const places = ['source', 'path', 'line', 'record'];
  expect(await derivedRows(db, places)).toEqual(await derivedRows(rest, places));
  expect(await select(db, "select path from sources where role = 'records'")).toEqual([[files[1]]]);

  expect(await ingest(files, { db })).toEqual({ added: forgotten });
  expect((await derivedRows(db)).updates).toEqual(whole.updates);
});

test('forget keeps to its cluster, and makes no database', async () => {
  const db = scratch('history.duckdb');
  await expect(forget({ db, before: '2030-01-01' })).rejects.toThrow(/no history/);
  for (const cluster of ['east', 'west']) await ingest(nights(1), { db, cluster });
  await forget({ db, before: '2030-01-01', cluster: 'east' });
  expect(await select(db, 'select cluster from records union select cluster from workloads')).toEqual([['west']]);
});
