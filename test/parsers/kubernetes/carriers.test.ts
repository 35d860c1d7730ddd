import { describe, expect, it } from 'vitest';
import { decodeBatch } from '../../../parsers/decode.js';
import { decodeKubernetes } from '../../../parsers/kubernetes/decode.js';
import { parseTime } from '../../../src/core/time.js';
import {
  audited,
  condition,
  deployment,
  event,
  object,
  observe,
  pod,
  recordOf,
  scale,
  time,
  watched,
} from './records.js';

const decode = (content: object) => decodeKubernetes(recordOf(content), 'records');
const factOf = (content: object) => observe([content])[0]?.fact;
const FIVE = parseTime(time(5))!;

describe('a watch', () => {
  it.each([
    ['create', deployment(1, 2)],
    ['seen', deployment(1, 2, { observedGeneration: 1 })],
    ['create', pod(1, {}, { phase: 'Pending' })],
    ['seen', pod(1, {}, { conditions: [condition('Ready')] })],
    ['seen', object('Service', 'v1', {})],
  ])('takes ADDED for %s', (verb, raw) => expect(factOf(watched('ADDED', raw)).verb).toBe(verb));

  it.each(['BOOKMARK', 'ERROR'])('passes over %s', (type) => expect(decode(watched(type, pod(1)))).toBe('unrelated'));

  it('keeps the field managers of a workload', () => {
    const managedFields = [{ manager: 'kubectl', subresource: 'scale', time: time(1) }];
    expect(factOf(watched('MODIFIED', object('Deployment', 'apps/v1', { managedFields }))).managers).toEqual({
      'kubectl/scale': time(1),
    });
  });
});

describe('an audit event', () => {
  const responseObject = deployment(7, 2);
  const write = (rest: object, verb = 'patch') => audited(verb, 'deployments/web', 5, rest);
  const stored = { verb: 'update', basis: 'stored', resourceVersion: 7n, actor: 'dev', timed: true };

  it.each([
    ['the server', write({ responseObject, impersonatedUser: { username: 'dev' } })],
    [
      'GKE',
      {
        timestamp: time(5),
        protoPayload: {
          methodName: 'io.k8s.apps.v1.deployments.patch',
          resourceName: 'apps/v1/namespaces/shop/deployments/web',
          authenticationInfo: { principalEmail: 'dev' },
          response: responseObject,
        },
      },
    ],
    [
      'AKS',
      {
        AuditId: 'a1',
        Verb: 'patch',
        User: '{"username":"dev"}',
        ObjectRef: { resource: 'deployments', apiGroup: 'apps' },
        RequestObject: 'skipped-too-big-size-object',
        ResponseObject: responseObject,
        StageReceivedTime: time(5),
      },
    ],
  ])('is a stored version, as %s writes it', (_, raw) =>
    expect(decode(raw)).toMatchObject([{ at: FIVE, fact: stored }]),
  );

  it.each([
    ['a read', write({ responseObject }, 'get')],
    ['a dry run', write({ responseObject, requestURI: '/apis?dryRun=All' })],
    ['an early stage', write({ stage: 'RequestReceived' })],
    ['a conflict', write({ requestObject: responseObject, responseStatus: { code: 409 } }, 'update')],
    ['a Secret', audited('create', 'secrets/a', 5)],
  ])('is passed over if it is %s', (_, raw) => expect(decode(raw)).toBe('unrelated'));

  it.each([
    [write({}), { action: 'write', patch: null }],
    [write({ responseObject: { kind: 'Status', metadata: {} } }, 'delete'), { action: 'delete' }],
    [write({ requestObject: { spec: { paused: null, $retainKeys: [] } } }), { patch: { spec: { paused: null } } }],
    [write({ requestObject: { spec: { replicas: 'two' } } }), { patch: null }],
    [write({ requestObject: responseObject }, 'update'), { type: 'object', basis: 'stored', resourceVersion: null }],
    [write({ requestObject: responseObject, responseStatus: { code: 422 } }, 'update'), { basis: 'refused' }],
    [
      audited('patch', 'deployments/web/scale', 5, { responseObject: scale(undefined, 8) }),
      { replicas: 0, resourceVersion: 8n },
    ],
    [audited('create', 'pods/a/eviction', 5, { responseStatus: { code: 429 } }), { action: 'evict', basis: 'refused' }],
    [audited('deletecollection', 'pods', 5, { responseObject: { items: [pod(3)] } }), { verb: 'delete' }],
  ])('tells what it can without the result (%#)', (raw, fact) => expect(factOf(raw)).toMatchObject(fact));
});

describe('an Event', () => {
  it('takes its nanoseconds from a name that agrees', () => {
    const named = (at: bigint) => event({}, `web.${at.toString(16)}`);
    expect(observe([named(FIVE + 7n), named(FIVE * 2n)]).map(({ at }) => at)).toEqual([FIVE + 7n, FIVE]);
  });

  it('is read in the newer form', () => {
    const body = { regarding: { kind: 'Job', name: 'a' }, note: 'Hi', eventTime: time(5), series: { count: 3 } };
    expect(decode(object('Event', 'events.k8s.io/v1', {}, body))).toMatchObject([
      { subject: 'Job/shop/a', at: FIVE, fact: { message: 'Hi', count: 3 } },
    ]);
  });

  it('on a pod is passed over', () =>
    expect(decode(event({ involvedObject: { kind: 'Pod', name: 'a' } }))).toBe('unrelated'));

  it('says what the Argo controller meant, and when, if it is combined', async () => {
    const message = '(combined from similar events): Scaled up ReplicaSet web-abc (revision 2) from 1 to 3';
    expect(await decodeBatch([recordOf(event({ message, lastTimestamp: time(9) }))], 'records')).toMatchObject([
      [{ at: parseTime(time(9)), fact: { said: { type: 'resized', hash: 'abc', to: 3 } } }],
    ]);
  });
});
