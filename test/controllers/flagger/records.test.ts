import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, ingest, verify } from '../../../src/index.js';
import { findingsOf } from '../../../src/output/citations.js';
import { PODS, deployment, manifestFile } from '../../api/manifests.js';
import { run } from '../../cli/run.js';
import { folderWith } from '../../parsers/input/fixtures.js';
import { RECORDINGS, checkLines, fileOf, linesIn, logOf, screenOf } from '../../recordings.js';

const HEALTHY = 'flagger-step-weight-promotion-v1.44.0';
const WATCH = join(RECORDINGS, HEALTHY, 'watch.jsonl.gz');

const line = (msg: string, canary = 'web.shop') =>
  JSON.stringify({ level: 'info', ts: '2026-03-01T10:00:00.000Z', caller: 'controller/events.go:45', msg, canary });

test.each([
  [
    [
      '"Rolling back chat.shop progress deadline exceeded canary deployment chat-server.shop not ready: waiting for rollout to finish: 3 of 5 updated replicas are available"',
    ],
    'chat',
    'aborted',
    'deadline (3 of 5',
  ],
  [
    [
      'Synced shop/mail',
      'Halt advancement mail-primary.shop deployment \\"mail-primary\\" exceeded its progress deadline',
    ],
    'mail',
    'in-progress',
    'the primary to be ready',
  ],
  [
    ['Advance web.shop canary weight 50', 'Halt web.shop advancement waiting for promotion approval release sign-off'],
    'web',
    'paused',
    'webhook release sign-off',
  ],
  [
    [
      line('Copying web.shop template spec to web-primary.shop'),
      line('updating deployment web-primary.shop template spec failed: bad selector'),
    ],
    'web',
    'in-progress',
    'an error to clear',
  ],
  [
    line(
      'canary deployment api.shop not ready: waiting for rollout to finish: 0 of 2 updated replicas are available',
    ).split(/ (?=rollout to)/),
    'web',
    'in-progress',
    '0 of 2',
  ],
])('a paste names its Canary, and says how it stands: %#', async (lines, name, outcome, text) => {
  const report = await checkLines(lines);
  expect(report.workloads.map(({ id, updates }) => [id, updates.at(-1)?.outcome])).toEqual([
    [`Canary/shop/${name}`, outcome],
  ]);
  expect(screenOf(report)).toContain(text);
});

test('a step that is taken again and again is one warning', async () => {
  const steps = [0, 1, 2, 3].map((minute) =>
    line('Advance web.shop canary weight 20').replace('10:00:', `10:0${minute}:`),
  );
  expect(findingsOf(await checkLines(steps))).toMatchObject([
    { rule: 'illegal-transition', severity: 'warning', facts: { times: 3 } },
  ]);
});

test('a stack trace on the console is not counted as unread', async () => {
  const { inputs, workloads } = await checkLines([
    '2026-03-01T10:00:00.000Z\terror\tcontroller/events.go:39\tMetric query failed for errors: timeout\t{"canary": "web.shop"}',
    'github.com/fluxcd/flagger/pkg/controller.(*Controller).recordEventErrorf',
    '\tgithub.com/fluxcd/flagger/pkg/controller/events.go:39',
  ]);
  expect([inputs[0]?.skipped, workloads[0]?.updates[0]?.reason]).toEqual([
    0,
    expect.stringContaining('could not be measured'),
  ]);
});

test('a weight that the spec does not give is a divergence', async () => {
  const lines = linesIn(WATCH).map((each) =>
    each.includes('"kind":"VirtualService"')
      ? each.replace('"weight":75', '"weight":20').replace('"weight":25', '"weight":80')
      : each,
  );
  expect(findingsOf(await checkLines(lines)).map(({ rule }) => rule)).toContain('model-divergence');
});

test.each([
  ['log', logOf(HEALTHY)],
  ['watch', linesIn(WATCH)],
])('a healthy %s with a stretch cut out never fails', async (_, lines) => {
  const place = fc.nat(lines.length - 1);
  const property = fc.asyncProperty(place, fc.nat(Math.floor(lines.length / 3)), async (from, length) => {
    const errors = findingsOf(await checkLines(lines.toSpliced(from, length))).filter(
      ({ severity }) => severity === 'error',
    );
    expect(errors.map(({ message }) => message)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 15) });
});

