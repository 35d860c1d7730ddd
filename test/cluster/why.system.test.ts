// `why` against a real API server, controller manager and scheduler on loopback, under the Roles that are shipped.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { RESOURCES } from '../../src/cluster/resources.js';
import { type Report, check, ingest } from '../../src/index.js';
import { RECORDINGS, linesIn, logOf, logPath, shifted } from '../recordings.js';
import { startCluster } from './control-plane/cluster.mjs';
import { createPlayer, inWriteOrder, installKind } from './control-plane/player.mjs';
import { startLogNode } from './control-plane/pod-logs.mjs';
import { running } from './control-plane/pod-status.mjs';
import { stamp, until } from './control-plane/util.mjs';

const BIN = process.env.CONTROL_PLANE_BIN ?? '';
const ROOT = join(import.meta.dirname, '../..');
const NODE = 'log-node';
const PASSWORD = 'correct-horse-battery';
let cluster: Awaited<ReturnType<typeof startCluster>>;
let logs: Awaited<ReturnType<typeof startLogNode>>;

async function run(kubeconfig: string, ...args: string[]) {
  const env = { HOME: cluster.file(''), TMPDIR: cluster.file('tmp'), KUBECONFIG: kubeconfig };
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli.js'), 'why', ...args], { env, timeout: 100_000 });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (text) => (printed[name] += text));
  const [status] = await once(child, 'close');
  return { status, ...printed };
}

async function reportOf(kubeconfig: string, ...args: string[]) {
  const { status, stdout, stderr } = await run(kubeconfig, '--format', 'json', ...args);
  if (!stdout) throw new Error(stderr);
  return { status, stderr, ...(JSON.parse(stdout) as Report) };
}

const admin = () => cluster.file('admin.kubeconfig');

/** Gives the default account of one namespace a shipped Role in another. */
async function grant(account: string, namespace: string, file: string) {
  const role = parse(readFileSync(join(ROOT, 'deploy', file), 'utf8'));
  const rbac = `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}`;
  await cluster.api.post(`${rbac}/roles`, role);
  await cluster.api.post(`${rbac}/rolebindings`, {
    metadata: role.metadata,
    roleRef: { kind: 'Role', name: role.metadata.name },
    subjects: [{ kind: 'ServiceAccount', namespace: account, name: 'default' }],
  });
}

/** Resolves to the kubeconfig of an account that may read only it. */
async function createNamespace(name: string): Promise<string> {
  await cluster.createNamespace(name);
  await grant(name, name, 'role.yaml');
  return cluster.kubeconfigOf(name);
}

/** The seconds by which to move these lines, so that their last time is that long ago. */
function shiftOf(lines: string[], secondsAgo: number): number {
  const last = lines
    .join()
    .match(/\d{4}-\d\d-\d\dT[\d:]{8}/g)
    ?.sort()
    .at(-1);
  return Math.floor((Date.now() - Date.parse(`${last}Z`)) / 1000) - secondsAgo;
}

const podsIn = async (namespace: string, app: string): Promise<any[]> =>
  (await cluster.api.get(`/api/v1/namespaces/${namespace}/pods?labelSelector=app%3D${app}`)).items;
const setStatus = ({ metadata }: any, status: object) =>
  cluster.api.patch(`/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}/status`, { status });

const APP = { containers: [{ name: 'app', image: 'app:1', env: [{ name: 'DB', value: PASSWORD }] }] };

const templateOf = (app: string, spec: object) => ({
  metadata: { labels: { app } },
  spec: { nodeName: NODE, terminationGracePeriodSeconds: 0, ...spec },
});

const create = (namespace: string, resource: string, app: string, spec: object = APP) =>
  cluster.api.post(`/apis/apps/v1/namespaces/${namespace}/${resource}`, {
    metadata: { name: app },
    spec: { replicas: 2, selector: { matchLabels: { app } }, template: templateOf(app, spec) },
  });

