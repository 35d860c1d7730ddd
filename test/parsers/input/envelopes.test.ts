import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { shapeOf } from '../../../parsers/input/shape.js';
import { parseTime } from '../../../src/core/time.js';
import { compact, indented, logLine, object, read } from './fixtures.js';

const iso = '2026-03-02T10:00:00.123Z';
const ms = Date.parse(iso);
const time = parseTime(iso);
const line = logLine('one');
const audit = { kind: 'Event', apiVersion: 'audit.k8s.io/v1', auditID: '1', verb: 'update' };
const request = { uid: '1', operation: 'CREATE', kind: { kind: 'Pod' }, object: object('Pod', 'a') };
const review = { kind: 'AdmissionReview', request };
const watched = { type: 'ADDED', object: object('Pod', 'a') };
const PAYLOADS = [line, { level: 'info', msg: 'one' }, audit, review, watched, object('Pod', 'a')];
const textOf = (payload: unknown) => (typeof payload === 'string' ? payload : compact(payload));

const VALUES: Record<string, (text: string) => unknown> = {
  'Fluent Bit': (log) => ({ date: ms / 1000, log, kubernetes: { pod_name: 'ar-0' } }),
  Loki: (text) => ({ data: { result: [{ stream: { pod: 'ar-0' }, values: [[`${ms}000000`, text]] }] } }),
  CloudWatch: (message) => ({ events: [{ logStreamName: 'ar-0', timestamp: ms, message }] }),
  Lambda: (message) => {
    const batch = compact({ logStream: 'ar-0', logEvents: [{ timestamp: ms, message }] });
    return { awslogs: { data: gzipSync(batch).toString('base64') } };
  },
  Insights: (value) => ({
    results: [
      [
        { field: '@message', value },
        { field: '@timestamp', value: '2026-03-02 10:00:00.123' },
        { field: '@logStream', value: 'ar-0' },
      ],
    ],
  }),
  'Event Hub': (log) => ({ records: [{ properties: { log, pod: 'ar-0' }, time: iso }] }),
  Google: (textPayload) => [{ resource: { labels: { pod_name: 'ar-0' } }, textPayload, timestamp: iso }],
  Elasticsearch: (message) => {
    const _source = { '@timestamp': iso, message, kubernetes: { pod: { name: 'ar-0' } } };
    return { hits: { hits: [{ fields: { message: [message] }, _source }] } };
  },
  OTLP: (stringValue) => ({
    resourceLogs: [
      {
        resource: { attributes: [{ key: 'k8s.pod.name', value: { stringValue: 'ar-0' } }] },
        scopeLogs: [{ logRecords: [{ timeUnixNano: `${ms}000000`, body: { stringValue } }] }],
      },
    ],
  }),
  'an unlisted export': (said) => ({ page: { rows: [{ Pod: 'ar-0', DateTime: iso, what: { said } }] } }),
};

const PREFIXES: Record<string, (text: string) => string> = {
  kubectl: (text) => `[pod/ar-0/main] ${iso} ${text}`,
  stern: (text) => `\x1b[32mar-0\x1b[0m main ${iso} ${text}`,
  logcli: (text) => `${iso} {pod="ar-0"}   ${text}`,
};