test('a watch that begins after a rollback does not date the next weight back to it', async () => {
  const lines = linesIn(join(RECORDINGS, 'flagger-fix-after-rollback-v1.44.0/watch.jsonl.gz')).slice(167);
  expect(findingsOf(await checkLines(lines))).toEqual([]);
});

test('a listing gives the weight of the routing object, and not that of the status', async () => {
  const metadata = { name: 'web', namespace: 'shop', resourceVersion: '1' };
  const route = [
    { destination: { host: 'web-primary' }, weight: 70 },
    { destination: { host: 'web-canary' }, weight: 30 },
  ];
  const objects = [
    {
      apiVersion: 'flagger.app/v1beta1',
      kind: 'Canary',
      metadata,
      spec: { targetRef: { kind: 'Deployment', name: 'web' }, analysis: { stepWeight: 10, maxWeight: 30 } },
      status: { phase: 'WaitingPromotion', canaryWeight: 0 },
    },
    { apiVersion: 'networking.istio.io/v1', kind: 'VirtualService', metadata, spec: { http: [{ route }] } },
  ];
  const { workloads } = await checkLines(objects.map((each) => JSON.stringify(each)));
  expect(workloads[0]?.updates[0]?.reason).toContain('30% of the traffic');
});

test('a Canary goes by the names of its Deployments too', async () => {
  const { workloads, verdict } = await check([WATCH], {
    workload: ['Deployment/checkout'],
    requireWorkload: ['Deployment/checkout'],
  });
  expect([verdict, workloads.map(({ id }) => id.split('/')[0]), workloads[0]?.parts?.length]).toEqual([
    'pass',
    ['Canary'],
    2,
  ]);
});

test('a database takes in Deployments that it had by themselves, once their Canary comes', async () => {
  const db = join(folderWith({}), 'history.duckdb');
  const lines = linesIn(WATCH);
  const isCanary = (each: string) => JSON.parse(each).object.kind === 'Canary';
  await ingest([fileOf(lines.filter((each) => !isCanary(each) && !each.includes('"kind":"Event"')))], { db });
  await ingest([fileOf(lines.filter(isCanary))], { db });
  const { stdout } = await run([
    'sql',
    "select split_part(workload, '/', 1), outcome from updates",
    '--db',
    db,
    '--format',
    'csv',
  ]);
  expect(stdout.trim().split(/\r?\n/).slice(1)).toEqual(['Canary,completed', 'Canary,completed']);
});

test('a what-if with smaller steps takes longer', async () => {
  const secondsWith = async (stepWeight: number) =>
    JSON.parse((await run(['replay', WATCH, '--set', `stepWeight=${stepWeight}`, '--format', 'json'])).stdout).simulated
      .seconds;
  expect((await secondsWith(10)) - (await secondsWith(25))).toBe(30);
});

const canary = (spec: object) => ({
  apiVersion: 'flagger.app/v1beta1',
  kind: 'Canary',
  metadata: { name: 'release' },
  spec: {
    targetRef: { kind: 'Deployment', name: 'web' },
    analysis: { stepWeight: 50, maxWeight: 50, metrics: [{ name: 'errors' }] },
    ...spec,
  },
});

test.each([
  ['an early switch', { skipAnalysis: true }, {}, 'traffic-without-capacity', /takes the workload over/],
  ['zero replicas', {}, {}, 'traffic-without-capacity', /replicas to 0/],
  ['a lost revision', {}, {}, 'stalled', /apply revision 3/],
  [
    'a fix after a failed promotion',
    {},
    { strategy: { type: 'Recreate' } },
    'traffic-without-capacity',
    /apply revision 3.*primary is not ready/,
  ],
])('verify comes upon %s', async (_, spec, target, rule, why) => {
  const { workloads } = await verify([manifestFile(canary(spec), deployment({ ...PODS, replicas: 2, ...target }))], {
    actions: 2,
  });
  expect(workloads.map(({ id }) => id)).toEqual(['Canary//release']);
  expect(workloads[0]?.findings).toContainEqual(expect.objectContaining({ rule, why: expect.stringMatching(why) }));
});
