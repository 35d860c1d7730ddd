// Builders of API records, for the tests of the decoder and of what replays its observations.
import { decodeKubernetes } from '../../../parsers/kubernetes/decode.js';
import type { Observation } from '../../../src/core/observation.js';

export const time = (second: number) => `2025-01-01T00:00:${String(second).padStart(2, '0')}Z`;

export const condition = (type: string, reason?: string, second = 20) => ({
  type,
  status: 'True',
  reason,
  lastTransitionTime: time(second),
});

export const job = (version: number | null, status: object = {}, spec: object = {}, metadata: object = {}) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { namespace: 'shop', name: 'report', uid: 'u1', resourceVersion: version?.toString(), ...metadata },
  spec,
  status,
});

export const review = (oldObject: object | null, object: object | null, request: object = {}, response?: object) => ({
  apiVersion: 'admission.k8s.io/v1',
  kind: 'AdmissionReview',
  request: {
    uid: 'r1',
    operation: oldObject ? (object ? 'UPDATE' : 'DELETE') : 'CREATE',
    subResource: oldObject && object ? 'status' : undefined,
    userInfo: { username: 'system:serviceaccount:kube-system:job-controller' },
    object,
    oldObject,
    ...request,
  },
  response,
});

export const patch = (...operations: object[]) => Buffer.from(JSON.stringify(operations)).toString('base64');

export const recordOf = (content: any, source = 0, line = 1) => ({
  source,
  line,
  record: line,
  content,
  time: null,
  origin: null,
});

/** The observations of one file. */
export const observe = (documents: object[], source = 0): Observation<any>[] =>
  documents.flatMap((document, index) => {
    const decoded = decodeKubernetes(recordOf(document, source, index + 1), 'records');
    if (!Array.isArray(decoded)) throw new Error(JSON.stringify(decoded));
    return decoded;
  });

export const object = (kind: string, apiVersion: string, metadata: object, body: object = {}) => ({
  apiVersion,
  kind,
  metadata: { namespace: 'shop', name: 'web', uid: 'u1', resourceVersion: '1', ...metadata },
  ...body,
});

export const ownedBy = (kind: string, name: string) => ({ ownerReferences: [{ kind, name, controller: true }] });

export const deployment = (version: number, replicas: number, status: object = {}) =>
  object('Deployment', 'apps/v1', { resourceVersion: String(version) }, { spec: { replicas }, status });

export const pod = (version: number, metadata: object = {}, status: object = {}) =>
  object(
    'Pod',
    'v1',
    {
      name: 'web-abc-x',
      uid: 'p1',
      resourceVersion: String(version),
      labels: { 'pod-template-hash': 'abc' },
      ...ownedBy('ReplicaSet', 'web-abc'),
      ...metadata,
    },
    { status },
  );

export const watched = (type: string, object: object) => ({ type, object });

/** `target` is `resource/name[/subresource]`. */
export function audited(verb: string, target: string, second: number, rest: object = {}) {
  const [resource, name, subresource] = target.split('/');
  return {
    auditID: 'a1',
    stage: 'ResponseComplete',
    verb,
    user: { username: 'admin' },
    objectRef: { resource, namespace: 'shop', name, subresource },
    responseStatus: { code: 200 },
    stageTimestamp: new Date(Date.parse(time(0)) + second * 1000).toISOString(),
    ...rest,
  };
}

export const scale = (replicas?: number, version?: number) =>
  object('Scale', 'autoscaling/v1', { resourceVersion: version?.toString() }, { spec: { replicas } });

export const scaleReview = (replicas: number, uid = 's1', response?: object) =>
  review(
    scale(1),
    scale(replicas),
    {
      uid,
      resource: { group: 'apps', resource: 'deployments' },
      subResource: 'scale',
      namespace: 'shop',
      name: 'web',
      userInfo: { username: 'admin' },
    },
    response,
  );

export const event = (rest: object = {}, name = 'web.1') =>
  object(
    'Event',
    'v1',
    { name, uid: name },
    { involvedObject: { kind: 'Rollout', name: 'web' }, message: 'Hello', firstTimestamp: time(5), ...rest },
  );
