// etcd + kube-apiserver + kube-controller-manager, on loopback only.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { createApi } from './api.mjs';
import { startChild } from './children.mjs';
import { createCredentials } from './credentials.mjs';
import { LOOPBACK, freePorts, until } from './util.mjs';

const run = promisify(execFile);
const CONTROLLERS =
  'deployment,replicaset,statefulset,job,garbagecollector,namespace,serviceaccount,serviceaccount-token,endpoint,resourcequota';

export async function startCluster({ bin, scratch }) {
  mkdirSync(scratch, { recursive: true });
  const dir = mkdtempSync(resolve(scratch, 'cluster-'));
  const file = (name) => join(dir, name);
  const binary = (name) => resolve(bin, name);
  const env = { HOME: dir, TMPDIR: dir };

  const [port, etcdPort, peerPort] = await freePorts(3);
  const [etcdUrl, peerUrl] = [etcdPort, peerPort].map((p) => `http://${LOOPBACK}:${p}`);
  const { tokens, tls } = createCredentials(dir, port);

  const children = new Map();
  const start = (name, flags) => {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    children.set(name, startChild(binary(name), args, { env, stdout: file(`${name}.log`) }));
  };
  const clients = Object.fromEntries(
    Object.entries(tokens).map(([role, token]) => [
      role,
      createApi({ port, ca: tls.cert, token, userAgent: `lab-${role}` }),
    ]),
  );
  const served = (path) =>
    until(path, () => {
      children.forEach((child) => child.assertRunning());
      return clients.admin.get(path).catch(() => false);
    });

  start('etcd', {
    'data-dir': file('etcd'),
    'listen-client-urls': etcdUrl,
    'advertise-client-urls': etcdUrl,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
  });
  const serverFlags = {
    'etcd-servers': etcdUrl,
    'bind-address': LOOPBACK,
    'advertise-address': LOOPBACK,
    'external-hostname': LOOPBACK,
    'secure-port': port,
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': '10.96.0.0/16',
    'cert-dir': dir,
    'tls-cert-file': file('tls.crt'),
    'tls-private-key-file': file('tls.key'),
    'token-auth-file': file('tokens.csv'),
    'authorization-mode': 'RBAC',
    'service-account-key-file': file('accounts.key'),
    'service-account-signing-key-file': file('accounts.key'),
    'service-account-issuer': `https://${LOOPBACK}`,
  };
  start('kube-apiserver', serverFlags);
  await served('/readyz');
  start('kube-controller-manager', {
    kubeconfig: file('manager.kubeconfig'),
    controllers: CONTROLLERS,
    'bind-address': LOOPBACK,
    'secure-port': 0,
    'leader-elect': false,
    'use-service-account-credentials': true,
    'service-account-private-key-file': file('accounts.key'),
  });
  await served('/api/v1/namespaces/default/serviceaccounts/default');

  const kubectlArgs = (args) => [`--kubeconfig=${file('admin.kubeconfig')}`, ...args];
  return {
    port,
    tls,
    clients,
    file,
    api: clients.admin,
    kubectl: async (...args) => (await run(binary('kubectl'), kubectlArgs(args), { env, maxBuffer: 2 ** 28 })).stdout,
    async createNamespace(name) {
      await clients.admin.post('/api/v1/namespaces', { metadata: { name } });
      const accounts = `/api/v1/namespaces/${name}/serviceaccounts`;
      if (!children.has('kube-controller-manager'))
        await clients.admin.post(accounts, { metadata: { name: 'default' } });
      await served(`${accounts}/default`);
    },
    /** The real one, for a test with no fake kubelet. */
    startScheduler: () =>
      start('kube-scheduler', { kubeconfig: file('scheduler.kubeconfig'), 'secure-port': 0, 'leader-elect': false }),
    /** From then on, nothing writes but the test. */
    async stopControllers() {
      for (const name of ['kube-controller-manager', 'kube-scheduler']) {
        await children.get(name)?.stop();
        children.delete(name);
      }
    },
    /** A kubeconfig for the namespace's default account. */
    async kubeconfigOf(namespace, serverPort = port) {
      const config = JSON.parse(readFileSync(file('admin.kubeconfig'), 'utf8'));
      const account = `/api/v1/namespaces/${namespace}/serviceaccounts/default`;
      config.users[0].user.token = (await clients.admin.post(`${account}/token`, { spec: {} })).status.token;
      config.clusters[0].cluster.server = `https://${LOOPBACK}:${serverPort}`;
      config.contexts[0].context.namespace = namespace;
      writeFileSync(file(`${namespace}.kubeconfig`), JSON.stringify(config));
      return file(`${namespace}.kubeconfig`);
    },
    async restartServer() {
      await children.get('kube-apiserver').stop();
      start('kube-apiserver', serverFlags);
      await served('/readyz');
    },
    async stop() {
      Object.values(clients).forEach((client) => client.close());
      for (const child of [...children.values()].reverse()) await child.stop();
      rmSync(dir, { recursive: true });
    },
  };
}
