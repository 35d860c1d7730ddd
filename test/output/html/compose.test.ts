import { expect, test } from 'vitest';
import { histories } from '../../../src/api/common/histories.js';
import { compose } from '../../../src/output/html/compose.js';
import { keyOf } from '../../../src/output/html/data.js';
import { ticksIn, within } from '../../../src/output/html/page/axis.js';
import { OUTAGE, logPath } from '../../recordings.js';

const replayed = await histories([logPath(OUTAGE)]);
const material = {
  ...replayed,
  whatIfs: [],
  framesOf: (id: string) => replayed.frames.get(id)!,
};

test('keeps a typical incident whole', () => {
  const { notices, sections } = compose(material);
  expect(notices).toEqual([]);
  expect(sections[0]!.points.filter(({ afterGap }) => afterGap)).toEqual([]);
});

test('short of room, keeps what surrounds the worst finding, and says so', () => {
  const { notices, sections, lines } = compose(material, { points: 12, findings: 1, characters: 40 });
  const { points, findings } = sections[0]!;
  expect(points).toHaveLength(12);
  expect(points[0]!.afterGap).toBe(true);
  expect(points.map(({ available }) => available)).toContain(1);
  expect(notices.join()).toMatch(/keeps the 12 that lie nearest to the findings.*the worst 1 /);
  for (const cited of findings[0]!.evidence) expect(lines[keyOf(cited)]).toMatch(/^time=.{35}… \(\d+ more/);
});

test('the time axis reads from hours to milliseconds', () => {
  const origin = Date.parse('2026-03-02T09:59:58Z') / 1000;
  const labels = (from: number, to: number) => ticksIn([from, to], 3, origin).map(({ label }) => label);
  expect(labels(0, 3 * 3600)).toEqual(['03-02 10:00', '03-02 11:00', '03-02 12:00']);
  expect(labels(1.9985, 2.0012)).toEqual(['09:59:59.999', '10:00:00.000', '10:00:00.001']);
  expect(within([8, 12], [0, 10])).toEqual([6, 10]);
});
