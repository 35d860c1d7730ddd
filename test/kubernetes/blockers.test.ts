import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { check } from '../../src/index.js';
import { RECORDINGS, checkLines, linesIn } from '../recordings.js';

const listingOf = async (name: string, files = ['objects.yaml.gz', 'events.json.gz']) =>
  (await check(files.map((file) => join(RECORDINGS, name, file)))).workloads[0]!;

const fixture = (name: string): any => parse(readFileSync(join(RECORDINGS, '../health', name), 'utf8'));
const checked = async (...objects: object[]) =>
  (await checkLines(objects.map((each) => JSON.stringify(each)))).workloads[0]!;

test.each([
  ['admission-denied', 'violates PodSecurity', /^kubectl describe replicaset catalog-\w+ -n /],
  ['container-config', 'secret "db-credentials" not found', /^kubectl describe pod search-/],
  ['crash-loop', 'CrashLoopBackOff', /^kubectl logs reviews-\S+ -c reviews --previous -n /],
  ['image-pull', 'Failed to pull image', /^kubectl describe pod orders-/],
  ['init-container', 'container=migrate', /^kubectl logs gateway-\S+ -c migrate --previous/],
  ['liveness-probe', 'Liveness probe failed', /^kubectl logs frontend-/],
  ['oom-killed', 'OOMKilled', /^kubectl logs search-/],
  ['quota', 'exceeded quota: compute', /^kubectl describe resourcequota -n /],
  ['readiness-probe', 'statuscode: 503', /^kubectl describe pod orders-/],
  ['unschedulable', '4 Insufficient cpu', /^kubectl describe pod reviews-/],
])('a listing names the blocker %s', async (reason, message, command) => {
  expect((await listingOf(`deploy-blocked-${reason}`)).health).toMatchObject({
    status: 'degraded',
    blocker: {
      reason,
      revision: '2',
      message: expect.stringContaining(message),
      command: expect.stringMatching(command),
    },
  });
});

test('a StatefulSet has blockers too', async () => {
  expect((await listingOf('statefulset-blocked-init-container')).health.blocker).toMatchObject({
    reason: 'init-container',
    pod: 'queue-2',
    container: 'migrate',
    exitCode: 1,
  });
});

test('failed probes of pods that then turned ready are no blocker', async () => {
  expect((await listingOf('daemonset-node-added')).health).toEqual({
    status: 'healthy',
    available: 5,
    desired: 5,
    blocker: null,
  });
});

test('a pod that is not ready yet, with no sign that time has passed, is merely starting', async () => {
  expect((await listingOf('deploy-blocked-readiness-probe', ['objects.yaml.gz'])).health).toMatchObject({
    status: 'progressing',
    blocker: null,
  });
});

test('a listing in which every pod crashes is down, and has a dip', async () => {
  expect(await checked(fixture('all-crashing.yaml'))).toMatchObject({
    verdict: 'fail',
    health: {
      status: 'down',
      available: 0,
      desired: 4,
      blocker: { reason: 'oom-killed', pods: 4, exitCode: 137, restarts: 5 },
    },
    findings: [{ rule: 'availability-dip', ongoing: true, message: '0 of 4 pods are available (minimum 3).' }],
  });
});

test('without its pods it is still down, and the dip is a warning that asks for them', async () => {
  expect(await checked(fixture('all-crashing.yaml').items[0])).toMatchObject({
    health: { status: 'down', blocker: null },
    findings: [{ rule: 'availability-dip', severity: 'warning', advice: expect.stringContaining('why') }],
  });
});

test('pods that have only just been created are neither down nor a dip', async () => {
  const { items } = fixture('all-crashing.yaml');
  for (const pod of items.filter(({ kind }: any) => kind === 'Pod')) pod.status = { phase: 'Pending' };
  expect(await checked(...items)).toMatchObject({
    health: { status: 'progressing', available: 0, blocker: null },
    findings: [],
  });
});

test('a name that a shell would act on is quoted in the command', async () => {
  const { items } = fixture('all-crashing.yaml');
  for (const pod of items.filter(({ kind }: any) => kind === 'Pod')) pod.status.containerStatuses[0].name = "a'; id";
  expect((await checked(...items)).health.blocker?.command).toContain(`-c 'a'\\''; id' --previous`);
});

test('a Job whose pod cannot pull its image is degraded', async () => {
  const { items } = parse(linesIn(join(RECORDINGS, 'deploy-blocked-image-pull/objects.yaml.gz')).join('\n'));
  const pod = items.find(({ status }: any) => status.phase === 'Pending');
  pod.metadata.ownerReferences = [{ kind: 'Job', name: 'migrate', controller: true }];
  const metadata = { namespace: pod.metadata.namespace, name: 'migrate', uid: 'job', resourceVersion: '1' };
  const job = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata,
    spec: {},
    status: { active: 1, startTime: pod.status.startTime },
  };
  expect((await checked(job, pod)).health).toMatchObject({
    status: 'degraded',
    blocker: { reason: 'image-pull', pod: pod.metadata.name },
  });
  expect((await checkLines([JSON.stringify(pod)])).workloads).toEqual([]);
});

test.each([
  ['spec-not-observed.yaml', 'progressing', 'in-progress'],
  ['deadline-passed.yaml', 'degraded', 'failed'],
])('%s is %s', async (name, status, outcome) => {
  expect(await checked(fixture(name))).toMatchObject({ health: { status }, updates: [{ outcome }] });
});