/** Makes a Deployment's pods ready until it is at rest. */
const settle = (namespace: string, app: string) =>
  until(`${app} to settle`, async () => {
    for (const pod of await podsIn(namespace, app))
      if (pod.status.phase === 'Pending') await setStatus(pod, running(pod, true));
    const { metadata, spec, status } = await cluster.api.get(
      `/apis/apps/v1/namespaces/${namespace}/deployments/${app}`,
    );
    const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
    return status.observedGeneration === metadata.generation && counts.every((count) => count === spec.replicas);
  });

/** A pod that this reason held up in a recording, and its Events, as of ten minutes ago. */
function blockedPod(reason: string) {
  const read = (file: string) => linesIn(join(RECORDINGS, `deploy-blocked-${reason}`, file));
  const objects = read('objects.yaml.gz');
  const items = (lines: string[]): any[] => parse(shifted(lines, shiftOf(objects, 600)).join('\n')).items;
  const pod = items(objects).find(
    ({ kind, status }) => kind === 'Pod' && status.containerStatuses?.some((each: any) => !each.ready),
  );
  const events = items(read('events.json.gz')).filter(({ involvedObject }) => involvedObject.uid === pod.metadata.uid);
  return { pod, events };
}

/** Reports on each of the app's pods what a kubelet reported on the recorded one. */
async function block(
  namespace: string,
  app: string,
  count: number,
  { pod: recorded, events }: ReturnType<typeof blockedPod>,
) {
  await until('pods', async () => (await podsIn(namespace, app)).length === count);
  for (const pod of await podsIn(namespace, app)) {
    const { name, uid } = pod.metadata;
    await setStatus(pod, { ...recorded.status, qosClass: undefined });
    for (const event of events)
      await cluster.api.post(`/api/v1/namespaces/${namespace}/events`, {
        ...event,
        metadata: { generateName: `${name}.` },
        involvedObject: { apiVersion: 'v1', kind: 'Pod', namespace, name, uid },
      });
  }
}

const savedIn = (folder: string): string =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .flatMap((name) => (name.endsWith('.gz') ? linesIn(join(folder, name)) : []))
    .join('\n');

