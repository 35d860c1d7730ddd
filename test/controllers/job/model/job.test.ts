import { describe, expect, it } from 'vitest';
import { departures } from '../../../../src/controllers/job/model/accounting.js';
import { serverChecks } from '../../../../src/controllers/job/model/server-rules.js';
import { inferVersions } from '../../../../src/controllers/job/model/versions.js';
import { releases } from '../../../../src/core/release.js';
import { condition, job, observe, time } from '../../../parsers/kubernetes/records.js';

const started = (status: object = {}, spec: object = {}) =>
  observe([job(1, { startTime: time(10), uncountedTerminatedPods: {}, ...status }, spec)])[0]?.fact.object;
const ended = (...types: string[]) => ({ conditions: types.map((type) => condition(type)) });
const failed = ended('FailureTarget', 'Failed');
const complete = { ...ended('SuccessCriteriaMet', 'Complete'), completionTime: time(20) };
const indexed = { completionMode: 'Indexed', completions: 3, parallelism: 3 };
const pod = (spec: object, suspend = false) => ({ suspend, template: { spec } });
const waiting = (spec: object) => started({ startTime: null }, pod(spec, true));

describe("the API server's rules", () => {
  const broken = (before: any, after: any, versions = releases('1.34', '1.34')) =>
    serverChecks(before, after, true, versions).map(({ id }) => id);

  it.each([
    ['negative-counter', started(), started({ active: -1 })],
    ['uncounted-uids', started(), started({ uncountedTerminatedPods: { failed: ['a'], succeeded: ['a'] } })],
    ['failed-fell', started({ failed: 1 }), started()],
    ['succeeded-fell', started({ succeeded: 1 }), started()],
    ['condition-withdrawn', started(failed), started()],
    ['both-ends', started(), started(ended('SuccessCriteriaMet', 'FailureTarget'))],
    ['completion-time', started(complete), started({ ...complete, completionTime: time(30) })],
    ['finished-with-work', started(), started({ ...failed, active: 1 })],
    ['start-time', started(), started({ startTime: time(11) })],
    ['indexes', started({}, indexed), started({ completedIndexes: '1,0' }, indexed)],
    ['indexes', started({}, indexed), started({ completedIndexes: '0-3' }, indexed)],
    ['unannounced-end', started(), started(ended('Failed'))],
    ['finished-while-terminating', started(), started({ ...failed, terminating: 1 })],
    ['ready-above-active', started(), started({ ready: 1 })],
    ['immutable-spec', started(), started({}, { managedBy: 'a.test/b' })],
    ['completions', started({}, { completions: 1 }), started({}, { completions: 2 })],
    ['template', started({}, pod({})), started({}, pod({ nodeSelector: { a: 'b' } }))],
    ['suspended-template', waiting({ containers: [{}] }), waiting({ containers: [{ resources: { limits: {} } }] })],
  ])('report %s', (id, before, after) => expect(broken(before, after)).toEqual([id]));

  it.each([
    ['a resumption', started(ended('Suspended')), started({ startTime: time(15) })],
    ['a queue placing a suspended Job', waiting({}), waiting({ affinity: { nodeAffinity: {} }, tolerations: [{}] })],
    [
      'an Indexed Job being scaled down',
      started({ completedIndexes: '0-2' }, indexed),
      started({ completedIndexes: '0-2' }, { ...indexed, completions: 2, parallelism: 2 }),
    ],
    ['a Job that ended before the cluster was upgraded', null, started(ended('Failed'))],
  ])('allow %s', (_, before, after) => expect(broken(before, after)).toEqual([]));

  it('apply only if they hold in every release that is possible', () => {
    expect(broken(started(), started(ended('Failed')), releases('1.29'))).toEqual([]);
  });
});

describe("the controller's habits", () => {
  const odd = (before: any, after: any) => departures({ before, after, consecutive: true }).map(({ id }) => id);
  const listed = { uncountedTerminatedPods: { failed: ['a'] } };
  const ending = (reason: string, spec: object, type = 'Failed') =>
    odd(started(listed, spec), started({ failed: 1, conditions: [condition(type, reason)] }, spec));

  it('count each pod that leaves the uncounted list, once', () => {
    expect(odd(started(listed), started({ failed: 1 }))).toEqual([]);
    expect(odd(started(listed), started({ failed: 2 }))).toEqual(['failed-count']);
    expect(odd(started({}, indexed), started({ succeeded: 2, completedIndexes: '0,2' }, indexed))).toEqual([]);
  });

  it('end a Job only on the grounds given', () => {
    expect(ending('BackoffLimitExceeded', { backoffLimit: 0 })).toEqual([]);
    expect(ending('BackoffLimitExceeded', { backoffLimit: 1 })).toEqual(['groundless-end']);
    expect(ending('DeadlineExceeded', { activeDeadlineSeconds: 3 })).toEqual([]);
    expect(ending('DeadlineExceeded', { activeDeadlineSeconds: 60 })).toEqual(['groundless-end']);
    expect(ending('CompletionsReached', {}, 'Complete')).toEqual(['groundless-end']);
  });

  it('allow for restarts in place, a success policy and another controller', () => {
    expect(ending('BackoffLimitExceeded', pod({ restartPolicy: 'OnFailure' }))).toEqual([]);
    expect(ending('SuccessPolicy', { successPolicy: {} }, 'Complete')).toEqual([]);
    expect(ending('BackoffLimitExceeded', { managedBy: 'a.test/b' })).toEqual([]);
  });
});

it.each([
  [started({ ready: 0 }), releases('1.24', '1.28')],
  [started({ terminating: 0, ...ended('Failed') }), releases('1.29', '1.30')],
  [started({ terminating: 0, conditions: [condition('FailureTarget', 'PodFailurePolicy')] }), releases('1.29')],
  [started(complete), releases('1.31')],
  [started({ ready: 0 }, { managedBy: 'a.test/b' }), releases('1.32')],
])('infers the releases that can have written a Job (%#)', (object, range) => {
  expect(inferVersions(object)).toEqual(range);
});
