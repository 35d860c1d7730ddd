// `record` against a real API server and controller manager on loopback, under the Role that is shipped.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { startCluster } from './control-plane/cluster.mjs';
import { startKubelet } from './control-plane/kubelet.mjs';
import { until } from './control-plane/util.mjs';
import type { Awaited } from '../../src/api/common/awaited.js';
import { type Report, check } from '../../src/index.js';
import { startRelay } from './relay.js';

const BIN = process.env.CONTROL_PLANE_BIN ?? '';
if (!BIN) process.stderr.write('Skipping the test on a real cluster: set CONTROL_PLANE_BIN (see docs/record.md).\n');

const ROOT = join(import.meta.dirname, '../..');
const PASSWORD = 'correct-horse-battery';
let cluster: Awaited<ReturnType<typeof startCluster>>;

const deployment = (name: string) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, labels: { app: name } },
  spec: {
    replicas: 4,
    strategy: { rollingUpdate: { maxSurge: 2, maxUnavailable: 0 } },
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name: 'app', image: 'app:1', env: [{ name: 'DB', value: PASSWORD }] }] },
    },
  },
});

/** A namespace with the Deployment `web` at rest, and an account that reaches it through a relay. */
async function shop(namespace: string) {
  const kubectl = (...args: string[]) => cluster.kubectl('-n', namespace, ...args);
  const path = `/apis/apps/v1/namespaces/${namespace}/deployments`;
  const settled = (name = 'web') =>
    until(`${name} to settle`, async () => {
      const { metadata, status } = await cluster.api.get(`${path}/${name}`);
      const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
      return status.observedGeneration === metadata.generation && counts.every((count) => count === 4);
    });
  async function deploy(name: string) {
    const manifest = cluster.file(`${namespace}-${name}.json`);
    writeFileSync(manifest, JSON.stringify(deployment(name)));
    await kubectl('apply', '-f', manifest, '-f', join(ROOT, 'deploy/role.yaml'));
    await settled(name);
  }
  await cluster.createNamespace(namespace);
  await cluster.api.post(`/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings`, {
    metadata: { name: 'ci' },
    roleRef: { kind: 'Role', name: 'rollout-replay' },
    subjects: [{ kind: 'ServiceAccount', name: 'default' }],
  });
  await deploy('web');

  const relay = await startRelay(cluster.port);
  const kubeconfig = await cluster.kubeconfigOf(namespace, relay.port);
  const out = cluster.file(`${namespace}.jsonl.gz`);

  function record(...args: string[]) {
    const cli = [join(ROOT, 'dist/cli.js'), 'record', '--kubeconfig', kubeconfig, '-o', out];
    const child = spawn(process.execPath, [...cli, ...args], { env: { HOME: cluster.file('') }, timeout: 200_000 });
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (text) => (printed[name] += text));
    const ended = once(child, 'close').then(([status]) => ({ status, ...printed }));
    const says = (text: string) => until(`"${text}"`, () => printed.stderr.includes(text));
    return { child, ended, says };
  }
  function gate(...args: string[]) {
    const { ended, says } = record('--check', '--format', 'json', ...args);
    const judged = ended.then(({ status, stdout, stderr }) => {
      if (!stdout) throw new Error(stderr);
      const report: Report = JSON.parse(stdout);
      const findings = [...report.findings, ...report.workloads.flatMap((workload) => workload.findings)];
      const outcomes = report.workloads.flatMap(({ id, updates }) => updates.map((it) => `${id} ${it.outcome}`));
      return { status, findings, outcomes };
    });
    return { judged, says };
  }
  const setImage = (tag: string, name = 'web') => ['set', 'image', `deployment/${name}`, `app=app:${tag}`];
  const command = (args: string[]) => [
    ...['--', join(BIN, 'kubectl'), '--kubeconfig', cluster.file('admin.kubeconfig'), '-n', namespace],
    ...args,
  ];
  const completed = [`Deployment/${namespace}/web completed`];
  return { kubectl, settled, deploy, relay, out, record, gate, setImage, command, completed };
}