describe.skipIf(!BIN)('why', () => {
  beforeAll(async () => {
    cluster = await startCluster({ bin: BIN, scratch: tmpdir() });
    cluster.startScheduler();
    mkdirSync(cluster.file('tmp'));
    logs = await startLogNode(cluster, NODE);
  }, 240_000);
  afterAll(() => cluster?.stop());

  describe('blockers', () => {
    const OF_KUBELET = {
      'image-pull': /Failed to pull image/,
      'crash-loop': /CrashLoopBackOff|Error/,
      'oom-killed': /OOMKilled/,
      'readiness-probe': /Readiness probe failed/,
      'liveness-probe': /Liveness probe failed/,
      'container-config': /secret "db-credentials" not found/,
      'init-container': /migrate/,
    };
    const OF_CONTROL_PLANE = {
      unschedulable: /0\/1 nodes are available/,
      quota: /exceeded quota: none/,
      'admission-denied': /violates PodSecurity/,
    };
    let report: Awaited<ReturnType<typeof reportOf>>;

    beforeAll(async () => {
      const { api } = cluster;
      for (const namespace of ['blocked', 'limited', 'strict']) await createNamespace(namespace);
      await api.patch('/api/v1/namespaces/strict', {
        metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
      });
      const quotas = '/api/v1/namespaces/limited/resourcequotas';
      await api.post(quotas, { metadata: { name: 'none' }, spec: { hard: { pods: '0' } } });
      await until('the quota', async () => (await api.get(`${quotas}/none`)).status.used);
      await create('limited', 'deployments', 'quota');
      await create('strict', 'deployments', 'admission-denied');
      await create('blocked', 'deployments', 'unschedulable', { ...APP, nodeName: undefined });
      for (const reason of Object.keys(OF_KUBELET)) {
        const recorded = blockedPod(reason);
        const { containers, initContainers, volumes } = recorded.pod.spec;
        await create('blocked', 'deployments', reason, { containers, initContainers, volumes });
        await block('blocked', reason, 2, recorded);
      }
      await until('the scheduler', async () => {
        const pods = await podsIn('blocked', 'unschedulable');
        return pods.length === 2 && pods.every(({ status }) => status.conditions);
      });
      await until('the refusals', async () => {
        const { items } = await api.get('/apis/apps/v1/replicasets');
        return items.filter(({ status }: any) => status.conditions).length === 2;
      });
      report = await reportOf(admin(), '-A');
    });

    test.each(Object.entries({ ...OF_KUBELET, ...OF_CONTROL_PLANE }))('explains %s', (reason, message) => {
      expect(report.workloads.find(({ id }) => id.endsWith(`/${reason}`))?.health).toMatchObject({
        status: 'down',
        available: 0,
        desired: 2,
        blocker: { reason, pods: 2, message: expect.stringMatching(message) },
      });
    });

    test('says where it read, cites no temporary file, and leaves none', () => {
      expect(report.stderr).toBe(`Reading all namespaces in context lab, at https://127.0.0.1:${cluster.port}.\n`);
      expect(report.inputs).toMatchObject([{ path: 'objects.jsonl (not saved)', skipped: 0 }]);
      expect(JSON.stringify(report)).not.toContain(cluster.file('tmp'));
      expect(readdirSync(cluster.file('tmp'))).toEqual([]);
    });

    test('explains a StatefulSet and a Job, and judges and saves only what is named', async () => {
      await create('blocked', 'statefulsets', 'db');
      await cluster.api.post('/apis/batch/v1/namespaces/blocked/jobs', {
        metadata: { name: 'once' },
        spec: { template: templateOf('once', { ...APP, restartPolicy: 'Never' }) },
      });
      for (const app of ['db', 'once']) await block('blocked', app, 1, blockedPod('image-pull'));
      const folder = cluster.file('named');
      const args = ['sts/db', 'jobs.v1.batch/once', 'oom-killed', '--save', folder];
      const { workloads } = await reportOf(await cluster.kubeconfigOf('blocked'), ...args);
      expect(workloads.map(({ id, health }) => `${id} ${health.blocker?.message}`).sort()).toEqual([
        expect.stringMatching(/^Deployment\/blocked\/oom-killed OOMKilled/),
        expect.stringMatching(/^Job\/blocked\/once .*Failed to pull/),
        expect.stringMatching(/^StatefulSet\/blocked\/db .*Failed to pull/),
      ]);
      expect((await check([folder])).workloads).toEqual(workloads);
      expect(savedIn(folder)).toContain('masked:');
      expect(savedIn(folder)).not.toMatch(new RegExp(`${PASSWORD}|liveness-probe`));
    });
  });

  test('builds a history of a Deployment from repeated runs', async () => {
    const kubeconfig = await createNamespace('cron');
    const folder = cluster.file('runs');
    const db = cluster.file('history.duckdb');
    const path = '/apis/apps/v1/namespaces/cron/deployments/web';
    const setImage = (image: string) =>
      cluster.api.patch(
        path,
        { spec: { template: { spec: { containers: [{ name: 'app', image }] } } } },
        'strategic-merge',
      );
    async function runAndIngest() {
      const now = await reportOf(kubeconfig, '--save', folder);
      await ingest([folder], { db });
      const [stored] = (await check([], { db })).workloads;
      expect(stored?.health).toEqual(now.workloads[0]?.health);
      return stored;
    }

    await create('cron', 'deployments', 'web');
    await settle('cron', 'web');
    await runAndIngest();
    await setImage('app:2');
    await settle('cron', 'web');
    await runAndIngest();
    await setImage('app:3');
    await until('a new pod', async () => (await podsIn('cron', 'web')).length === 3);
    const added = (await podsIn('cron', 'web')).find(({ status }) => status.phase === 'Pending');
    await setStatus(added, { ...blockedPod('image-pull').pod.status, qosClass: undefined });
    expect((await runAndIngest())?.health).toMatchObject({ status: 'degraded', blocker: { revision: '3' } });
    await setImage('app:4');
    await settle('cron', 'web');
    const stored = await runAndIngest();

    expect(readdirSync(folder)).toHaveLength(4);
    expect(stored).toMatchObject({ health: { status: 'healthy', available: 2 }, findings: [] });
    expect(stored?.updates.map(({ revision, outcome }) => `${revision} ${outcome}`)).toEqual([
      '1 completed',
      '2 completed',
      '3 superseded',
      '4 completed',
    ]);
  });

  test('names what it may not read, and goes on', async () => {
    const kubeconfig = await createNamespace('partial');
    await create('partial', 'deployments', 'web');
    await settle('partial', 'web');
    await cluster.api.patch('/apis/rbac.authorization.k8s.io/v1/namespaces/partial/roles/rollout-replay', {
      rules: [{ apiGroups: ['apps'], resources: ['deployments', 'replicasets'], verbs: ['list'] }],
    });
    expect(await reportOf(kubeconfig, 'deploy/web')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Going on without pods, horizontalpodautoscalers, events: no permission'),
      workloads: [{ health: { status: 'healthy', available: 2 }, findings: [] }],
    });
    expect((await reportOf(kubeconfig, 'web', '--require-outcome', 'paused')).status).toBe(1);
    for (const [target, message] of [
      ['deploy/wbe', 'Found no deploy/wbe in namespace partial. It has deployment/web.'],
      ['ds/web', 'No permission to list daemonsets in namespace partial.'],
    ] as const)
      expect(await run(kubeconfig, target)).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining(message),
      });
  });

  // Last, as it stops the real controllers.
  describe('a Rollout', () => {
    const RETRIED = 'argo-abort-retry-v1.9.1';
    const FAULTY = 'fault-3077-v1.6.0';

    /** Plays a recording as if it had ended a minute ago, and returns its namespace and its log. */
    async function played(recording: string) {
      const shift = shiftOf(logOf(recording), 60);
      const watch = shifted(linesIn(join(RECORDINGS, recording, 'watch.jsonl.gz')), shift).map((line) =>
        JSON.parse(line),
      );
      const { namespace } = watch.find(({ object }) => object.kind === 'Rollout').object.metadata;
      const kubeconfig = await createNamespace(namespace);
      await createPlayer(cluster)(inWriteOrder(watch));
      let time = stamp(Date.now() - 600_000);
      const log = shifted(logOf(recording), shift).map((line) => [
        (time = /^time="(.*?)"/.exec(line)?.[1] ?? time),
        line,
      ]);
      return { namespace, kubeconfig, log };
    }

    async function controllerPod(
      namespace: string,
      name: string,
      container: string,
      log: { current?: unknown; previous?: unknown },
    ) {
      const pod = await cluster.api.post(`/api/v1/namespaces/${namespace}/pods`, {
        metadata: { name, labels: { 'app.kubernetes.io/name': 'argo-rollouts' } },
        spec: { nodeName: NODE, containers: [{ name: container, image: 'controller:1' }] },
      });
      const status = running(pod, true);
      if (log.previous)
        Object.assign(status.containerStatuses[0], { restartCount: 1, lastState: { terminated: { exitCode: 2 } } });
      await setStatus(pod, status);
      logs.set(`${namespace}/${name}/${container}`, log);
    }

    let retried: Awaited<ReturnType<typeof played>>;
    let faulty: typeof retried;
    beforeAll(async () => {
      await cluster.stopControllers();
      for (const resource of RESOURCES.filter(({ apiVersion }) => apiVersion.startsWith('argoproj.io')))
        await installKind(cluster, { ...resource, shortNames: resource.kind === 'Rollout' ? ['ro'] : [] });
      retried = await played(RETRIED);
      faulty = await played(FAULTY);
      for (const name of ['delivery', 'legacy']) await cluster.createNamespace(name);
      const [first, second] = [retried.log.length / 3, retried.log.length / 1.5];
      const { log } = retried;
      const others = log
        .slice(second)
        .map(([time, line]) => [time, line?.replaceAll(retried.namespace, 'other-team')])
        .filter(([, line]) => line?.includes('other-team'));
      await controllerPod('delivery', 'standby', 'argo-rollouts', {
        previous: log.slice(0, first),
        current: log.slice(first, second),
      });
      await controllerPod('delivery', 'leader', 'argo-rollouts', { current: [...log.slice(second), ...others] });
      await controllerPod('legacy', 'other', 'argo-rollouts', { current: faulty.log });
      await controllerPod('delivery', 'dashboard', 'argo-rollouts-dashboard', {});
    });

    const storyOf = ({ workloads }: Pick<Report, 'workloads'>) =>
      workloads.map(({ id, verdict, updates, findings, replay }) => ({
        id,
        verdict,
        updates: updates.map(({ revision, outcome }) => `${revision} ${outcome}`),
        findings: findings.map(({ rule, knownFault }) => `${rule} ${knownFault?.upstream}`),
        resizes: replay.resize,
      }));

    test('is told by the logs of all its controller’s pods and containers, and by its objects', async () => {
      const folder = cluster.file('incident');
      const report = await reportOf(admin(), 'ro/web', '-n', retried.namespace, '--save', folder);
      expect(storyOf(report)).toEqual(storyOf(await check([logPath(RETRIED)])));
      expect(report.workloads[0]?.health.status).toBe('healthy');
      expect(report.stderr).not.toContain('without');
      expect((await check([folder])).workloads).toEqual(report.workloads);
      expect(savedIn(folder)).not.toMatch(/other-team|pod\/other/);
    });

    test('shows a known fault under the shipped Roles', async () => {
      const { namespace, kubeconfig } = faulty;
      expect((await reportOf(kubeconfig)).stderr).toContain(
        'without the log of argo-rollouts: no permission to list pods',
      );
      await grant(namespace, 'legacy', 'controller-log-role.yaml');
      const report = await reportOf(kubeconfig, '--controller-namespace', 'legacy');
      const expected = await check([logPath(FAULTY)]);
      expect([report.status, storyOf(report)]).toEqual([1, storyOf(expected)]);
    });

    test('goes on without a kind that the server cannot serve', async () => {
      const [group, name] = ['networking.istio.io', 'virtualservices'];
      await installKind(cluster, { apiVersion: `${group}/v1`, kind: 'VirtualService', name });
      await cluster.api.post(`/apis/${group}/v1/namespaces/${retried.namespace}/${name}`, {
        apiVersion: `${group}/v1`,
        kind: 'VirtualService',
        metadata: { name: 'web' },
      });
      // The version that is asked for needs a conversion, by a webhook whose Service does not exist.
      const path = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${name}.${group}`;
      const [stored] = (await cluster.api.get(path)).spec.versions;
      const webhook = {
        conversionReviewVersions: ['v1'],
        clientConfig: { service: { namespace: 'default', name: 'absent' } },
      };
      await cluster.api.patch(path, {
        spec: {
          versions: [stored, { ...stored, name: 'v1alpha3', storage: false }],
          conversion: { strategy: 'Webhook', webhook },
        },
      });
      await until('the version', () => cluster.api.get(`/apis/${group}/v1alpha3`).catch(() => false));
      const { stderr, workloads } = await reportOf(admin(), 'ro/web', '-n', retried.namespace);
      expect(stderr).toMatch(/Going on without virtualservices: .*conversion/);
      expect(workloads[0]?.health.status).toBe('healthy');
      await cluster.api.patch(path, { spec: { versions: [stored], conversion: { strategy: 'None', webhook: null } } });
    });

    test('reads no further back than --since, and goes on without a log that fails', async () => {
      logs.delete('legacy/other/argo-rollouts');
      expect(await reportOf(admin(), 'rollout/web', '-n', retried.namespace, '--since', '30s')).toMatchObject({
        status: 0,
        stderr: expect.stringMatching(/without the log of pod legacy\/other.*\n.*says nothing of .* last 30s/),
        inputs: [{ path: 'objects.jsonl (not saved)' }],
        workloads: [{ health: { status: 'healthy' } }],
      });
    });
  });
});
