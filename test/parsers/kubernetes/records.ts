// Builders of API records, for the tests of the decoder and of what replays its observations.
import { decodeKubernetes } from '../../../parsers/kubernetes/decode.js';
import type { Observation } from '../../../src/domain/observation.js';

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
