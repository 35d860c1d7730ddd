import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import * as limits from '../../../src/core/limits.js';
import { MAX_NESTING } from '../../../src/core/json.js';
import { compact, logLine, object, read } from './fixtures.js';

const pod = object('Pod', 'a');
const podWith = (spec: string): string => `${compact(pod).slice(0, -1)},"spec":${spec}}`;
const nested = (depth: number): string => podWith('['.repeat(depth - 1) + ']'.repeat(depth - 1));
const piece = (text: string, tag: string): string => `2026-03-02T10:00:00.000000000Z stderr ${tag} ${text}`;

describe('limits', { timeout: 60_000 }, () => {
  it.each([
    ['a long line', () => logLine('x'.repeat(limits.MAX_LINE)), limits.DAMAGE.lineTooLong],
    ['a large record', () => podWith(`"${'x'.repeat(limits.MAX_RECORD + limits.MIB)}"`), limits.DAMAGE.recordTooLarge],
    ['a record of tiny values', () => podWith(`[${'{},'.repeat(2e6)}{}]`), limits.DAMAGE.recordTooLarge],
    ['deep nesting', () => nested(MAX_NESTING + 1), limits.DAMAGE.nestedTooDeeply],
    ['nesting without end', () => '['.repeat(2e6), limits.DAMAGE.nestedTooDeeply],
  ])('skips %s, and goes on at the right line', async (_, line, why) => {
    expect(await read([logLine('before'), line(), logLine('after')].join('\n'))).toMatchObject({
      lines: [1, 3],
      source: { skippedAt: [{ line: 2, why }], truncated: false },
    });
  });

  it.each([
    ['a long line', () => logLine('x'.repeat(limits.MAX_LINE - 100))],
    ['a longer line of JSON', () => podWith(`"${'x'.repeat(limits.MAX_LINE + limits.MIB)}"`)],
    ['deep nesting', () => nested(MAX_NESTING)],
  ])('takes %s within them', async (_, line) => {
    expect((await read(line())).lines).toEqual([1]);
  });

  it('skips a split line that grows too long', async () => {
    const partials = Array<string>(17).fill(piece('x'.repeat(limits.MIB), 'P'));
    const { lines, source } = await read([...partials, piece('', 'F'), piece(logLine('after'), 'F')].join('\n'));
    expect(lines).toEqual([19]);
    expect(source.skippedAt).toEqual([{ line: 1, why: limits.DAMAGE.lineTooLong }]);
  });

  it('streams a List that is larger than any record', async () => {
    const items = Array<string>(70).fill(podWith(`"${'x'.repeat(limits.MIB)}"`));
    const { lines, source } = await read(`{"apiVersion":"v1","items":[${items.join()}],"kind":"List"}`);
    expect([lines.length, source.skipped]).toEqual([70, 0]);
  });

  it('streams a List in YAML, and skips a single record of that size', async () => {
    const item = `- apiVersion: v1\n  kind: Pod\n  metadata: { name: ${'a'.repeat(1000)} }\n`;
    const large = `kind: Pod\napiVersion: v1\nspec: ${'x'.repeat(limits.MAX_YAML_RECORD)}`;
    const { lines, source } = await read(`apiVersion: v1\nitems:\n${item.repeat(3000)}kind: List\n---\n${large}`);
    expect(lines).toEqual(Array.from({ length: 3000 }, (_, index) => 3 + 3 * index));
    expect(source.skippedAt).toMatchObject([{ why: limits.DAMAGE.yamlTooLarge }]);
  });
});

describe('a bomb', () => {
  it('is refused by how far it expands', async () => {
    const member = gzipSync(Buffer.alloc(32 * 2 ** 20, 'a'), { level: 9 });
    await expect(read(Buffer.concat(Array(40).fill(member)))).rejects.toThrow('unpacks to over 1000 times its size');
  }, 60_000);

  it('is refused by its number of lines', async () => {
    await expect(read(gzipSync('\n'.repeat(6e6)))).rejects.toThrow('unpacks to over');
  }, 60_000);
});
