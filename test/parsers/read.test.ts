import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { type ReadOptions, readInputs } from '../../parsers/read.js';
import { InputError } from '../../src/core/errors.js';
import { parseTime } from '../../src/core/time.js';
import { folderWith, logLine, object } from './input/fixtures.js';

async function read(inputs: string[], options: ReadOptions = {}) {
  const batches = [];
  for await (const batch of readInputs(inputs, options)) batches.push(batch);
  return {
    sources: batches.filter(({ last }) => last).map(({ source }) => source),
    items: batches.flatMap(({ items }) => items),
  };
}

const LOG = logLine('Reconciliation completed');

describe('readInputs', () => {
  it('reads a folder in order, and names what it passes over', async () => {
    const folder = folderWith({ 'c.log': LOG, 'a/z.log': LOG, 'b.txt': 'notes', '.hidden': LOG });
    symlinkSync(folder, join(folder, 'loop'));
    const notices: string[] = [];
    const { sources } = await read([folder], { onNotice: (notice) => notices.push(notice) });
    expect(sources.map(({ id, path }) => `${id} ${relative(folder, path)}`)).toEqual(['0 a/z.log', '1 c.log']);
    expect(notices).toEqual([expect.stringContaining('b.txt')]);
  });

  it('counts unrelated records without keeping them, and notes the latest time', async () => {
    const late = '2026-03-02T11:00:00Z';
    const job = {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'report', namespace: 'shop', uid: 'u', resourceVersion: '1', creationTimestamp: late },
      spec: {},
      status: {},
    };
    const lines = [JSON.stringify(job), JSON.stringify(object('Secret', 'tls')), LOG];
    const { sources, items } = await read([folderWith({ mixed: lines.join('\n') })]);
    expect(sources).toMatchObject([{ records: 3, unrelated: 1, skipped: 0, end: parseTime(late) }]);
    expect(items.map(({ record }) => record.line)).toEqual([1, 3]);
  });

  it('takes only objects from a spec', async () => {
    const { sources, items } = await read([], { spec: [folderWith({ log: LOG })] });
    expect(sources).toMatchObject([{ role: 'spec', unrelated: 1 }]);
    expect(items).toEqual([]);
  });

  it.each([
    ['missing', 'does not exist'],
    ['empty', 'is empty'],
    ['prose', 'holds no record of a known kind'],
    ['cut', 'breaks off'],
    ['.', 'is a folder with no file of a known kind'],
  ])('refuses %s in a sentence', async (name, problem) => {
    const path = join(folderWith({ empty: '\n', prose: 'Dear reader', cut: '{"kind":' }), name);
    const reading = read([path]);
    await expect(reading).rejects.toThrow(InputError);
    await expect(reading).rejects.toThrow(`${path} ${problem}`);
  });
});
