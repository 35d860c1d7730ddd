import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type ReadOptions, readInputs } from '../../../parsers/read.js';
import { formatTime, parseTime, wholeSecond } from '../../../src/core/time.js';
import { HEALTHY, OUTAGE, checkLines, fileOf, logOf } from '../../recordings.js';
import { compact, indented, logLine, object, read } from './fixtures.js';
import { ENVELOPES, PASTES, TABLES, cell, cri, stamped } from './renderings.js';

async function observe(lines: string[], options: ReadOptions = {}) {
  const observations = [];
  for await (const { items } of readInputs([fileOf(lines)], options))
    observations.push(...items.flatMap((item) => item.observations));
  return observations.map(({ subject, at, fact }) => ({ subject, fact, second: at && wholeSecond(at) }));
}

const iso = '2026-03-02T10:00:00.123Z';
const sample = stamped(logOf(HEALTHY).filter((line) => line.startsWith('time='))).slice(0, 250);
const FORMS = { ...TABLES, ...PASTES, ...ENVELOPES };
const STARTED = 'Started syncing rollout';

describe('a log', () => {
  it.each(Object.entries(FORMS))('gives the same observations with %s', async (_, form) => {
    const wanted = await observe(ENVELOPES.plain(sample));
    expect(wanted.length).toBeGreaterThan(50);
    expect(await observe(form(sample))).toEqual(wanted);
  });

  it('gives the same observations in any form, chunking and line ending', async () => {
    const forms = fc.oneof(fc.constantFrom(...Object.values(FORMS)), fc.integer({ min: 20, max: 900 }).map(cri));
    const property = fc.asyncProperty(forms, fc.constantFrom('', '\r'), fc.nat(150), async (form, ending, from) => {
      const rows = sample.slice(from);
      const lines = form(rows).map((line) => line + ending);
      expect(await observe(lines)).toEqual(await observe(ENVELOPES.plain(rows)));
    });
    await fc.assert(property, { seed: 1, numRuns: 60, endOnFailure: true });
  }, 60_000);
});

describe('tables', () => {
  const review = { kind: 'AdmissionReview', request: { operation: 'CREATE', kind: {}, object: object('Pod', 'a') } };

  it('hold reviews, with their times and lines', async () => {
    const row = `${iso};${cell(indented(review))}`;
    expect(await read(`Time;Body\n${row}\n${row}`)).toMatchObject({
      records: [2, 2 + row.split('\n').length].map((line) => ({ content: review, time: parseTime(iso), line })),
      source: { skipped: 0 },
    });
  });

  it('hold audit events in dotted columns', async () => {
    const text = 'verb,objectRef.resourceVersion,responseStatus.code,user.groups.0,__proto__.a\npatch,12,200,ops,1';
    expect((await read(text)).contents).toEqual([
      { verb: 'patch', objectRef: { resourceVersion: '12' }, responseStatus: { code: 200 }, user: { groups: ['ops'] } },
    ]);
  });

  it.each([
    'timestamp,jsonPayload.level,jsonPayload.msg,jsonPayload.namespace,jsonPayload.rollout',
    'TIME,LEVEL,MSG,NAMESPACE,ROLLOUT',
    'Date,Status,Message,@namespace,@rollout',
  ])('hold a parsed line under %s', async (header) => {
    expect(await observe([header, `${iso},info,${STARTED},shop,cart`])).toEqual(await observe([logLine(STARTED)]));
  });

  it('lose no other row to one that is cut', async () => {
    const row = `${iso},${cell(logLine('one'))}`;
    expect(await read(['time,line', row.slice(0, 30), row, row.slice(0, 30)].join('\n'))).toMatchObject({
      lines: [3],
      source: { skipped: 2, truncated: true },
    });
  });
});

