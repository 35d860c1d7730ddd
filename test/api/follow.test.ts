import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { checkFollowing } from '../../src/api/follow.js';
import type { LiveEvent } from '../../src/core/live-event.js';
import { check } from '../../src/index.js';
import { OUTAGE, fileOf, logOf } from '../recordings.js';

const BYTES = Buffer.from(`${logOf(OUTAGE).join('\n')}\n`);
const isEvent = new Ajv().compile(JSON.parse(readFileSync('schemas/event.schema.json', 'utf8')));

function follow(path: string) {
  const interrupt = new AbortController();
  const events: LiveEvent[] = [];
  const report = checkFollowing([path], { interrupt: interrupt.signal, onEvent: (event) => events.push(event) });
  return { events, stop: () => (interrupt.abort(), report) };
}

test('following a file that grows by any pieces, even of a line, ends in the report of check', async () => {
  const path = fileOf(logOf(OUTAGE));
  const whole = await check([path]);
  const property = fc.asyncProperty(fc.array(fc.nat(BYTES.length), { minLength: 1, maxLength: 4 }), async (cuts) => {
    writeFileSync(path, '');
    const { events, stop } = follow(path);
    const ends = [...cuts.sort((a, b) => a - b), BYTES.length];
    for (const [i, end] of ends.entries()) {
      appendFileSync(path, BYTES.subarray(ends[i - 1] ?? 0, end));
      await sleep(220);
    }
    expect(await stop()).toEqual(whole);
    expect(events.filter((event) => !isEvent(event))).toEqual([]);
    expect(events.filter(({ type }) => type === 'closed').map(({ finding }) => finding?.rule)).toContain(
      'availability-dip',
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 3 });
});

test('a finding is told while the file is still being written', async () => {
  const { events, stop } = follow(fileOf(logOf(OUTAGE).slice(0, 1010)));
  const dip = () => events.find(({ finding }) => finding?.rule === 'availability-dip');
  await vi.waitUntil(dip, { timeout: 60_000 });
  expect(dip()).toMatchObject({ type: 'opened', finding: { ongoing: true } });
  expect((await stop()).verdict).toBe('fail');
});
