import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CASES } from './cases.js';
import { standIn } from './stand-in.js';

const BIN = process.env.CONTROL_PLANE_BIN ?? '';

test.skipIf(!BIN).each(Object.entries(CASES))('kubectl agrees on %s', async (_, { scheme, given, seen }) => {
  const it = await standIn(undefined, scheme);
  const { env, options = {} } = await given(it);
  const flags = Object.entries(options).map(([name, value]) => `--${name.replace('G', '-g')}=${value}`);
  const error = await new Promise((resolve) =>
    execFile(
      join(BIN, 'kubectl'),
      [...flags, 'get', '--raw', '/api/v1'],
      { env: { HOME: it.folder, ...env } },
      resolve,
    ),
  );
  expect(error).toEqual(seen ? null : expect.objectContaining({ message: expect.stringContaining('x509') }));
  expect(it.seen.at(-1) ?? null).toEqual(seen);
});
