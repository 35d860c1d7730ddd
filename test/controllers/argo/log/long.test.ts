import { expect, test } from 'vitest';
import { SAMPLES, writeLoop } from '../../../../bench/inputs.js';
import { foldRepeats } from '../../../../src/controllers/argo/log/repeats.js';
import { addLine, emptySync } from '../../../../src/controllers/argo/log/sync.js';
import { check } from '../../../../src/index.js';
import { fileOf } from '../../../recordings.js';

test('a loop that spans several windows is one finding, with all of its writes', async () => {
  const path = fileOf([]);
  writeLoop(path, SAMPLES.loop(), 8000);
  const [workload] = (await check([path])).workloads;
  const loops = workload?.findings.filter(({ rule }) => rule === 'reconcile-loop');
  expect(loops).toMatchObject([{ ongoing: true, severity: 'error' }]);
  expect(loops?.[0]?.facts.writes).toBeGreaterThanOrEqual(8000);
});

test('the settings of 2,000 replicas are inferred well enough to reproduce every resize', async () => {
  const [workload] = (await check(['bench/large/2000-replicas.log.gz'])).workloads;
  expect(workload?.replay.resize).toEqual({ reproduced: 3404, diverged: 0, undetermined: 0 });
});

test('only an idle sync that says the same in the same second is folded into the one before', () => {
  const sync = (second: number, ...markers: string[]) => {
    const facts = [
      { type: 'sync-start' },
      ...markers.map((marker) => ({ type: 'marker', marker })),
      { type: 'sync-end' },
    ];
    const record = emptySync(BigInt(second) * 10n ** 9n);
    for (const fact of facts) addLine(record, { fact } as any);
    return record;
  };
  const syncs = [
    sync(1, 'basic'),
    sync(1, 'basic'),
    sync(2, 'basic'),
    sync(2, 'user-paused'),
    sync(2, 'unpaused'),
    sync(2, 'unpaused'),
  ];
  expect(foldRepeats(syncs).map(({ repeats }) => repeats.length)).toEqual([1, 0, 0, 0, 0]);
});
