// What a patch changes in an object other than a workload, where an audit log has the request and not the response.
import { type JsonObject, isObject } from '../../src/core/json.js';
import { pointerPath } from '../../src/core/json-patch.js';
import { parseTime } from '../../src/core/time.js';
import type { RequestFact } from '../../src/kubernetes/facts.js';
import type { Pod, ReplicaSet, Service } from '../../src/kubernetes/objects.js';
import { OWNERS, isWorkloadKind } from '../kinds.js';
import { hashIn } from './metadata.js';
import { podBody, statusOf } from './pod.js';
import { parse, part, parts } from './schema.js';

/** A JSON Patch that only sets and removes members, as the merge patch that does the same. */
function asMergePatch(body: unknown): JsonObject | null {
  if (!Array.isArray(body)) return isObject(body) ? body : null;
  const patch: JsonObject = Object.create(null) as JsonObject;
  for (const { op, path, value } of parts(body)) {
    if (op === 'test') continue;
    const keys = typeof path === 'string' ? pointerPath(path) : [];
    const last = keys.pop();
    const inList = [...keys, last].some((key) => /^(\d+|-)$/.test(key ?? ''));
    if (last === undefined || inList || !['add', 'replace', 'remove'].includes(op as string)) return null;
    let parent = patch;
    for (const key of keys) {
      const inner: JsonObject = { __proto__: null, ...part(parent[key]) };
      parent[key] = inner;
      parent = inner;
    }
    parent[last] = op === 'remove' ? null : value;
  }
  return patch;
}

/** A strategic merge joins conditions by type and names only what differs. It replaces the containers' statuses whole. */
function podChanges({ status: sent }: JsonObject): Partial<Pod> | null {
  const conditions = parts(part(sent).conditions)
    .map((each) => (each.$patch === 'delete' ? { type: each.type, status: 'Unknown' } : each))
    .filter(({ status }) => status !== undefined);
  const { status } = parse(podBody, { metadata: {}, status: { ...part(sent), conditions } }).data ?? {};
  if (!status) return null;
  const { phase, ready, readySince, crashed, disruption, trouble, runningSince, unreadySince } = statusOf(status);
  const states = (type: string): boolean => conditions.some((each) => each.type === type);
  return {
    ...(status.phase && { phase }),
    ...(states('Ready') && { ready, readySince, unreadySince }),
    ...(status.containerStatuses && { crashed, runningSince }),
    ...((states('DisruptionTarget') || disruption) && { disruption }),
    ...((states('PodScheduled') || status.containerStatuses || status.initContainerStatuses) && { trouble }),
  };
}

function replicaSetChanges({ metadata, spec, status }: JsonObject): Partial<ReplicaSet> | null {
  const { replicas } = part(spec);
  const deadline = part(part(metadata).annotations)['scale-down-deadline'];
  if (status !== undefined) return null;
  return {
    ...(Number.isSafeInteger(replicas) && { size: Number(replicas) }),
    ...(deadline !== undefined && { scaleDownAt: parseTime(deadline) }),
  };
}

function serviceChanges({ spec }: JsonObject): Partial<Service> {
  const selector = part(part(spec).selector);
  const label = [...OWNERS.values()].findLast(({ hashLabel }) => selector[hashLabel] !== undefined)?.hashLabel;
  return label ? { hash: hashIn(selector, label) } : {};
}

const READERS = new Map<string, (patch: JsonObject) => RequestFact['changes'] | null>([
  ['Pod', podChanges],
  ['ReplicaSet', replicaSetChanges],
  ['Service', serviceChanges],
]);

/** Undefined if there is no patch, or none that can be read. */
export function changesIn(kind: string, body: unknown): RequestFact['changes'] {
  const patch = asMergePatch(body);
  if (!patch) return undefined;
  if (Object.keys(patch).every((key) => key === 'metadata') && isWorkloadKind(kind)) return {};
  const { uid } = part(patch.metadata);
  const changes = READERS.get(kind)?.(patch);
  return changes ? { ...changes, ...(typeof uid === 'string' && { uid }) } : undefined;
}
