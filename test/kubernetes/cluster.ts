// Writes the history of a workload that owns its pods, and checks it as an audit log or as a watch.
import { checkLines } from '../recordings.js';

export const CONTROLLER = 'system:kube-controller-manager';

const VERBS = { ADDED: 'create', MODIFIED: 'update', DELETED: 'delete' };

export function cluster(kind: 'StatefulSet' | 'DaemonSet', spec: object) {
  const writes: { type: keyof typeof VERBS; user: string; at: string; object: any }[] = [];
  const pods = new Map<string, any>();
  const now = () => new Date(Date.UTC(2025, 0, 1, 0, 0, writes.length)).toISOString();
  const write = (type: keyof typeof VERBS, object: any, user = CONTROLLER) => {
    object.metadata.resourceVersion = String(writes.length + 1);
    writes.push({ type, user, at: now(), object: structuredClone(object) });
  };
  const template = (image: string) => ({ spec: { containers: [{ name: 'app', image }] } });
  const owner = {
    apiVersion: 'apps/v1',
    kind,
    metadata: { namespace: 'shop', name: 'db', uid: 'owner', generation: 1, creationTimestamp: now() },
    spec: { ...spec, template: template('v1') },
    status: {},
  };
  write('ADDED', owner, 'admin');

  const self = {
    edit(image: string, changes: object = {}) {
      Object.assign(owner.spec, changes, { template: template(image) });
      owner.metadata.generation++;
      write('MODIFIED', owner, 'admin');
    },
    status(status: object) {
      owner.status = { ...owner.status, ...status, observedGeneration: owner.metadata.generation };
      write('MODIFIED', owner);
    },
    create(name: string, revision: string, nodeName = name) {
      const metadata = {
        namespace: 'shop',
        name,
        uid: `pod-${writes.length}`,
        creationTimestamp: now(),
        labels: { 'controller-revision-hash': revision },
        ownerReferences: [{ apiVersion: 'apps/v1', kind, name: 'db', uid: 'owner', controller: true }],
      };
      pods.set(name, { apiVersion: 'v1', kind: 'Pod', metadata, spec: { nodeName }, status: { phase: 'Pending' } });
      write('ADDED', pods.get(name));
    },
    phase(name: string, phase: string) {
      const ready = { type: 'Ready', status: phase === 'Running' ? 'True' : 'False', lastTransitionTime: now() };
      write('MODIFIED', Object.assign(pods.get(name), { status: { phase, conditions: [ready] } }), 'system:node:a');
    },
    start(name: string, revision: string, node?: string) {
      self.create(name, revision, node);
      self.phase(name, 'Running');
    },
    remove: (name: string, user = CONTROLLER) => write('DELETED', pods.get(name), user),

    async check(source: 'audit' | 'watch' = 'audit') {
      const records = writes.map(({ type, user, at, object }, i) =>
        source === 'watch'
          ? { type, object }
          : {
              apiVersion: 'audit.k8s.io/v1',
              kind: 'Event',
              level: 'RequestResponse',
              auditID: String(i),
              stage: 'ResponseComplete',
              verb: VERBS[type],
              user: { username: user },
              objectRef: {
                resource: `${object.kind.toLowerCase()}s`,
                apiGroup: object.kind === 'Pod' ? undefined : 'apps',
                namespace: 'shop',
                name: object.metadata.name,
              },
              responseStatus: { code: 200 },
              responseObject: object,
              requestReceivedTimestamp: at,
              stageTimestamp: at,
            },
      );
      return (await checkLines(records.map((record) => JSON.stringify(record)))).workloads[0]!;
    },
  };
  return self;
}
