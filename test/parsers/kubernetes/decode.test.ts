import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeKubernetes } from '../../../parsers/kubernetes/decode.js';
import { applyPatch } from '../../../src/core/json-patch.js';
import { parseTime } from '../../../src/core/time.js';
import { condition, job, observe, patch, recordOf, review, time } from './records.js';

const decode = (content: object, role: 'records' | 'spec' = 'records') => decodeKubernetes(recordOf(content), role);
const rollout = (spec: object) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Rollout',
  metadata: { name: 'web' },
  spec,
});

describe('a plain object', () => {
  it('is a manifest until it shows signs of having been stored', () => {
    expect(observe([{ ...rollout({}), status: { canary: {} } }, job(7)])).toMatchObject([
      { subject: 'Rollout//web', fact: { type: 'manifest' } },
      { subject: 'Job/shop/report', fact: { verb: 'seen', basis: 'stored', resourceVersion: 7n } },
    ]);
    expect(decode(job(7), 'spec')).toMatchObject([{ fact: { type: 'manifest' } }]);
  });

  it('keeps the whole spec, with null as absent', () => {
    const spec = { revisionHistoryLimit: 2, strategy: { canary: { steps: [{ setHeaderRoute: { name: 'a' } }] } } };
    expect(observe([rollout({ ...spec, replicas: null })])[0]?.fact.object.spec).toEqual(spec);
  });

  it('files an autoscaler under its target', () => {
    const autoscaler = {
      ...rollout({ scaleTargetRef: { kind: 'Rollout', name: 'api' } }),
      apiVersion: 'autoscaling/v2',
    };
    expect(decode({ ...autoscaler, kind: 'HorizontalPodAutoscaler' })).toMatchObject([{ subject: 'Rollout//api' }]);
  });
});

it.each([
  ['another kind', { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' } }],
  ["another project's Job", { ...job(1), apiVersion: 'batch.volcano.sh/v1alpha1' }],
  ["a metric's Job", job(1, {}, {}, { ownerReferences: [{ kind: 'AnalysisRun', name: 'a', controller: true }] })],
  ['a dry run', review(job(1), job(1), { dryRun: true })],
  ['an object that has no name yet', review(null, job(null, {}, {}, { name: undefined, generateName: 'a-' }))],
])('passes over %s', (_, content) => expect(decode(content)).toBe('unrelated'));

it.each([
  ['spec.strategy.canary.steps[0].setWeight', rollout({ strategy: { canary: { steps: [{ setWeight: '5' }] } } })],
  ['request.oldObject.status.failed', review(job(1, { failed: 'one' }), job(1))],
  ['response.patch', review(job(1), job(1), {}, { allowed: true, patch: '???x' })],
  [
    'response.patch[0]',
    review(job(1), job(1), {}, { allowed: true, patch: patch({ op: 'add', path: '/status/conditions', value: 5 }) }),
  ],
])('names %s when it does not fit', (field, content) =>
  expect(decode(content)).toEqual({ skipped: expect.stringContaining(`${field}: `) }),
);

it('never throws, whatever a field holds', () => {
  const paths = ['', '/kind', '/object', '/object/metadata', '/object/metadata/managedFields', '/oldObject/status'];
  const sound = review(job(1), job(1), {}, { allowed: true });
  const places = fc.constantFrom('/response', '/response/patch', ...paths.map((path) => `/request${path}`));
  fc.assert(
    fc.property(places, fc.jsonValue(), (path, value) => {
      expect(decode(applyPatch(sound, [{ op: 'add', path, value }]) as object)).toBeTruthy();
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe('the time of a review', () => {
  const managed = (second: number, fieldsV1 = {}) => ({ managedFields: [{ time: time(second), fieldsV1 }] });
  const failed = { conditions: [condition('Failed', 'DeadlineExceeded', 30)] };

  it.each([
    ['a changed managedFields entry', review(job(1, {}, {}, managed(9)), job(1, failed, {}, managed(9, { a: {} }))), 9],
    ['a changed status time', review(job(1, {}, {}, managed(40)), job(1, failed, {}, managed(40))), 30],
    ['the creation', review(null, job(null, {}, {}, { creationTimestamp: time(3) })), 3],
    ['the newest stamp, for a deletion', review(job(1, failed, {}, managed(9)), null), 30],
  ])('comes from %s', (_, content, second) =>
    expect(decode(content)).toMatchObject([{ at: parseTime(time(second)), fact: { timed: false } }]),
  );

  it("is the envelope's if there is one", () =>
    expect(decodeKubernetes({ ...recordOf(review(job(1), job(1, failed))), time: 5n }, 'records')).toMatchObject([
      { at: 5n, fact: { timed: true } },
    ]));
});
