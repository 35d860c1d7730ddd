import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { gather } from '../../../../src/api/common/gather.js';
import { syncDirection } from '../../../../src/controllers/argo/log/direction.js';
import { groupBy } from '../../../../src/core/collections.js';
import { orderLog } from '../../../../src/core/log-order.js';
import { logLine } from '../../../parsers/input/fixtures.js';
import { ENVELOPES, type Row, TABLES, stamped } from '../../../parsers/input/renderings.js';
import { HEALTHY, OUTAGE, fileOf, logOf } from '../../../recordings.js';

const { plain, kubectl, docker } = ENVELOPES;

const factsIn = (...files: string[][]) =>
  gather(files.map(fileOf), {}, (history) =>
    history
      .subjects()
      .filter((subject) => subject.startsWith('Rollout/'))
      .flatMap((subject) => orderLog(history.about(subject), syncDirection).map(({ fact }) => fact)),
  );

describe.each([HEALTHY, OUTAGE])('the lines of %s', (recording) => {
  const rows = stamped(logOf(recording).filter((line) => line.startsWith('time=')));
  const secondOf = ({ line }: Row): string => line.slice(0, line.indexOf(' '));
  const seconds = [...groupBy(rows, secondOf).values()];
  // A piece that lies within one second could as well be an extract, so each has lines in two.
  const busy = seconds.filter((second) => second.some(({ line }) => line.includes('Started syncing rollout')));
  const place = fc.integer({ min: rows.indexOf(busy[2]![0]!), max: rows.indexOf(busy.at(-2)![0]!) });
  const runs = { seed: 1, numRuns: 20, endOnFailure: true };
  async function expectSame(...files: string[][]) {
    expect(await factsIn(...files)).toEqual(await factsIn(plain(rows)));
  }

  it('are put in order when newest first', () => expectSame(plain(rows.toReversed())));

  it('are put in order when reversed within each second', () =>
    expectSame(plain(seconds.flatMap((second) => second.toReversed()))));

  it('are put in order when shuffled with fine times', async () => {
    const [shuffled = []] = fc.sample(fc.shuffledSubarray<Row>(rows, { minLength: rows.length }), runs);
    await expectSame(kubectl(shuffled));
  });

  it('are put in order when a later pod comes first', () =>
    fc.assert(
      fc.asyncProperty(place, (cut) => expectSame(plain([...rows.slice(cut), ...rows.slice(0, cut)]))),
      runs,
    ));

  it('are joined from rotated files, wherever those were cut', () =>
    fc.assert(
      fc.asyncProperty(place, (cut) => expectSame(plain(rows.slice(cut)), plain(rows.slice(0, cut)))),
      runs,
    ));

  it('count once where exports in any envelopes overlap', () => {
    const form = fc.constantFrom(plain, kubectl, docker, (part: Row[]) => TABLES.commas!(part.toReversed()));
    const property = fc.asyncProperty(place, fc.nat(200), form, form, (cut, shared, later, earlier) =>
      expectSame(later(rows.slice(cut)), earlier(rows.slice(0, cut + shared))),
    );
    return fc.assert(property, runs);
  });
});

it('keeps real repeats, in one file and across a seam', async () => {
  const [start = '', paused = ''] = ['Started syncing rollout', 'Adding pause reason CanaryPauseStep'].map(logLine);
  const [before = '', after = ''] = ['09:59:59', '10:00:01'].map((clock) => paused.replace('10:00:00', clock));
  expect(await factsIn([start, start, start])).toHaveLength(3);
  expect(await factsIn([before, start], [paused, start, after])).toHaveLength(5);
});
