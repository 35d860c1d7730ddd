// Plays a recorded watch into a control plane, in place of controllers that do not run here.
// Call `cluster.stopControllers()` first, or the real ones will write to the same objects.
import { until } from './util.mjs';

const rootOf = (apiVersion) => `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`;

/** A custom kind with no schema. */
export async function installKind({ api }, { apiVersion, kind, name: plural, shortNames = [] }) {
  const [group, version] = apiVersion.split('/');
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  await api.post('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural, shortNames },
      versions: [{ name: version, served: true, storage: true, schema, subresources: { status: {} } }],
    },
  });
  await until(`${plural} to be served`, async () => {
    const { resources = [] } = await api.get(rootOf(apiVersion)).catch(() => ({}));
    return (
      resources.some(({ name }) => name === plural) && api.get(`${rootOf(apiVersion)}/${plural}`).catch(() => false)
    );
  });
}

/** A watch is ordered only within each kind. */
export const inWriteOrder = (events) =>
  events.toSorted((a, b) => a.object.metadata.resourceVersion - b.object.metadata.resourceVersion);

/**
 * Returns `play(events)`, which makes each watch event's write, and may be called again with the next events.
 * Kinds that are not served are passed over. The server gives its own uids, versions and creation times.
 */
export function createPlayer({ api }) {
  const uids = new Map();
  const stored = new Map();
  const discovery = new Map();

  async function resourceOf({ apiVersion, kind }) {
    if (!discovery.has(apiVersion)) discovery.set(apiVersion, await api.get(rootOf(apiVersion)).catch(() => ({})));
    const { resources = [] } = discovery.get(apiVersion);
    const own = resources.find((each) => each.kind === kind && each.namespaced && !each.name.includes('/'));
    return own && { name: own.name, hasStatus: resources.some(({ name }) => name === `${own.name}/status`) };
  }

  async function write({ type, object: recorded }) {
    const resource = await resourceOf(recorded);
    if (!resource) return;
    const object = JSON.parse(JSON.stringify(recorded), (key, value) => (key === 'uid' && uids.get(value)) || value);
    const { namespace, name, labels, annotations, ownerReferences, deletionTimestamp } = object.metadata;
    const collection = `${rootOf(object.apiVersion)}/namespaces/${namespace}/${resource.name}`;
    const path = `${collection}/${name}`;
    let current = stored.get(path);
    if (type === 'DELETED') {
      if (stored.delete(path)) await api.delete(path, { gracePeriodSeconds: 0, propagationPolicy: 'Background' });
      return;
    }

    const metadata = { name, labels, annotations, ownerReferences };
    if (object.kind === 'Service') Object.assign(object.spec, { clusterIP: undefined, clusterIPs: undefined });
    if (!current) {
      current = await api.post(collection, { ...object, metadata });
      uids.set(recorded.metadata.uid, current.metadata.uid);
    } else {
      // Of a pod's spec only the node changes, and only by a binding.
      if (object.kind === 'Pod' && object.spec.nodeName && !current.spec.nodeName) {
        await api.post(`${path}/binding`, { metadata: { name }, target: { kind: 'Node', name: object.spec.nodeName } });
        current = await api.get(path);
      }
      const spec = object.kind === 'Pod' ? current.spec : object.spec;
      current = await api.put(path, { ...object, spec, metadata: { ...current.metadata, ...metadata } });
    }
    if (resource.hasStatus && object.status)
      current = await api.put(`${path}/status`, { ...current, status: object.status });
    if (object.kind === 'Pod' && deletionTimestamp && !current.metadata.deletionTimestamp) {
      await api.delete(path, {});
      // One with no node, or one that has finished, goes at once.
      current = await api.get(path).catch(() => null);
    }
    if (current) stored.set(path, current);
    else stored.delete(path);
  }

  return async function play(events) {
    for (const event of events) await write(event);
  };
}