describe.skipIf(!BIN)('record', { timeout: 240_000 }, () => {
  let kubelet: Awaited<ReturnType<typeof startKubelet>>;
  beforeAll(async () => {
    cluster = await startCluster({ bin: BIN, scratch: tmpdir() });
    kubelet = await startKubelet(cluster, 1, 0.3);
  }, 240_000);
  afterAll(() => cluster?.stop());

  test.concurrent('passes a healthy update, and keeps no environment value', async ({ expect }) => {
    const { gate, command, setImage, completed, out } = await shop('healthy');
    expect(await gate(...command(setImage('2'))).judged).toEqual({ status: 0, findings: [], outcomes: completed });
    const text = gunzipSync(readFileSync(out)).toString();
    expect(text).toContain('masked:');
    expect(text).not.toContain(PASSWORD);
    const { verdict, inputs, workloads } = await check([out]);
    expect([verdict, inputs[0]?.skipped, workloads[0]?.replay.resize.undetermined]).toEqual(['pass', 0, 0]);
  });

  test.concurrent('fails an update that loses its pods midway, although it ends healthy', async ({ expect }) => {
    const { gate, command, setImage, kubectl, completed } = await shop('dip');
    const { judged, says } = gate(...command(setImage('never-ready')));
    await says('0 of 2 new pods are ready');
    await kubectl('delete', 'pods', '--wait=false', '-l', 'app=web');
    // The new pods turn ready only by hand.
    let ended = false;
    void judged.finally(() => (ended = true));
    await until('the end', async () => {
      for (const pod of (await cluster.api.get('/api/v1/namespaces/dip/pods')).items)
        if (pod.status.phase === 'Running') await kubelet.setReady(pod, true);
      return ended;
    });
    expect(await judged).toMatchObject({
      status: 1,
      outcomes: completed,
      findings: [{ rule: 'availability-dip', severity: 'error', cause: 'external', facts: { lowest: 0 } }],
    });
  });

  test.concurrent('loses nothing to a cut connection', async ({ expect }) => {
    const { gate, relay, kubectl, setImage, settled, completed, out } = await shop('cut');
    const { judged, says } = gate('--for', 'Deployment/web', '--image', 'app:2');
    await says('Recording');
    relay.cut();
    await kubectl(...setImage('2'));
    await settled();
    await says('Reconnecting');
    relay.mend();
    expect(await judged).toEqual({ status: 0, findings: [], outcomes: completed });
    expect((await check([out])).workloads[0]?.replay.resize.reproduced).toBeGreaterThanOrEqual(4);
  });

  test.concurrent('judges only the awaited update, and tells that its beginning was missed', async ({ expect }) => {
    const { gate, kubectl, setImage } = await shop('late');
    await kubectl(...setImage('never-ready'));
    await kubectl('rollout', 'pause', 'deployment/web');
    const { judged } = gate('--for', 'web', '--image', 'app:never-ready', '--require-outcome', 'paused');
    expect(await judged).toMatchObject({
      status: 0,
      outcomes: ['Deployment/late/web paused'],
      findings: [{ rule: 'record-gap', facts: { check: 'late-start' } }],
    });
  });

  test.concurrent('leaves a readable recording of the selected workloads when killed', async ({ expect }) => {
    const { record, deploy, kubectl, setImage, out } = await shop('killed');
    await deploy('other');
    const { child, says, ended } = record('-l', 'app=web');
    await says('Recording');
    await kubectl(...setImage('2', 'other'));
    await kubectl(...setImage('2'));
    await says('revision 2: completed');
    child.kill('SIGKILL');
    await ended;
    expect(await check([out])).toMatchObject({
      inputs: [{ truncated: true }],
      workloads: [{ id: 'Deployment/killed/web', updates: [{}, { revision: '2', outcome: 'completed' }] }],
    });
  });

  test.concurrent('never passes a failed command, a timeout, or a run with no update', async ({ expect }) => {
    const { gate, command } = await shop('nothing');
    const runs = {
      'failed with exit code 1': command(['get', 'deployment/absent']),
      'timed out': ['--for', 'web', '--timeout', '10s'],
      'Nothing rolled out': command(['get', 'deployment/web']),
    };
    for (const [message, args] of Object.entries(runs)) {
      const { status, findings } = await gate(...args).judged;
      expect([status, findings[0]?.message]).toEqual([1, expect.stringContaining(message)]);
    }
  });

  test.concurrent('names a missing permission, and ends well on Ctrl-C', async ({ expect }) => {
    const { record, kubectl, out } = await shop('denied');
    const { child, says, ended } = record();
    await says('until Ctrl-C');
    child.kill('SIGINT');
    expect([(await ended).status, (await check([out])).inputs[0]?.truncated]).toEqual([0, false]);

    const patch = [{ op: 'replace', path: '/rules/0/verbs', value: ['list'] }];
    await kubectl('patch', 'role/rollout-replay', '--type=json', '-p', JSON.stringify(patch));
    expect(await record().ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('No permission in namespace denied to watch pods, watch services.'),
    });
  });

  // Last and alone, as it restarts the server, which then cannot resume any watch from before.
  test('shows a gap where it cannot resume, and blames nobody for what changed in it', async ({ expect }) => {
    const { gate, relay, kubectl, setImage, settled, completed } = await shop('gone');
    const { judged, says } = gate('--for', 'web');
    await says('Recording');
    relay.cut();
    await kubectl(...setImage('2'));
    await settled();
    await cluster.restartServer();
    relay.mend();
    expect(await judged).toMatchObject({ status: 0, outcomes: completed, findings: [{ rule: 'record-gap' }] });
  });
});
