import { mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, swapIn } from '../../src/store/swap.js';
import { scratch } from './scratch.js';

/** Stops after that many renames. Each version has a month of its own. */
function exportOf(folder: string, clusters: string[], version: string, stopAfter = Infinity): void {
  const stage = join(folder, `.export-${version}`);
  const parts = ['updates', 'dips'].flatMap((relation) => clusters.map((name) => join(relation, `cluster=${name}`)));
  for (const part of parts) {
    mkdirSync(join(stage, 'new', part, `month=${version}`), { recursive: true });
    writeFileSync(join(stage, 'new', part, `month=${version}`, 'data_0.parquet'), version);
  }
  let left = stopAfter;
  swapIn(folder, parts, join(stage, 'new'), stage, (from, to) => {
    if (left-- <= 0) throw new Error('killed');
    renameSync(from, to);
  });
}

const versionsIn = async (folder: string): Promise<string> =>
  (await filesIn(folder))
    .map(({ path }) => readFileSync(join(folder, path), 'utf8'))
    .sort()
    .join('');

test.each([0, 1, 2, 3, 4, 5, 6, 7, 8])(
  'an export stopped after %i renames leaves the old or the new',
  async (count) => {
    const folder = scratch('fleet');
    exportOf(folder, ['eu', 'us'], 'a');
    expect(() => exportOf(folder, ['eu', 'us'], 'b', count)).toThrow('killed');
    const left = count ? 'bbbb' : 'aaaa';
    expect(await versionsIn(folder)).toBe(left);

    exportOf(folder, ['asia'], 'c');
    expect(await versionsIn(folder)).toBe(`${left}cc`);
    exportOf(folder, ['eu', 'us'], 'd');
    expect(await versionsIn(folder)).toBe('ccdddd');
    expect(readdirSync(folder).filter((name) => name.startsWith('.pending'))).toEqual([]);
  },
);
