import { expect, it } from 'vitest';
import { decodeTimeline } from '../../../parsers/timeline/decode.js';
import { Service } from '../../controllers/timeline/service.js';

const decode = (content: any) => decodeTimeline({ source: 0, line: 1, record: 1, time: null, origin: null, content });
const [{ deployment, tasks }] = new Service().stage().timeline;

it('keeps nanoseconds, reads the zero time as unset, and needs no counters', () => {
  expect(decode({ at_utc: '1970-01-01T00:00:01.00000012Z', deployment, tasks, extra: 1 })).toMatchObject([
    { subject: 'Timeline/shop/checkout', at: 1_000_000_120n, fact: { type: 'stage', deployment: { startedAt: null } } },
  ]);
});

it('reads a lone deployment, and one refusal for each negative case', () => {
  expect(decode(deployment)).toMatchObject([{ fact: { type: 'deployment' } }]);
  expect(decode({ negative_cases: { a: 'conflict', b: 'conflict' } })).toMatchObject([
    { subject: 'Timeline//', fact: { attempt: 'a' } },
    { subject: 'Timeline//', fact: { attempt: 'b' } },
  ]);
});

it.each([
  ['tasks.0.actual_status', { deployment, tasks: [{ ...tasks[0], actual_status: 'asleep' }] }],
  ['at_utc', { at_utc: 'noon', deployment, tasks }],
  ['available', { deployment, tasks, available: 'two' }],
  ['max_surge', { ...deployment, max_surge: -1 }],
])('names the field that does not fit: %s', (field, content) => {
  expect(decode(content)).toEqual({ skipped: expect.stringContaining(field) });
});
