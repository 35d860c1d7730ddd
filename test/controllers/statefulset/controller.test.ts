import { expect, it } from 'vitest';
import { cluster } from '../../kubernetes/cluster.js';

function updating(updateStrategy: object = {}) {
  const db = cluster('StatefulSet', { replicas: 4, updateStrategy });
  for (const i of [0, 1, 2, 3]) db.start(`db-${i}`, 'db-a');
  const counters = { replicas: 4, readyReplicas: 4, availableReplicas: 4, updatedReplicas: 4 };
  db.status({ ...counters, currentRevision: 'db-a', updateRevision: 'db-a' });
  db.edit('v2');
  db.status({ updatedReplicas: 0, updateRevision: 'db-b' });
  const replace = (...ordinals: number[]) => {
    for (const i of ordinals) {
      db.remove(`db-${i}`);
      db.start(`db-${i}`, 'db-b');
    }
    db.status({ updatedReplicas: ordinals.length });
  };
  return { ...db, replace };
}

it.each(['audit', 'watch'] as const)('passes an update of one pod at a time, from the %s', async (source) => {
  const db = updating();
  db.replace(3, 2, 1, 0);
  expect(await db.check(source)).toMatchObject({
    findings: [],
    updates: [{ revision: 'a' }, { revision: 'b', outcome: 'completed', lowestAvailable: 3 }],
  });
});

it('says that a partition holds the rest', async () => {
  const db = updating({ rollingUpdate: { partition: 2 } });
  db.replace(3, 2);
  const { findings, updates } = await db.check();
  expect(findings).toEqual([]);
  expect(updates[1]).toMatchObject({ outcome: 'paused', reason: expect.stringContaining('partition of 2') });
});

it.each([{ rollingUpdate: { partition: 2 } }, { type: 'OnDelete' }])('guards the pods that %j holds', async (held) => {
  const [byController, byUser] = [updating(held), updating(held)];
  byController.remove('db-1');
  byUser.remove('db-1', 'admin');
  expect((await byController.check()).findings).toMatchObject([{ facts: { check: 'held-pod-replaced' } }]);
  expect((await byController.check('watch')).findings).toEqual([]);
  expect((await byUser.check()).findings).toEqual([]);
});

it('blames the controller for overspending only where the record names it', async () => {
  const db = updating();
  db.remove('db-3');
  db.remove('db-2');
  expect((await db.check()).findings).toMatchObject([{ cause: 'controller', severity: 'error' }]);
  expect((await db.check('watch')).findings).toMatchObject([{ cause: 'external', severity: 'warning' }]);
});

it('takes a scale-down for no dip', async () => {
  const db = updating();
  db.edit('v2', { replicas: 1 });
  for (const i of [3, 2, 1]) db.remove(`db-${i}`);
  expect((await db.check()).findings).toEqual([]);
});

it('holds a pod to its final phase, though not its successor', async () => {
  const db = updating();
  db.phase('db-3', 'Failed');
  db.replace(3);
  expect((await db.check()).findings).toEqual([]);
  db.phase('db-3', 'Failed');
  db.phase('db-3', 'Running');
  expect((await db.check()).findings).toMatchObject([{ severity: 'error', facts: { check: 'final-phase' } }]);
});
