import { expect, it } from 'vitest';
import { parseTime } from '../../src/core/time.js';
import { order } from '../../src/kubernetes/order/order.js';
import {
  audited,
  condition,
  deployment,
  event,
  observe,
  pod,
  review,
  scale,
  scaleReview,
  time,
  watched,
} from '../parsers/kubernetes/records.js';

const ordered = (...files: object[][]) => order(files.flatMap(observe));
const told = (...files: object[][]) =>
  ordered(...files).map(({ fact }: any) => `${fact.verb ?? fact.action} ${fact.resourceVersion} ${fact.basis}`);
const changed = (raw: object) => watched('MODIFIED', raw);
const stamped = (second: number) => ({ conditions: [condition('Available', undefined, second)] });
const patched = (second: number, responseObject: any) =>
  audited('patch', `${responseObject.kind.toLowerCase()}s/web`, second, { responseObject });
const edit = (version: number, from: number, to: number) =>
  review(deployment(version, from), deployment(version, to), { subResource: undefined });

it('gives a version that three sources show the actor and time of the write that made it', () => {
  const audit = [patched(5, deployment(2, 3)), patched(9, deployment(2, 3))];
  expect(ordered([changed(deployment(2, 3))], audit, [edit(1, 1, 3)]).slice(1)).toMatchObject([
    { at: parseTime(time(5)), fact: { basis: 'stored', actor: 'admin', timed: true } },
  ]);
});

it('keeps a scale once, just before its version', () => {
  const audit = [audited('patch', 'deployments/web/scale', 5, { responseObject: scale(3, 2) })];
  const watch = [changed(deployment(1, 1)), changed(deployment(2, 3))];
  expect(told(watch, audit, audit, [scaleReview(3)])).toEqual(['update 1 stored', 'scale 2 stored', 'update 2 stored']);
});

it('folds the reviews of one scale, and refuses one that was denied or left no trace', () => {
  expect(told([scaleReview(3), scaleReview(3, 's2', { allowed: false })])).toEqual(['scale null refused']);
  expect(told([scaleReview(3), deployment(2, 1)])[0]).toBe('scale null refused');
  expect(told([scaleReview(3), scaleReview(4, 's2'), deployment(3, 4)])[0]).toBe('scale null attempted');
});

it('refuses an attempt that a running watch does not show', () => {
  const watch = [changed(deployment(1, 1)), changed(pod(5))];
  expect(told(watch, [edit(1, 1, 3)])[1]).toBe('update 1 refused');
  expect(told(watch.slice(0, 1), [edit(1, 1, 3)])[1]).toBe('update 1 attempted');
});

it("makes one deletion of a review, an audit event and a watch's change", () => {
  const terminating = pod(2, { deletionTimestamp: time(35) });
  const audit = [audited('delete', 'pods/web-abc-x', 5, { responseObject: terminating })];
  expect(told([changed(terminating)], audit, [review(pod(1), null)])).toEqual(['seen 1 stored', 'delete 2 stored']);
});

it('dates an attempt that leaves no stamp by the next record', () => {
  const file = [deployment(1, 1, stamped(1)), scaleReview(3), deployment(2, 3, stamped(50))];
  expect(ordered(file)[1]?.at).toBe(parseTime(time(50)));
});

it('places a write with no body among the versions of a watch by its time', () => {
  const watch = [1, 20, 40].map((second) => changed(deployment(second, 1, stamped(second))));
  expect(told(watch, [audited('patch', 'deployments/web', 20.5)])[1]).toBe('write null stored');
});

it('numbers what was sent by the version with its content', () => {
  const audit = [audited('update', 'deployments/web', 5, { requestObject: deployment(1, 3) })];
  expect(ordered([changed(deployment(2, 3))], audit)).toMatchObject([
    { fact: { resourceVersion: 2n, actor: 'admin' } },
  ]);
});

it('merges kinds by time when their resourceVersions are counted apart', () => {
  const audit = [pod(901), deployment(1, 1), pod(902), deployment(2, 2), pod(903)].map((raw, i) =>
    patched(i * 100, raw),
  );
  expect(ordered(audit).map(({ line }) => line)).toEqual([1, 2, 3, 4, 5]);
});

it('does not let a write that changed nothing carry the clock forward', () => {
  const audit = [patched(5, pod(8)), patched(9, pod(9)), patched(500, deployment(1, 1))];
  expect(ordered(audit).map(({ at }) => at)).toEqual([5, 5, 9].map((second) => parseTime(time(second))));
});

it('keeps each Event once, with its highest count, where its time puts it', () => {
  const versions = [deployment(1, 1, stamped(1)), deployment(2, 1, stamped(9))];
  expect(ordered([event({ count: 4 })], [event({ count: 2 })], versions).map(({ fact }: any) => fact.count)).toEqual([
    undefined,
    4,
    undefined,
  ]);
});
