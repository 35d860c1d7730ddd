import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeCase } from '../fuzz/cases.js';
import { faultIn } from '../fuzz/fault.js';
import { folderWith } from './parsers/input/fixtures.js';

const SEEDS = 100;
const LONGEST_FILE = 100_000;

// `npm run fuzz` tries larger files and other seeds, and can stop an endless loop.
test('a spoilt sample gives a report or a clear error', async () => {
  const folder = folderWith({});
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { story, ...files } = writeCase(seed, join(folder, String(seed)), LONGEST_FILE);
    expect(await faultIn(files), `seed ${seed}, ${story}`).toBeNull();
  }
});
