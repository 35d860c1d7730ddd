import { expect, it } from 'vitest';
import { cluster } from '../../kubernetes/cluster.js';

const NODES = ['a', 'b', 'c', 'd'];
const SURGE = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };

const counts = (nodes: number, updated: number, available: number) => ({
  desiredNumberScheduled: nodes,
  updatedNumberScheduled: updated,
  numberAvailable: available,
});

function running(updateStrategy: object = {}) {
  const agent = cluster('DaemonSet', { updateStrategy });
  for (const node of NODES) agent.start(`old-${node}`, 'old', node);
  agent.status(counts(4, 4, 4));
  return agent;
}

function updating(updateStrategy?: object) {
  const agent = running(updateStrategy);
  agent.edit('v2');
  agent.status(counts(4, 0, 4));
  return agent;
}

it.each(['audit', 'watch'] as const)('passes updates with and without surge, from the %s', async (source) => {
  const [plain, surging] = [updating(), updating(SURGE)];
  for (const [i, node] of NODES.entries()) {
    plain.remove(`old-${node}`);
    for (const agent of [plain, surging]) agent.start(`new-${node}`, 'new', node);
    surging.remove(`old-${node}`);
    for (const agent of [plain, surging]) agent.status(counts(4, i + 1, 4));
  }
  const passed = (lowestAvailable: number) => ({
    findings: [],
    updates: [{}, { outcome: 'completed', lowestAvailable }],
  });
  expect(await plain.check(source)).toMatchObject(passed(3));
  expect(await surging.check(source)).toMatchObject(passed(4));
});

it('takes nodes that leave or join for no dip, wherever the record ends', async () => {
  const agent = running();
  for (const node of ['b', 'c', 'd']) agent.remove(`old-${node}`);
  expect((await agent.check()).findings).toEqual([]);
  agent.status(counts(1, 1, 1));
  agent.status(counts(9, 1, 1));
  agent.start('old-e', 'old');
  expect(await agent.check()).toMatchObject({ verdict: 'pass', findings: [] });
  expect((await agent.check('watch')).findings).toEqual([]);
});

it.each([
  [1, [{ rule: 'availability-dip', cause: 'controller', severity: 'error' }]],
  ['30%', []],
])('holds two deletions against a maxUnavailable of %s', async (maxUnavailable, findings) => {
  const agent = updating({ rollingUpdate: { maxUnavailable } });
  agent.remove('old-a');
  agent.remove('old-b');
  agent.status(counts(4, 0, 2));
  expect((await agent.check()).findings).toMatchObject(findings);
});

it('counts surge only beside available pods', async () => {
  const agent = updating(SURGE);
  agent.phase('old-a', 'Pending');
  agent.create('new-a', 'new', 'a');
  agent.create('new-b', 'new', 'b');
  expect((await agent.check()).verdict).toBe('pass');
  agent.create('new-c', 'new', 'c');
  expect((await agent.check()).findings).toContainEqual(
    expect.objectContaining({ facts: expect.objectContaining({ check: 'surge-budget' }) }),
  );
});

it('waits for a person under OnDelete', async () => {
  const agent = updating({ type: 'OnDelete' });
  agent.remove('old-a', 'admin');
  agent.start('new-a', 'new', 'a');
  agent.status(counts(4, 1, 4));
  expect(await agent.check()).toMatchObject({
    findings: [],
    updates: [{}, { outcome: 'paused', reason: expect.stringContaining('OnDelete') }],
  });
});
