// A fake scheduler and kubelet. Nothing runs: a pod turns ready, unless its image's tag is
// `never-ready`, `fails-probe` (the same, with an Event), `not-found` or `crash-at-start`.
import { createHash } from 'node:crypto';
import { backingOff, crashed, exited, isFinished, notPulled, running, tagOf } from './pod-status.mjs';
import { sleep, stamp } from './util.mjs';

const NODE = 'lab-node';
const podPath = ({ metadata }) => `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;

export async function startKubelet(cluster, seed, slowness = 1) {
  const { kubelet: api, scheduler } = cluster.clients;
  const known = new Map(); // uid -> { random, ip, queue, terminating }
  const counts = new Map(); // namespace -> pods seen so far
  const failures = [];
  await api.post('/api/v1/nodes', { metadata: { name: NODE } });

  // A pod that has gone, or whose name was reused, is normal.
  const background = (work) => work.catch((error) => [404, 409].includes(error.status) || failures.push(error));

  /** Writes `change(pod)` as the pod's status: one write at a time, and none once it has finished. */
  function report({ metadata }, change, { evenTerminating = false } = {}) {
    const entry = known.get(metadata.uid);
    const write = async () => {
      const pod = await api.get(podPath({ metadata }));
      if (pod.metadata.uid !== metadata.uid || isFinished(pod)) return;
      if (pod.metadata.deletionTimestamp && !evenTerminating) return;
      const status = { ...change(pod), podIP: entry.ip, podIPs: [{ ip: entry.ip }] };
      await api.patch(`${podPath(pod)}/status`, { metadata: { uid: metadata.uid }, status });
    };
    return (entry.queue = entry.queue.then(() => background(write())));
  }

  async function crash(pod) {
    await report(pod, crashed);
    await report(pod, backingOff);
  }

  const failProbe = ({ metadata: { namespace, name, uid } }) =>
    api.post(`/api/v1/namespaces/${namespace}/events`, {
      metadata: { generateName: `${name}.` },
      involvedObject: { apiVersion: 'v1', kind: 'Pod', namespace, name, uid, fieldPath: 'spec.containers{app}' },
      type: 'Warning',
      reason: 'Unhealthy',
      message: 'Readiness probe failed: HTTP probe failed with statuscode: 503',
      source: { component: 'kubelet', host: NODE },
      count: 3,
      firstTimestamp: stamp(),
      lastTimestamp: stamp(),
    });

  async function live(pod, { random }) {
    const tag = tagOf(pod);
    await scheduler.post(`${podPath(pod)}/binding`, {
      metadata: { name: pod.metadata.name },
      target: { kind: 'Node', name: NODE },
    });
    await sleep(200);
    if (tag === 'not-found') return report(pod, notPulled);
    await report(pod, (p) => running(p, false));
    if (tag === 'never-ready') return;
    if (tag === 'fails-probe') return failProbe(pod);
    if (tag === 'crash-at-start') return crash(pod);
    await sleep((300 + 2500 * random) * slowness);
    await report(pod, (p) => running(p, true));
  }

  // As on a real node, a pod stays Ready for a moment after it gets its deletionTimestamp.
  async function terminate(pod, { random }) {
    await sleep(500 + 700 * random);
    const exitCode = pod.spec.restartPolicy === 'Never' ? 143 : 0;
    await report(pod, (p) => exited(p, exitCode), { evenTerminating: true });
    await api.delete(podPath(pod), { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } });
  }

  const watch = await api.watch('/api/v1/pods', ({ type, object: pod }) => {
    const { uid, namespace, deletionTimestamp } = pod.metadata;
    if (type === 'DELETED') return;
    if (!known.has(uid)) {
      // Pod names are random, so delays are seeded by the pod's position in its namespace.
      const nth = counts.set(namespace, (counts.get(namespace) ?? 0) + 1).get(namespace);
      const random = createHash('sha256').update(`${seed}/${namespace}/${nth}`).digest().readUInt32BE() / 2 ** 32;
      const ip = `10.244.${Math.floor(known.size / 250)}.${(known.size % 250) + 1}`;
      known.set(uid, { random, ip, queue: Promise.resolve() });
      background(live(pod, known.get(uid)));
    }
    const entry = known.get(uid);
    if (deletionTimestamp && !entry.terminating) entry.terminating = background(terminate(pod, entry));
  });

  return {
    crash,
    setReady: (pod, ready) => report(pod, (p) => running(p, ready)),
    assertHealthy() {
      if (failures.length) throw new Error(`fake kubelet: ${failures.splice(0)[0].message}`);
    },
    stop: () => watch.stop(),
  };
}
