import { join } from 'node:path';
import { expect, test } from 'vitest';
import { histories } from '../../src/api/common/histories.js';
import { stepThrough } from '../../src/api/replay.js';
import { ingest } from '../../src/index.js';
import { entriesAsText } from '../../src/output/replay/text.js';
import { painter } from '../../src/output/text/layout.js';
import { folderWith } from '../parsers/input/fixtures.js';
import { HEALTHY, OUTAGE, RECORDINGS, fileOf, logOf, logPath } from '../recordings.js';

const outage = await stepThrough([logPath(OUTAGE)], {});

test('a sync shows what it read, what the model decides and why, and what it wrote', () => {
  expect(outage.stateAt('937').turn).toMatchObject({
    line: 930,
    available: 7,
    read: {
      groups: [
        { role: 'stable', size: 4, available: 1 },
        { role: 'new', size: 9, available: 9 },
      ],
    },
    decisions: [
      {
        observed: { from: 9, to: 6 },
        result: 'reproduced',
        why: expect.stringContaining('3 of them not available'),
        findings: [{ rule: 'availability-dip', role: 'cause' }],
      },
    ],
  });
});

test('idle syncs are folded, and none is lost', () => {
  const entries = outage.entries();
  expect(entries.length).toBeLessThan(outage.frames.length);
  expect(entries.reduce((count, entry) => count + (entry.type === 'idle' ? entry.count : 1), 0)).toBe(
    outage.frames.length,
  );
});

test.each(['933', 'L937', 'controller.log.gz:937', '11:37:10.159', '2026-12-25T11:37:10.17Z'])('--at %s', (at) => {
  expect(outage.stateAt(at).turn.line).toBe(930);
});

test('--at follows a file that is newest first', async () => {
  const lines = logOf(OUTAGE);
  const reversed = await stepThrough([fileOf(lines.toReversed())], {});
  expect(reversed.stateAt(String(lines.length + 1 - 933)).available).toBe(7);
});

test.each([
  ['1', /begins at line/],
  ['2020-01-01', /begins at 2026-12-25T/],
  ['noon', /is not a time/],
  ['other.log:5', /FILE is one of/],
])('--at %s is refused with the way out', (at, message) => {
  expect(() => outage.stateAt(at)).toThrow(message);
});

test('several files are told apart, within 80 columns', async () => {
  const history = await stepThrough([join(RECORDINGS, 'argo-abort-retry-v1.9.1')], {});
  const text = entriesAsText(history.workload, history.entries(), history.paths, painter(false));
  expect(text).toMatch(/lab-user aborts \(A\d+\)/);
  expect(text.split('\n').filter((line) => line.length > 80 && !line.includes('lines of'))).toEqual([]);
  expect(() => history.stateAt('100')).toThrow(/FILE:100/);
});

function textsAt({ eachLine }, wanted: number[]) {
  const texts: string[] = [];
  eachLine(({ line, text }) => wanted.includes(line) && texts.push(text));
  return texts;
}

test('a database gives the same history and source lines as its files', async () => {
  const db = join(folderWith({}), 'history.duckdb');
  await ingest([logPath(OUTAGE)], { db });
  expect((await stepThrough([], { db })).entries()).toEqual(outage.entries());
  expect(textsAt(await histories([], { db }), [937])).toEqual([logOf(OUTAGE)[936]]);
}, 30_000);

test('source lines are kept from a long input too', async () => {
  const lines = Array.from({ length: 12 }, () => logOf(HEALTHY)).flat();
  const wanted = [150, lines.length - 50];
  expect(textsAt(await histories([fileOf(lines)]), wanted)).toEqual(wanted.map((line) => lines[line - 1]));
}, 30_000);
