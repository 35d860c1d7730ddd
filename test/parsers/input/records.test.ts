import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { contentOf, recordText } from '../../../parsers/input/record-text.js';
import { compact, indented, logLine, object, read } from './fixtures.js';

const [a, b, c] = ['a', 'b', 'c'].map((name) => object('Pod', name));

describe('logs', () => {
  it('reads every style of line in one file, and accounts for the rest', async () => {
    const entry = { level: 'info', msg: 'two' };
    const klog = 'E0302 10:00:00.123456       1 controller.go:170] four';
    const { source, records, contents } = await read(
      ['Logs:', '', logLine('one'), compact(entry), '\x1b[36mINFO\x1b[0m[0060] three', klog].join('\r\n'),
    );
    expect(contents).toEqual([logLine('one'), entry, 'INFO[0060] three', klog]);
    expect(records.map(({ line, record }) => `${line}:${record}`)).toEqual(['3:1', '4:2', '5:3', '6:4']);
    expect(source).toMatchObject({ lines: 6, skipped: 1, skippedAt: [{ line: 1 }], truncated: false });
    expect(records.map((record) => contentOf(recordText(record)))).toEqual(contents);
  });

  it('takes a panic and its stack as one record', async () => {
    const dump = 'panic: boom\n\ngoroutine 7 [running]:\nmain.(*T).run(0xc0)\n\t/src/main.go:12 +0x1d\nprose\n';
    const { source, contents } = await read(dump);
    expect(contents).toEqual(['panic: boom']);
    expect(source.skippedAt).toMatchObject([{ line: 6 }]);
  });

  const long = Array.from({ length: 5000 }, (_, index) => logLine(`é ${index}`));

  it('keeps lines whole across batches, packed or not', async () => {
    expect((await read(long.join('\n'))).contents).toEqual(long);
    expect(await read(gzipSync(long.join('\n')))).toMatchObject({ contents: long, source: { truncated: false } });
  });

  it('keeps the whole lines before a cut in gzip', async () => {
    const packed = gzipSync(long.join('\n'));
    const { source, contents } = await read(packed.subarray(0, packed.length / 2));
    expect(source.truncated).toBe(true);
    expect(contents.length).toBeGreaterThan(2000);
    expect(contents).toEqual(long.slice(0, contents.length));
  });
});

describe('JSON', () => {
  it.each([
    ['lines', [a, b].map(compact).join('\n'), [1, 2]],
    ['documents in one line', compact(a) + compact(b), [1, 1]],
    ['indented documents', `${indented(a)}\n${indented(b)}`, [1, 8]],
    ['an array', indented([a, b]), [2, 9]],
    ['a List', indented({ apiVersion: 'v1', items: [a, b], kind: 'List' }), [4, 11]],
    ['a List with an item in each line', `{"kind":"List","items":[\n${compact(a)},\n${compact(b)}\n]}`, [2, 3]],
  ])('splits %s', async (_, text, lines) => {
    expect(await read(text)).toMatchObject({ contents: [a, b], lines, source: { skipped: 0, truncated: false } });
  });

  it.each([compact, indented])('gives items the type of their List, wherever it is named', async (print) => {
    const items = [{ metadata: { name: 'a' } }];
    expect((await read(print({ kind: 'PodList', apiVersion: 'v1', items }))).contents).toEqual([a]);
    expect((await read(print({ apiVersion: 'v1', items, kind: 'PodList' }))).contents).toEqual([a]);
  });

  it('keeps the items before a cut', async () => {
    const text = indented({ apiVersion: 'v1', items: [a, b, c], kind: 'List' });
    expect(await read(text.slice(0, text.indexOf('"c"') + 2))).toMatchObject({
      contents: [a, b],
      source: { truncated: true },
    });
  });

  it('loses only the broken line, wherever it was cut', async () => {
    for (let length = 1; length < compact(b).length; length++) {
      const text = [compact(a), compact(b).slice(0, length), compact(c), compact(a)].join('\n');
      expect(await read(text)).toMatchObject({
        contents: [a, c, a],
        lines: [1, 3, 4],
        source: { skippedAt: [{ line: 2 }], truncated: false },
      });
    }
  });

  it('skips a record that is nested too deeply', async () => {
    const deep = `{"kind":"Pod","apiVersion":"v1","spec":${'['.repeat(1e5)}${']'.repeat(1e5)}}`;
    expect(await read(`${deep}\n${compact(a)}`)).toMatchObject({ contents: [a], source: { skipped: 1 } });
  });
});

describe('timelines', () => {
  const deployment = { service_id: 's', from_version: 1 };
  const stage = { deployment, tasks: [] };
  const negative_cases = { revival: 'refused' };
  const text = indented({ failed: deployment, negative_cases, status: 'passed', timeline: [stage, stage] });

  it('are split into their pieces', async () => {
    expect(await read(text)).toMatchObject({
      contents: [deployment, { negative_cases }, stage, stage],
      lines: [2, 6, 11, 18],
      source: { skipped: 0 },
    });
  });

  it('keep the pieces before a cut', async () => {
    expect(await read(text.slice(0, text.lastIndexOf('"tasks"')))).toMatchObject({
      lines: [2, 6, 11],
      source: { truncated: true },
    });
  });
});

describe('YAML', () => {
  it('splits documents and Lists, and goes on after a broken one', async () => {
    const pod = (name: string) => `{ apiVersion: v1, kind: Pod, metadata: { name: ${name} } }`;
    const text = `# pods\n---\n${pod('a')}\n---\na: b: c\n---\nkind: List\nitems:\n- ${pod('b')}\n- ${pod('c')}\n---\n`;
    expect(await read(text)).toMatchObject({
      contents: [a, b, c],
      lines: [3, 9, 10],
      source: { skippedAt: [{ line: 5, why: 'broken YAML' }] },
    });
  });
});
