import { expect, it } from 'vitest';
import { decodeKubernetes } from '../../../parsers/kubernetes/decode.js';
import { parseTime } from '../../../src/core/time.js';
import { condition, object, observe, ownedBy, pod, recordOf, time } from './records.js';

const ARGO = 'argoproj.io/v1alpha1';
const ROLLOUT = ownedBy('Rollout', 'web');
const hashed = { 'rollouts-pod-template-hash': 'abc' };
const read = (raw: object) => observe([raw])[0]?.fact.object;
const ingress = (metadata: object, spec = {}) => object('Ingress', 'networking.k8s.io/v1', metadata, { spec });

it.each([
  ['Deployment/shop/web', pod(1)],
  ['Rollout/shop/web', pod(1, { labels: hashed })],
  ['StatefulSet/shop/db', pod(1, ownedBy('StatefulSet', 'db'))],
  ['Rollout/shop/web', object('ReplicaSet', 'apps/v1', ROLLOUT)],
  ['Rollout/shop/web-2', object('AnalysisRun', ARGO, ownedBy('Experiment', 'web-2-6dd8b74d74-12-0'))],
  ['Service/shop/web', object('Service', 'v1', {})],
  ['JobPods/shop/report', pod(1, ownedBy('Job', 'report'))],
])('files an object under %s', (subject, raw) => expect(observe([raw])).toMatchObject([{ subject }]));

it.each([
  ["an Experiment's pod", pod(1, { labels: hashed, ...ownedBy('ReplicaSet', 'web-abc-2-0-canary') })],
  ["an Experiment's ReplicaSet", object('ReplicaSet', 'apps/v1', ownedBy('Experiment', 'web-abc-2-0'))],
  ['an Ingress with no weights', ingress({})],
  ["Knative's Service", object('Service', 'serving.knative.dev/v1', {})],
])('passes over %s', (_, raw) => expect(decodeKubernetes(recordOf(raw), 'records')).toBe('unrelated'));

it("reads a ReplicaSet's annotations", () => {
  const annotations = { 'rollout.argoproj.io/desired-replicas': '4', 'scale-down-deadline': time(30) };
  expect(read(object('ReplicaSet', 'apps/v1', { ...ROLLOUT, labels: hashed, annotations }))).toMatchObject({
    hash: 'abc',
    size: 1,
    available: 0,
    desiredReplicas: 4,
    scaleDownAt: parseTime(time(30)),
  });
});

it.each([
  [{ conditions: [condition('Ready')] }, { ready: true, readySince: parseTime(time(20)) }],
  [{ containerStatuses: [{ state: { waiting: { reason: 'ContainerCreating' } } }] }, { crashed: false, trouble: null }],
  [{ containerStatuses: [{ state: { waiting: { reason: 'CrashLoopBackOff' } } }] }, { crashed: true }],
  [{ containerStatuses: [{ state: { running: {} }, lastState: { terminated: {} } }] }, { crashed: false }],
  [{ reason: 'Evicted' }, { disruption: 'Evicted' }],
])('reads the status of a pod: %j', (status, expected) => expect(read(pod(1, {}, status))).toMatchObject(expected));

it('dates a terminating pod by its deadline less its grace period', () =>
  expect(observe([pod(1, { deletionTimestamp: time(40), deletionGracePeriodSeconds: 30 })])[0]?.at).toBe(
    parseTime(time(10)),
  ));

it("reads nginx's canary weight, out of its total", () => {
  const rules = [{ http: { paths: [{ backend: { service: { name: 'canary' } } }] } }];
  const annotations = {
    'nginx.ingress.kubernetes.io/canary-weight': '20',
    'nginx.ingress.kubernetes.io/canary-weight-total': '1000',
  };
  expect(read(ingress({ annotations }, { rules })).rules).toMatchObject([
    { backends: [{ service: 'canary', weight: 20 }], total: 1000 },
  ]);
});

it('reads each ALB action that forwards as a rule', () => {
  const action = JSON.stringify({ ForwardConfig: { TargetGroups: [{ ServiceName: 'canary', Weight: 30 }] } });
  const annotations = { 'alb/actions.a': action, 'alb/conditions.a': '[]', 'alb/actions.b': '{' };
  expect(read(ingress({ annotations })).rules).toMatchObject([
    { name: 'a', byHeader: true, backends: [{ service: 'canary', weight: 30 }] },
  ]);
});
