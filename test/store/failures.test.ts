import { expect, test } from 'vitest';
import type { Update } from '../../src/core/report.js';
import { SECOND } from '../../src/core/time.js';
import { judgeChanges } from '../../src/store/failures.js';

const START = Date.UTC(2027, 0, 1);

const timeOf = (minute: string | undefined): string | null =>
  minute ? new Date(START + Number(minute) * 60_000).toISOString() : null;

const minuteOf = (at: bigint | null): number | string => (at === null ? '' : (Number(at / SECOND) - START / 1000) / 60);

/** `change aborted 1-5` settled at minute 5, and `1~5` was cut off there. */
function changeOf(words: string) {
  const [beganAs, outcome, span = ''] = words.split(' ');
  const [from, to] = span.split(/[-~]/).map(timeOf);
  return { update: { beganAs, outcome, from, to } as Update, settled: /-\d/.test(span) };
}

/** `2-3 0` is during update 0, and `2-` at rest and ongoing. */
function errorOf(words: string) {
  const [span = '', update] = words.split(' ');
  const [from = null, to = null] = span.split('-').map(timeOf);
  return { severity: 'error' as const, ignored: null, update: update ? Number(update) : null, from, to, ongoing: !to };
}

test.each([
  ['a good deploy', ['change completed 1-5'], [], [false]],
  ['a first deploy', ['first-deploy failed 1-'], ['2- 0'], [null]],
  ['one that has not ended', ['change in-progress 1-'], ['2- 0'], [null]],
  ['a superseded one', ['change superseded 1~2', 'change completed 2-5'], [], [false, false]],
  ['an abort and a retry', ['change aborted 1-5', 'retry completed 6-9'], [], ['aborted 1-5', false]],
  ['a retry before the abort is done', ['change aborted 1~5', 'retry completed 5-9'], [], ['aborted 1-9', false]],
  ['an abort, then a rollback', ['change aborted 1-5', 'rollback rolled-back 7-9'], [], ['aborted 1-5', false]],
  ['a passed deadline', ['change failed 1-'], [], ['failed 1-']],
  [
    'a fix that fails',
    ['change failed 1~3', 'change failed 3~6', 'change completed 6-9'],
    [],
    ['failed 1-9', 'failed 3-9', false],
  ],
  ['a rollback', ['change completed 1-5', 'rollback rolled-back 7-9'], [], ['rolled-back 1-9', false]],
  [
    'a rollback after an error',
    ['change completed 1-5', 'rollback rolled-back 7-9'],
    ['6-8'],
    ['rolled-back 6-9', false],
  ],
  ['a rollback that is aborted', ['change completed 1-5', 'rollback aborted 7-9'], [], ['rolled-back 1-', false]],
  [
    'a rollback with a dip',
    ['change superseded 1~5', 'rollback rolled-back 5-9'],
    ['8-12 1'],
    ['rolled-back 1-12', false],
  ],
  ['an error during it', ['change completed 1-5'], ['2-3 0'], ['error 2-3']],
  ['an error after it', ['change completed 1-5', 'change completed 20-25'], ['8-9'], ['error 8-9', false]],
  ['an error before it', ['change completed 5-9'], ['2-7'], [false]],
  ['a relapse', ['change completed 1-5'], ['6-7', '30-'], ['error 6-']],
  ['another error a day later', ['change completed 1-5'], ['6-7', '1500-'], ['error 6-7']],
])('%s', (_, updates, errors, expected) => {
  const results = judgeChanges(updates.map(changeOf), errors.map(errorOf));
  expect(
    results.map(
      ({ failed, failure, failedAt, restoredAt }) =>
        failed && `${failure} ${minuteOf(failedAt)}-${minuteOf(restoredAt)}`,
    ),
  ).toEqual(expected);
});

test('a warning fails nothing', () => {
  const warning = { ...errorOf('2-3 0'), severity: 'warning' as const };
  expect(judgeChanges([changeOf('change completed 1-5')], [warning])).toMatchObject([{ failed: false }]);
});
