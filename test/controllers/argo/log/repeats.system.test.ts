import { existsSync, readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { replayCluster } from '../../../../src/api/common/histories.js';
import { repeats } from '../../../../src/controllers/argo/log/repeats.js';

vi.mock('../../../../src/controllers/argo/log/repeats.js', { spy: true });

const FOLDER = 'test/fixtures/recordings';
const logs = readdirSync(FOLDER)
  .map((name) => `${FOLDER}/${name}/controller.log.gz`)
  .filter(existsSync);

async function framesOf(log) {
  const { frames } = await replayCluster([log], {});
  return JSON.stringify([...frames], (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

test('a sync that is taken as a repeat gives the frame that its own replay would', async () => {
  const reused = [];
  for (const log of logs) reused.push(await framesOf(log));
  expect(repeats).toHaveReturnedWith(true);

  vi.mocked(repeats).mockReturnValue(false);
  for (const [i, log] of logs.entries()) expect(await framesOf(log), log).toBe(reused[i]);
});