describe('envelopes', () => {
  const wrappers = [
    ...Object.entries(PREFIXES),
    ...Object.entries(VALUES).map(([name, wrap]) => [name, (text: string) => compact(wrap(text))] as const),
  ];

  it.each(Object.entries(VALUES))('finds each payload, its time and its origin in %s', async (_, wrap) => {
    for (const content of PAYLOADS) {
      for (const print of [compact, indented, (value: unknown) => `---\n${stringify(value)}`]) {
        expect(await read(print(wrap(textOf(content))))).toMatchObject({
          records: [{ content, time, origin: 'ar-0' }],
          source: { skipped: 0, truncated: false },
        });
      }
    }
  });

  it('opens any envelopes within each other', async () => {
    const layers = fc.array(fc.constantFrom(...wrappers), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(fc.constantFrom(...PAYLOADS), layers, async (content, chosen) => {
      const { records } = await read(chosen.reduce((text, [, wrap]) => wrap(text), textOf(content)));
      expect(records).toMatchObject([{ content, time, origin: 'ar-0' }]);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it.each([
    ['2026-03-02 10:00:00.123\t', [time, time, null]],
    ['deploy\tShow logs\t2026-03-02T10:00:00.1230000Z ', [time, null, null]],
  ])('gives the doubtful time in %j only where it can do no harm', async (prefix, times) => {
    const texts = [line, compact(review), 'E0302 10:00:00.123456 1 a.go:1] one'];
    const { records } = await read(texts.map((text) => prefix + text).join('\n'));
    expect(records.map((record) => record.time)).toEqual(times);
  });

  it('accounts for each message that holds nothing', async () => {
    const messages = ['prose', compact(audit), `${compact(audit).slice(0, 40)}[Truncated...]`, 'prose'];
    const { source, lines } = await read(indented({ events: messages.map((message) => ({ message })) }));
    expect(lines).toEqual([7]);
    expect(source.skippedAt.map(({ line }) => line)).toEqual([3, 10, 12]);
    expect(source.skippedAt[1]?.why).toContain('EKS truncated');
  });

  it.each([compact, indented])('takes no look-alike for a payload', async (print) => {
    const other = { owners: [{ apiVersion: 'v1', kind: 'Pod' }], door: { uid: '1', allowed: true, floor: 2 } };
    expect(await read(print(other))).toMatchObject({ records: [], source: { skipped: 1 } });
  });

  it('leaves the arrays in a payload alone', async () => {
    const pod = { metadata: { ownerReferences: [object('Job', 'a')] }, kind: 'Pod' };
    expect((await read(indented({ message: pod }))).contents).toEqual([pod]);
  });

  it.each([compact, indented])('streams a long array, and keeps what came before a cut', async (print) => {
    const messages = Array.from({ length: 12_000 }, (_, index) => logLine(`é  ${index}`));
    const text = print({ hits: { hits: messages.map((message) => ({ _source: { message } })) } });
    const whole = await read(`\n${text}\n${line}`);
    expect(whole.contents).toEqual([...messages, line]);
    expect(whole.lines.at(-2)).toBe(text.slice(0, text.lastIndexOf('time=')).split('\n').length + 1);
    expect(whole.batches).toBeGreaterThan(3);
    const cut = await read(text.slice(0, text.lastIndexOf('time=')));
    expect(cut).toMatchObject({ contents: messages.slice(0, -1), source: { truncated: true } });
  });
});

describe("a webhook's log", () => {
  it.each([
    [`I0302 10:00:00.123456       1 main.go:37] handling request: ${compact(review)}`, null],
    [`2026/03/02 10:00:00 got ${compact(review)} from the server`, parseTime('2026-03-02T10:00:00Z')],
    [`time="${iso}" level=info msg=${compact(`body: ${compact(review)}`)}`, time],
    [`${iso} INFO request: ${indented(review)}`, time],
    [compact({ level: 'info', ts: ms / 1000, msg: 'admit', body: compact(review) }), time],
    [compact({ level: 'info', time: iso, msg: 'admit', review }), time],
  ])('gives the review in %s', async (text, time) => {
    expect(await read(text)).toMatchObject({ records: [{ content: review, time }], source: { skipped: 0 } });
  });

  it('gives a request and a response that are logged side by side', async () => {
    const response = { uid: '1', allowed: true };
    expect((await read(compact({ level: 'info', msg: 'admit', request, response }))).contents).toEqual([
      request,
      response,
    ]);
  });

  it('skips a Go dump', async () => {
    const { source } = await read('I0302 10:00:00.123456 1 main.go:37] &AdmissionReview{Request:nil}');
    expect(source.skippedAt).toEqual([{ line: 1, why: 'a review that is cut short or not JSON' }]);
  });

  it("is not confused with a controller's line that quotes an object", async () => {
    const quoting = logLine(`Patched: ${compact({ ...object('Pod', 'a'), operation: 'x' })}`);
    expect((await read(quoting)).contents).toEqual([quoting]);
  });
});

describe('split lines', () => {
  const other = logLine('two');

  it('joins CRI pieces for each stream, wherever they were cut', async () => {
    for (let at = 1; at < line.length; at++) {
      const partials = [`stderr P ${line.slice(0, at)}`, `stdout F ${other}`, `stderr F ${line.slice(at)}`];
      const text = partials.map((piece) => `${iso} ${piece}`).join('\r\n');
      expect(await read(text)).toMatchObject({ contents: [other, line], lines: [2, 1] });
    }
  });

  it("joins Docker's pieces, but not lines whose break a shipper removed", async () => {
    const long = logLine('x'.repeat(20_000));
    const docker = (logs: string[]) => logs.map((log) => compact({ log, stream: 'stderr', time: iso })).join('\n');
    expect((await read(docker([long.slice(0, 16_384), `${long.slice(16_384)}\n`]))).contents).toEqual([long]);
    expect((await read(docker([long, line, other]))).contents).toEqual([long, line, other]);
  });

  it('reports a line that never ends', async () => {
    expect(await read(`${iso} stderr P ${line}`)).toMatchObject({
      records: [],
      source: { skipped: 1, truncated: true },
    });
  });
});

describe("the clouds' own audit formats", () => {
  const body = { spec: { containers: [{ env: [{ name: 'A', value: 'hunter2' }] }] } };
  const patch = [{ op: 'replace', path: '/spec/containers/0/env/0/value', value: 'hunter2' }];

  it.each([
    { protoPayload: { serviceName: 'k8s.io', request: body, response: body } },
    { protoPayload: { methodName: 'io.k8s.core.v1.pods.patch', request: patch } },
    { AuditId: '1', RequestObject: patch, ResponseObject: body, Verb: 'patch' },
    { AuditId: '1', RequestObject: compact(patch), ResponseObject: compact(body), Verb: 'patch' },
  ])('are audit events, with masked bodies', async (entry) => {
    const { contents } = await read(indented([entry]));
    expect(contents.map(shapeOf)).toEqual(['audit-event']);
    expect(compact(contents).replaceAll(/masked:\w{8}/g, 'hunter2')).toBe(compact([entry]));
    expect(compact(contents)).not.toContain('hunter2');
  });
});
