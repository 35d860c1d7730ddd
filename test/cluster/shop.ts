// A namespace on the control plane, and the built command run against it under the Role that is shipped.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Report } from '../../src/index.js';
import { findingsOf } from '../../src/output/citations.js';
import type { startCluster } from './control-plane/cluster.mjs';
import { until } from './control-plane/util.mjs';
import { startRelay } from './relay.js';

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

export const BIN = process.env.CONTROL_PLANE_BIN ?? '';
export const ROOT = join(import.meta.dirname, '../..');
export const PASSWORD = 'correct-horse-battery';

export const workload = (kind: string, name: string, tag: string, spec: object) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name, labels: { app: name } },
  spec: {
    replicas: 4,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name: 'app', image: `app:${tag}`, env: [{ name: 'DB', value: PASSWORD }] }] },
    },
    ...spec,
  },
});

export const deployment = (name: string, tag = '1') =>
  workload('Deployment', name, tag, { strategy: { rollingUpdate: { maxSurge: 2, maxUnavailable: 0 } } });

/** An empty namespace, and an account that reaches it through a relay. */
export async function openNamespace(cluster: Cluster, namespace: string) {
  const kubectl = (...args: string[]) => cluster.kubectl('-n', namespace, ...args);
  await cluster.createNamespace(namespace);
  await kubectl('apply', '-f', join(ROOT, 'deploy/role.yaml'));
  await cluster.api.post(`/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings`, {
    metadata: { name: 'ci' },
    roleRef: { kind: 'Role', name: 'rollout-replay' },
    subjects: [{ kind: 'ServiceAccount', name: 'default' }],
  });
  const relay = await startRelay(cluster.port);
  const kubeconfig = await cluster.kubeconfigOf(namespace, relay.port);
  const out = cluster.file(`${namespace}.jsonl.gz`);

  function yamlFile(name: string, ...documents: object[]): string {
    const path = cluster.file(`${namespace}-${name}.yaml`);
    writeFileSync(path, documents.map((each) => stringify(each)).join('---\n'));
    return path;
  }
  function run(...args: string[]) {
    const env = { HOME: cluster.file(''), KUBECONFIG: kubeconfig };
    const child = spawn(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], { env, timeout: 200_000 });
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (text) => (printed[name] += text));
    const ended = once(child, 'close').then(([status]) => ({ status, ...printed }));
    const says = (text: string) =>
      until(`"${text}"`, () => {
        const all = printed.stderr + printed.stdout;
        if (!all.includes(text) && child.stdout.closed && child.stderr.closed)
          throw new Error(`It ended without "${text}":\n${all}`);
        return all.includes(text);
      });
    return { child, ended, says };
  }
  const record = (...args: string[]) => run('record', '--kubeconfig', kubeconfig, '-o', out, ...args);
  function gate(...args: string[]) {
    const { ended, says } = record('--check', '--format', 'json', ...args);
    const judged = ended.then(({ status, stdout, stderr }) => {
      if (!stdout) throw new Error(stderr);
      const report: Report = JSON.parse(stdout);
      const outcomes = report.workloads.flatMap(({ id, updates }) => updates.map((it) => `${id} ${it.outcome}`));
      return { status, findings: findingsOf(report), outcomes };
    });
    return { judged, says };
  }
  const admin = [join(BIN, 'kubectl'), '--kubeconfig', cluster.file('admin.kubeconfig'), '-n', namespace];
  const command = (args: string[]) => ['--', ...admin, ...args];
  return { kubectl, relay, kubeconfig, out, yamlFile, run, record, gate, admin, command };
}

/** A namespace with the Deployment `web` at rest. */
export async function openShop(cluster: Cluster, namespace: string) {
  const opened = await openNamespace(cluster, namespace);
  const settled = (name = 'web', resource = 'deployments') =>
    until(`${name} to settle`, async () => {
      const { metadata, status } = await cluster.api.get(`/apis/apps/v1/namespaces/${namespace}/${resource}/${name}`);
      const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
      return status.observedGeneration === metadata.generation && counts.every((count) => count === 4);
    });
  async function deploy(name: string, manifest = deployment(name)) {
    await opened.kubectl('apply', '-f', opened.yamlFile(name, manifest));
    await settled(name, `${manifest.kind.toLowerCase()}s`);
  }
  await deploy('web');
  const setImage = (tag: string, name = 'web') => ['set', 'image', `deployment/${name}`, `app=app:${tag}`];
  return { ...opened, settled, deploy, setImage, completed: [`Deployment/${namespace}/web completed`] };
}
