// Reading what `record` wrote. The fixture is a healthy update in format 1, which must always open: never remake it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { RESOURCES } from '../../src/cluster/resources.js';
import { check } from '../../src/index.js';
import { checkLines, fileOf, linesIn } from '../recordings.js';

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

test('dates an outage that was listed by the listing, and not by the first write', async () => {
  const listed = structuredClone(events.slice(0, opening));
  for (const { kind, status } of listed.map(({ object }) => object)) {
    if (kind !== 'Pod') Object.assign(status, { readyReplicas: 0, availableReplicas: 0 });
    else {
      for (const each of status.conditions) if (each.type === 'Ready') each.status = 'False';
      Object.assign(status.containerStatuses[0], { ready: false, state: { waiting: { reason: 'CrashLoopBackOff' } } });
    }
  }
  const [workload] = (await checkLines([heading, ...[...listed, events[opening]].map((each) => JSON.stringify(each))]))
    .workloads;
  const dip = workload?.findings.find(({ rule }) => rule === 'availability-dip');
  expect(Date.parse(dip?.from ?? '')).toBe(Date.parse(events[0].arrived));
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

describe('two recordings', () => {
  const stored = new Map(events.map((event) => [event.object.metadata.uid, event]));
  const objects = [...stored.values()].filter(({ type }) => type !== 'DELETED').map(({ object }) => object);
  const after = (seconds: number): string =>
    new Date(Date.parse(events.at(-1).arrived) + seconds * 1000).toISOString().replace(/\.\d+/, '');
  const note = (kind: string, fields: object) => JSON.stringify({ apiVersion: 'rollout-replay', kind, ...fields });
  const ended = [heading, ...lines, note('End', { at: after(60), workloads: ['Deployment/healthy/web'] })];
  const listing = (listed: object[]) => [
    note('Recording', { formatVersion: 1, started: after(660) }),
    ...listed.map((object) => JSON.stringify({ type: 'ADDED', arrived: after(660), listed: true, object })),
  ];

  test('have a gap from the end of one to the start of the other, in either order', async () => {
    const files = [fileOf(ended), fileOf(listing(objects))];
    for (const paths of [files, files.toReversed()])
      expect(await check(paths)).toMatchObject({
        verdict: 'pass',
        workloads: [
          {
            findings: [{ rule: 'record-gap', severity: 'note', message: expect.stringContaining('10m between') }],
            updates: [{ revision: '1' }, { revision: '2', outcome: 'completed' }],
          },
        ],
      });
  });

  test('date a loss between them by the pods’ own conditions', async () => {
    const unready = structuredClone(objects);
    for (const { kind, status } of unready) {
      if (kind !== 'Pod') Object.assign(status, { readyReplicas: 0, availableReplicas: 0 });
      else
        for (const each of status.conditions)
          if (each.type === 'Ready') Object.assign(each, { status: 'False', lastTransitionTime: after(200) });
    }
    const [workload] = (await check([fileOf(ended), fileOf(listing(unready))])).workloads;
    const dip = workload?.findings.find(({ rule }) => rule === 'availability-dip');
    expect(Date.parse(dip?.from ?? '')).toBe(Date.parse(after(200)));
  });
});
