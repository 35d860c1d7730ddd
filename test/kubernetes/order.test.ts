import { expect, it } from 'vitest';
import { parseTime } from '../../src/core/time.js';
import { order } from '../../src/kubernetes/order/order.js';
import { transitions } from '../../src/kubernetes/transitions.js';
import { job, observe, patch, review, time } from '../parsers/kubernetes/records.js';

const active = (version: number, pods: number, metadata = {}) => job(version, { active: pods }, {}, metadata);
const write = (version: number, from: number, to: number, response?: object) =>
  review(active(version, from), active(version, to), {}, response);
const told = (...files: object[][]) =>
  order(files.flatMap(observe)).map(({ fact }: any) => `${fact.verb} ${fact.object.status.active} ${fact.basis}`);

it('confirms an attempt by the next old object, and leaves the last one open', () => {
  expect(told([write(9, 0, 1), write(10, 1, 2)])).toEqual(['seen 0 stored', 'update 1 stored', 'update 2 attempted']);
});

it('folds duplicates, and refuses a write that any webhook denied', () => {
  const file = [write(1, 0, 1, { allowed: true }), write(1, 0, 1, { allowed: false })];
  expect(told(file)).toEqual(['seen 0 stored', 'update 1 refused']);
});

it('takes a later attempt on the same version as proof that the first was not stored', () => {
  expect(told([write(1, 0, 1), write(1, 0, 2)]).slice(1)).toEqual(['update 1 refused', 'update 2 attempted']);
});

it('lets the stored content decide between rivals', () => {
  expect(told([write(1, 0, 1), write(1, 0, 2), active(2, 1)]).slice(1)).toEqual([
    'update 2 refused',
    'update 1 stored',
  ]);
});

it('refuses a write from a stale copy, and a deletion that the object outlived', () => {
  expect(told([review(active(5, 0), active(4, 1))])[1]).toBe('update 1 refused');
  expect(told([review(active(5, 0), null), active(6, 1)])[1]).toBe('delete 0 refused');
});

it('refuses a creation under a name that was taken', () => {
  const again = review(null, job(null, { active: 9 }, {}, { uid: 'u2' }));
  expect(told([write(1, 0, 1), again, write(2, 1, 2)])).toContain('create 9 refused');
});

it('applies the patch of a response in another file', () => {
  const response = { uid: 'r1', allowed: true, patch: patch({ op: 'replace', path: '/status/active', value: 5 }) };
  expect(told([{ response }], [write(1, 0, 1)])[1]).toBe('update 5 attempted');
});

it('drops a change of status that is sent to the main resource', () => {
  expect(told([review(active(1, 0), active(1, 7), { subResource: undefined })])[1]).toBe('update 0 attempted');
});

it("keeps a file's order among attempts on different objects", () => {
  const other = (pods: number) => active(1, pods, { name: 'other', uid: 'u2' });
  const updates = told([write(50, 0, 1), review(other(0), other(7)), write(51, 1, 2)]).filter((each) =>
    /^u/.test(each),
  );
  expect(updates).toEqual(['update 1 stored', 'update 7 attempted', 'update 2 attempted']);
});

it('gives one result for any order of the files', () => {
  const files = [[write(1, 0, 1), write(2, 1, 2)], [write(2, 1, 2), write(3, 2, 3)], [write(3, 2, 4)], [active(2, 1)]];
  const result = (given: object[][]) =>
    order(given.flatMap(observe)).map(({ source, ...rest }) => ({ ...rest, file: files.indexOf(given[source]!) }));
  expect(result(files)).toHaveLength(5);
  expect(result(files.toReversed())).toEqual(result(files));
});

it('never lets an estimated time run backwards', () => {
  const ordered = order(observe([job(2, { startTime: time(5) }), job(1, { startTime: time(9) })]));
  expect(ordered.map(({ at }) => at)).toEqual([parseTime(time(9)), parseTime(time(9))]);
});

it('pairs versions within a uid, and never with a mere attempt', () => {
  const file = [write(1, 0, 1), active(3, 2), active(8, 3, { uid: 'u2' })];
  const pairs = [...transitions(order(observe(file)), 'Job')];
  expect(pairs.map(({ before, consecutive }) => [before?.status.active, consecutive])).toEqual([
    [undefined, false],
    [0, true],
    [0, false],
    [undefined, false],
  ]);
});
