// Reading what `record` wrote. The fixture is a healthy update in format 1, which must always open: never remake it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { RESOURCES } from '../../src/cluster/resources.js';
import { check } from '../../src/index.js';
import { checkLines, linesIn } from '../recordings.js';

const FIXTURE = join(import.meta.dirname, 'format-1.jsonl.gz');
const [heading = '', ...lines] = linesIn(FIXTURE);
const events = lines.map((line) => JSON.parse(line));
const opening = events.filter(({ listed }) => listed).length;

/** As if the watches had broken before event `from`, and all had been listed again before event `to`. */
function withGap(from: number, to: number, alter = (objects: any[]) => objects): string[] {
  const until = events[to - 1].arrived;
  const stored = new Map(events.slice(0, to).map((event) => [event.object.metadata.uid, event]));
  const objects = [...stored.values()].filter(({ type }) => type !== 'DELETED').map(({ object }) => object);
  const gap = { since: events[from - 1].arrived, until, why: 'it broke', workloads: ['Deployment/healthy/web'] };
  const after = [
    { apiVersion: 'rollout-replay', kind: 'Gap', ...gap },
    ...alter(objects).map((object) => ({ type: 'ADDED', arrived: until, listed: true, object })),
  ];
  return [heading, ...lines.slice(0, from), ...after.map((line) => JSON.stringify(line)), ...lines.slice(to)];
}

test('opens format 1, dated by arrival, with what was listed as already there', async () => {
  const { arrived } = events.find(({ object }) => object.kind === 'Deployment' && object.metadata.generation === 2);
  const report = await check([FIXTURE]);
  expect(report).toMatchObject({
    verdict: 'pass',
    inputs: [{ skipped: 0, truncated: false }],
    workloads: [{ findings: [], updates: [{ from: null }, { outcome: 'completed', lowestAvailable: 4 }] }],
  });
  expect(Date.parse(report.workloads[0]?.updates[1]?.from ?? '')).toBe(Date.parse(arrived));
});

test('refuses a newer format', async () => {
  await expect(checkLines([heading.replace('"formatVersion":1', '"formatVersion":2'), ...lines])).rejects.toThrow(
    /format 2.*upgrade rollout-replay/is,
  );
});

test('finds only the gap, wherever it falls, and keeps the update whole', async () => {
  for (let from = opening; from < events.length; from += 5) {
    for (const to of [Math.min(from + 12, events.length), events.length]) {
      const [workload] = (await checkLines(withGap(from, to))).workloads;
      expect(workload, `${from} to ${to}`).toMatchObject({
        findings: [{ rule: 'record-gap', severity: 'warning' }],
        updates: [{ revision: '1' }, { revision: '2', outcome: 'completed' }],
      });
    }
  }
});

test('blames nobody for pods that vanished in a gap', async () => {
  const withoutPods = (objects: any[]) =>
    objects
      .filter(({ kind }) => kind !== 'Pod')
      .map((object) => ({ ...object, status: { observedGeneration: object.status.observedGeneration, replicas: 0 } }));
  const [workload] = (await checkLines(withGap(opening + 1, events.length, withoutPods))).workloads;
  expect(workload?.findings.map(({ rule, cause }) => `${rule} ${cause}`).sort()).toEqual([
    'availability-dip unknown',
    'record-gap unknown',
  ]);
});

test('does not wait for an update whose workload went in a gap', async () => {
  const [workload] = (await checkLines(withGap(opening + 10, events.length, () => []))).workloads;
  expect(workload).toMatchObject({
    findings: [{ rule: 'record-gap' }],
    updates: [{}, { outcome: 'unknown', to: expect.any(String) }],
  });
});

test('the Role grants what record and why read, and no more', () => {
  const { rules } = parse(readFileSync(join(import.meta.dirname, '../../deploy/role.yaml'), 'utf8'));
  const granted = rules.flatMap(({ apiGroups, resources, verbs }: any) =>
    resources.map((name: string) => `${apiGroups} ${name} ${verbs}`),
  );
  const needed = RESOURCES.map(({ apiVersion, name }) => `${apiVersion.replace(/\/?v1\w*$/, '')} ${name} list,watch`);
  expect(granted.sort()).toEqual([...needed, ' events list,watch'].sort());
});