describe('damaged lines', () => {
  const panic = logLine('Recovered from panic: boom\ngoroutine 7:\nmain.run()\n').replace('info', 'error');
  const broken = panic.replaceAll('\\n', '\n');

  it.each([broken, compact({ log: broken })])('are joined round a stack trace', async (text) => {
    expect(await read(`${text}\n${logLine('two')}`)).toMatchObject({ contents: [panic, logLine('two')] });
  });

  it('make no workload of half a name', async () => {
    const line = logLine(STARTED);
    const { workloads, inputs } = await checkLines([line, `${line.slice(0, -2)}...`, `${line} time_…`]);
    expect(workloads.map(({ id }) => id)).toEqual(['Rollout/shop/cart']);
    expect(inputs).toMatchObject([{ records: 2, skipped: 1 }]);
  });

  it('are known to be cut where they reach the edge of a screen', async () => {
    const line = logLine(STARTED);
    const lines = [
      line.replace('cart', 'a'),
      line.replace('cart', 'cart-two'),
      ...[1, 2].map(() => logLine(STARTED.repeat(9))),
    ];
    const seen = await observe(lines.map((text) => text.slice(0, line.length + 2)));
    expect(seen.map(({ subject }) => subject)).toEqual(['Rollout/shop/a']);
  });
});

describe('messages alone', () => {
  const messagesOf = (lines: string[]): string[] =>
    lines.flatMap((line) => /msg=("(?:[^"\\]|\\.)*")/.exec(line)?.[1] ?? []).map((quoted) => JSON.parse(quoted));

  it.each([HEALTHY, OUTAGE])('are judged as the lines of %s are', async (recording) => {
    const [whole, alone] = [await checkLines(logOf(recording)), await checkLines(messagesOf(logOf(recording)))];
    const gist = ({ id, verdict, updates }: any) => [
      id.split('/')[2],
      verdict,
      updates.map((each: any) => each.outcome),
    ];
    expect(alone.workloads.map(gist)).toEqual(whole.workloads.map(gist));
  });

  it('are marked where nothing names their workload', async () => {
    expect(await observe([`"${iso}","""n1""","${STARTED}"`])).toMatchObject([
      { subject: 'Rollout/(unknown)/(unknown)', second: parseTime('2026-03-02T10:00:00Z') },
    ]);
  });

  it('are refused if they are about several', async () => {
    await expect(observe(['a', 'b'].map((name) => `Created ReplicaSet ${name}-7b54fb9677`))).rejects.toThrow('several');
  });

  it('are prose among whole lines', async () => {
    expect(await observe([STARTED, logLine(STARTED), STARTED])).toHaveLength(1);
  });
});

describe('a time with no zone', () => {
  async function timeOf(lines: string[], timeZone?: string) {
    const notices: string[] = [];
    const [first] = await observe(lines, { timeZone, onNotice: (notice) => notices.push(notice) });
    return [formatTime(first?.second ?? 0n), ...notices.filter((notice) => notice.includes('--time-zone'))];
  }
  const lines = [1, 2].map((second) => `2026-07-02 12:00:0${second}\t${STARTED}`);

  it('is UTC, with one notice', async () => {
    expect(await timeOf(lines)).toEqual(['2026-07-02T12:00:01Z', expect.stringContaining('read as UTC')]);
  });

  it.each(['Europe/Berlin', '+02:00', 'UTC+2'])('is in %s if that is given', async (zone) => {
    expect(await timeOf(lines, zone)).toEqual(['2026-07-02T10:00:01Z']);
  });

  it('may be as Kibana writes it', async () => {
    const table = ['"@timestamp",message', `"Mar 2, 2026 @ 05:00:00.123",${STARTED}`];
    expect(await timeOf(table, 'America/New_York')).toEqual(['2026-03-02T10:00:00Z']);
  });

  it('does not matter beside a line with its own', async () => {
    expect(await timeOf([`2026-03-02 19:00:00.5\t${logLine(STARTED)}`])).toEqual(['2026-03-02T10:00:00Z']);
  });

  it('cannot be in a zone that does not exist', async () => {
    await expect(timeOf(lines, 'Mars/Olympus')).rejects.toThrow('--time-zone Mars/Olympus');
  });
});
