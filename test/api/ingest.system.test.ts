import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check } from '../../src/api/check.js';
import { ingest } from '../../src/api/ingest.js';
import type { Report } from '../../src/core/report.js';
import { scratch, select } from '../store/scratch.js';

const LOG = 'samples/argo/outage/controller.log';
const lines = readFileSync(LOG, 'utf8').trimEnd().split('\n');

function fileOf(piece: string[]): string {
  const path = scratch('piece.log');
  writeFileSync(path, `${piece.join('\n')}\n`);
  return path;
}

/** The first line from `start` on with two lines of its own second on either side. */
function midSecond(start: number): number {
  const secondOf = (index: number) => /^time="(.{19})/.exec(lines[index] ?? '')?.[1];
  const cut = lines.findIndex((_, i) => i >= start && secondOf(i - 2) && secondOf(i - 2) === secondOf(i + 2));
  expect(cut).toBeGreaterThan(0);
  return cut;
}

const placeless = ({ verdict, workloads, findings }: Report): unknown =>
  JSON.parse(JSON.stringify({ verdict, workloads, findings }), (key, value) =>
    ['path', 'line', 'record'].includes(key) ? undefined : value,
  );

const count = async (db: string, view: string): Promise<unknown> =>
  (await select(db, `select count(*)::int from ${view}`))[0]?.[0];

test.each([
  ['the earlier first', (early: string[], late: string[]) => [early, late]],
  ['the later first', (early: string[], late: string[]) => [late, early]],
  ['one of them newest first', (early: string[], late: string[]) => [early, late.toReversed()]],
])('two overlapping pieces, cut in mid-second, are the whole log: %s', async (_, arrange) => {
  const whole = await check([LOG]);
  expect(whole.verdict).toBe('fail');
  // Once with a long overlap, and once with a few lines in the thick of the outage.
  const outage = midSecond(whole.workloads[0]!.findings[0]!.evidence.find(({ role }) => role === 'cause')!.line - 3);
  for (const [from, to] of [
    [midSecond(lines.length / 3), midSecond((lines.length * 2) / 3)],
    [outage - 3, outage + 4],
  ]) {
    const db = scratch('history.duckdb');
    for (const piece of arrange(lines.slice(0, to), lines.slice(from))) await ingest([fileOf(piece)], { db });
    expect(await count(db, 'records')).toBe(whole.inputs[0]?.records);
    expect(placeless(await check([], { db }))).toEqual(placeless(whole));
  }
});
