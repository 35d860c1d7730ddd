import { expect, test } from 'vitest';
import { decodeLogLine } from '../../../parsers/argo/log/decode.js';
import type { InputRecord } from '../../../src/core/record.js';
import { parseTime } from '../../../src/core/time.js';
import { logLine } from '../input/fixtures.js';

const TIME = '2026-03-02T10:00:00Z';
const SCALED = 'Scaled down ReplicaSet cart-7d769bcb95 (revision 1) from 5 to 4';
const RESIZE = { type: 'resized', hash: '7d769bcb95', from: 5, to: 4, up: false, revision: 1 };
const ECHO = `Event(v1.ObjectReference{Kind:"Rollout", Namespace:"shop", Name:"cart", UID:"1"}): type: 'Normal' reason: 'ScalingReplicaSet' ${SCALED}`;

const decode = (content: InputRecord['content'], collected?: string) =>
  decodeLogLine({ content, source: 0, line: 1, record: 1, time: parseTime(collected), origin: null });

test.each([
  ['text', logLine(SCALED)],
  ['JSON', { time: TIME, level: 'info', msg: SCALED, namespace: 'shop', rollout: 'cart' }],
  ['terminal', `INFO[${TIME}] ${SCALED}  namespace=shop rollout=cart`],
])('reads a %s line', (_, content) => {
  expect(decode(content)).toMatchObject([
    { subject: 'Rollout/shop/cart', at: parseTime(TIME), fact: { ...RESIZE, copy: 'in-place' } },
  ]);
});

test.each([
  ['text', `time="${TIME}" level=info msg=${JSON.stringify(ECHO)}`],
  ['klog', `I0302 10:00:00.123456       1 event.go:282] ${ECHO}`],
])('reads an event’s echo in %s', (_, line) => {
  expect(decode(line)).toMatchObject([{ subject: 'Rollout/shop/cart', fact: { ...RESIZE, copy: 'echo' } }]);
});

test('undoes the escapes that Go has and JSON lacks', () => {
  const line = logLine('roCtx.reconcile err ?').replace('?', String.raw`\x1b\a \"caf\u00e9\" \U0001f600\\`);
  expect(decode(line)).toMatchObject([{ fact: { type: 'sync-error', text: '\x1b\x07 "café" 😀\\' } }]);
});

test('takes no text within a value for a field', () => {
  const line = logLine('roCtx.reconcile err " rollout=other').replace(' namespace', ' error="a rollout=other"$&');
  expect(decode(line)).toMatchObject([{ subject: 'Rollout/shop/cart' }]);
});

test('keeps a patch’s nulls and unknown fields', () => {
  const status = { abort: null, availableReplicas: 3, novel: [1] };
  expect(decode(logLine(`Patched: ${JSON.stringify({ status })}`))).toMatchObject([{ fact: { status } }]);
});

test.each(['{"status":{"replicas":', '{"status":{"replicas":"3"}}', '{"status":{"conditions":[null]}}', '[]'])(
  'skips the damaged patch %s',
  (patch) => {
    expect(decode(logLine(`Patched: ${patch}`))).toHaveProperty('skipped');
  },
);

test('skips a line that is cut within its message, where 40 could read as 4', () => {
  expect(decode(logLine(SCALED).replace(/" namespace.*/, ''))).toHaveProperty('skipped');
});

test('passes over chatter', () => {
  expect(decode(logLine('No Experiment to reconcile'))).toEqual([]);
});

test.each([
  ['2026-03-02T10:00:00.25Z', '2026-03-02T10:00:00.25Z'],
  ['2026-03-02T10:00:01.25Z', '2026-03-02T10:00:00.999999999Z'],
  ['2026-03-02T10:05:00.25Z', TIME],
])('places a line that was collected at %s at %s', (collected, at) => {
  expect(decode(logLine(SCALED), collected)).toMatchObject([{ at: parseTime(at) }]);
});
