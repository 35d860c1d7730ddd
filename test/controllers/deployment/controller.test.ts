import { join } from 'node:path';
import { expect, it } from 'vitest';
import { checkLines, linesIn } from '../../recordings.js';

const auditOf = (sample: string): any[] =>
  linesIn(join(import.meta.dirname, '../../../samples/deployment', sample, 'audit.jsonl.gz')).map((line) =>
    JSON.parse(line),
  );

const [HEALTHY, STUCK] = [auditOf('scale-down-healthy'), auditOf('scale-down-stuck')];

const checked = async (records: object[]) =>
  (await checkLines(records.map((record) => JSON.stringify(record)))).workloads[0]!;

const ofKind = (kind: string) => (event: any) => event.responseObject?.kind === kind;
const watchOf = (events: any[], kind: string) =>
  events.filter(ofKind(kind)).map(({ responseObject }) => responseObject);
const isResize = (event: any) => ofKind('ReplicaSet')(event) && event.verb === 'update' && !event.objectRef.subresource;

const isLaterCut = (event: any) =>
  isResize(event) && event.responseObject.spec.replicas === 7 && event.responseObject.status.replicas === 8;

/** The healthy record up to the first event that passes `test`, with that one changed. */
function tampered(test: (event: any) => boolean, change: (object: any) => void): any[] {
  const events = structuredClone(HEALTHY.slice(0, HEALTHY.findIndex(test) + 1));
  change(events.at(-1).responseObject);
  return events;
}

it('reproduces every resize of an update that is scaled midway', async () => {
  expect(await checked(HEALTHY)).toMatchObject({
    findings: [],
    availabilityFrom: 'pods',
    replay: { resize: { reproduced: 15, diverged: 0, undetermined: 0 } },
    updates: [{ revision: '1' }, { revision: '2', outcome: 'completed', settings: { maxSurge: { value: 3 } } }],
  });
});

it('blames proportional scaling for a dip, and says what the update waits for', async () => {
  const { findings, updates, replay } = await checked(STUCK);
  expect(replay.resize).toEqual({ reproduced: 6, diverged: 0, undetermined: 0 });
  expect(findings).toMatchObject([{ rule: 'availability-dip', cause: 'controller', facts: { floor: 3, lowest: 2 } }]);
  expect(updates[1]?.reason).toBe('0 of 2 new pods are ready.');
});

it('needs only the status for an outcome', async () => {
  expect(await checked(watchOf(HEALTHY, 'Deployment'))).toMatchObject({
    verdict: 'pass',
    availabilityFrom: 'status',
    updates: [{ outcome: 'completed' }, { outcome: 'completed' }],
  });
});

it('finds no fault where the log begins or ends in mid-life', async () => {
  for (let cut = 10; cut < HEALTHY.length - 30; cut += 23) {
    expect((await checked(HEALTHY.slice(cut))).findings).toEqual([]);
    expect((await checked(HEALTHY.slice(0, cut))).findings).toEqual([]);
  }
});

it('starts afresh when the Deployment is deleted and made again', async () => {
  const last = HEALTHY.findLast(ofKind('Deployment'));
  const deletions = ['Deployment', 'ReplicaSet', 'Pod'].flatMap((kind) => [
    ...new Map(HEALTHY.filter(ofKind(kind)).map((event) => [event.responseObject.metadata.uid, event])).values(),
  ]);
  const gone = deletions.map(({ responseObject: object }, i) => ({
    type: 'DELETED',
    object: { ...object, metadata: { ...object.metadata, resourceVersion: String(1e7 + i) } },
  }));
  const metadata = { ...last.responseObject.metadata, uid: 'again', generation: 1, resourceVersion: '20000000' };
  const spec = { ...last.responseObject.spec, selector: { matchLabels: { tier: 'other' } } };
  const again = { type: 'ADDED', object: { ...last.responseObject, metadata, spec, status: {} } };
  const { findings, updates } = await checked([...HEALTHY, ...gone, again]);
  expect(findings).toEqual([]);
  expect(updates.map(({ outcome }) => outcome)).toEqual(['completed', 'completed', 'in-progress']);
});

it('catches a cut that is too deep', async () => {
  const { findings } = await checked(tampered(isLaterCut, ({ spec }) => (spec.replicas = 1)));
  expect(findings.map(({ rule }) => rule).sort()).toEqual(['illegal-transition', 'model-divergence']);
});

it('catches counters that the server would refuse', async () => {
  const counted = (event: any) => ofKind('Deployment')(event) && event.responseObject.status.replicas;
  const { findings } = await checked(tampered(counted, ({ status }) => (status.updatedReplicas = 99)));
  expect(findings).toMatchObject([{ severity: 'error', facts: { check: 'updated-above-replicas' } }]);
});

it('counts the resizes that Events tell of as undetermined', async () => {
  const events = [
    'up replica set web-a to 3',
    'down replica set web-a to 2 from 3',
    'up replica set web-b from 0 to 1',
  ].map((text, i) => ({
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { namespace: 'shop', name: `web.${i}`, uid: `e${i}` },
    involvedObject: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' },
    reason: 'ScalingReplicaSet',
    message: `Scaled ${text}`,
    lastTimestamp: `2025-01-01T00:00:0${i}Z`,
  }));
  expect(await checked(events)).toMatchObject({ verdict: 'unknown', replay: { resize: { undetermined: 3 } } });
});
