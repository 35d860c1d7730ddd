import { describe, expect, test } from 'vitest';
import { type CounterexampleStep, type VerifyOptions, verify } from '../../src/index.js';
import { run } from '../cli/run.js';
import { fileOf } from '../recordings.js';
import { PODS, STEPS, autoscaler, deployment, manifestFile, rollout, routed, yamlOf } from './manifests.js';

const verified = async (objects: object[], options: VerifyOptions = {}) =>
  (await verify([manifestFile(...objects)], options)).workloads[0]!;

const blueGreen = (fields: object) => ({ blueGreen: { activeService: 'active', ...fields } });
const DYNAMIC = routed({ dynamicStableScale: true, steps: [{ setWeight: 75 }, { pause: {} }] });

test.each([
  [786, 'availability-dip', '0.9.1', '0.9.2', { canary: { steps: STEPS, maxUnavailable: 0 } }, 2],
  [1331, 'availability-dip', '1.0.4', '1.1.0', routed(), 1],
  [3064, 'reconcile-loop', '1.6.0', '1.6.1', routed(), 1],
  [3077, 'traffic-without-capacity', '1.6.0', '1.6.1', DYNAMIC, 2],
  [
    3354,
    'stalled',
    '1.6.4',
    '1.6.6',
    { canary: { steps: STEPS, canaryService: 'c', maxSurge: 0, maxUnavailable: 1 } },
    2,
  ],
  [3467, 'traffic-without-capacity', '1.6.4', '1.7.0', DYNAMIC, 3],
  [3664, 'stalled', '1.6.4', '1.7.2', blueGreen({ postPromotionAnalysis: {} }), 2],
  [3873, 'gate-bypassed', '1.8.0', '1.8.2', { canary: { steps: STEPS, analysis: {} } }, 1],
  [4604, 'gate-bypassed', '1.8.0', '1.8.4', blueGreen({ prePromotionAnalysis: {} }), 2],
])(
  'fault %i is foreseen as %s on %s, and nothing like it on %s',
  async (upstream, rule, faulty, fixed, strategy, actions) => {
    const before = await verified([rollout(strategy)], { argoVersion: faulty, actions });
    const finding = before.findings.find((each) => each.rule === rule && each.knownFault?.upstream === upstream);
    expect([before.verdict, finding?.severity]).toEqual(['fail', 'error']);
    const after = await verified([rollout(strategy)], { argoVersion: fixed, actions });
    expect(
      after.findings.filter((each) => each.rule === rule && each.why === finding?.why && each.severity !== 'note'),
    ).toEqual([]);
  },
);

test('a counterexample is the shortest, and each remedy is one that was searched', async () => {
  const { findings } = await verified([rollout(DYNAMIC)], { argoVersion: '1.6.0', actions: 2 });
  const { facts, evidence } = findings.find(
    ({ rule, knownFault }) => rule === 'traffic-without-capacity' && knownFault?.upstream === 3077,
  )!;
  const steps = facts.counterexample as CounterexampleStep[];
  expect(steps.filter(({ routine }) => !routine).map(({ action }) => action)).toEqual([
    'apply revision 2',
    'apply revision 1 again',
  ]);
  expect(steps.at(-1)?.replicaSets[0]).toEqual({ name: '1', size: 4, available: 1 });
  expect(facts.fixes).toEqual(['upgrade to 1.10', 'remove dynamicStableScale']);
  expect(yamlOf(rollout(DYNAMIC)).split('\n')[evidence[0]!.line - 1]).toContain('dynamicStableScale');
});

test('what no change removes is a note', async () => {
  const { verdict, findings } = await verified([rollout(routed())], { actions: 2 });
  expect(verdict).toBe('pass');
  expect(findings.find(({ rule }) => rule === 'reconcile-loop')).toMatchObject({
    severity: 'note',
    knownFault: { upstream: 3078 },
  });
});

test.each([
  [rollout({ canary: { steps: STEPS, maxSurge: 1, maxUnavailable: 1 } }), 3, 5, 'the pause at step 2'],
  [rollout(blueGreen({ prePromotionAnalysis: {} })), 4, 8, 'the pre-promotion analysis'],
  [deployment({ strategy: { type: 'Recreate' } }), 0, 4, null],
])('the bounds are always given: %#', async (object, lowestAvailable, peakPods, firstGate) => {
  const { search } = await verified([object], { actions: 1 });
  expect(search).toMatchObject({ lowestAvailable, peakPods, firstGate, complete: true, batch: 1 });
});

test('the exposure is the most traffic before the first gate, which a timed pause is not', async () => {
  const steps = [
    { setWeight: 10 },
    { pause: { duration: '1m' } },
    { setWeight: 40 },
    { analysis: {} },
    { setWeight: 90 },
  ];
  expect((await verified([rollout(routed({ steps }))], { actions: 1 })).search).toMatchObject({
    exposure: 40,
    firstGate: 'the analysis of step 4',
  });
});

test('an autoscaler gives the replicas, and counts towards the peak', async () => {
  const { search } = await verified([deployment({ replicas: undefined }), autoscaler('Deployment', 2, 8)], {
    actions: 2,
  });
  expect(search).toMatchObject({ replicas: 2, rescaledTo: [5, 8], autoscaled: true, peakPods: 10 });
});

test('the Deployment of a workloadRef is no workload of its own', async () => {
  const referring = rollout({ canary: {} }, { template: undefined, workloadRef: { kind: 'Deployment', name: 'web' } });
  const { workloads } = await verify([manifestFile(deployment(), referring)], { actions: 1 });
  expect(workloads.map(({ id, verdict }) => [id, verdict])).toEqual([['Rollout//web', 'pass']]);
});

test('the policy’s floor is held against the search', async () => {
  const { findings } = await verified([deployment()], { minAvailable: '100%', actions: 1 });
  expect(findings).toMatchObject([{ rule: 'policy', severity: 'error', facts: { required: 4, lowest: 3 } }]);
});

describe('a spec that would be refused is an error at its line', () => {
  test.each([
    [rollout({ canary: { maxSurge: 0, maxUnavailable: '0%' } }), 'maxSurge: 0', 'both 0'],
    [rollout({ canary: { maxSurge: '1' } }), 'maxSurge', 'no quotes'],
    [rollout({ canary: { steps: [{ setWeight: 10 }, { setWeight: 120 }] } }), 'setWeight: 120', 'outside 0 to 100'],
    [rollout({ canary: { steps: [{ pause: { duration: '2d' } }] } }), 'pause', 'Write seconds'],
    [rollout({ canary: { steps: [{ pause: null }] } }), 'pause', 'pause: {}'],
    [rollout({ canary: { dynamicStableScale: true } }), 'dynamicStableScale', 'needs trafficRouting'],
    [rollout(routed({ canaryService: undefined })), 'trafficRouting', 'both a stableService'],
    [rollout(blueGreen({ previewService: 'active' })), 'previewService', 'the same'],
    [rollout({}), 'strategy', 'exactly one'],
    [deployment({ selector: { matchLabels: { app: 'other' } } }), 'selector', 'does not match'],
    [
      deployment({ minReadySeconds: 30, progressDeadlineSeconds: 20 }),
      'progressDeadlineSeconds',
      'above minReadySeconds',
    ],
  ])('%#', async (object, field, text) => {
    const { findings, search } = await verified([autoscaler('Other', 1, 2), object]);
    expect([search, findings]).toMatchObject([
      null,
      [{ severity: 'error', cause: 'configuration', message: expect.stringContaining(text) }],
    ]);
    expect(yamlOf(autoscaler('Other', 1, 2), object).split('\n')[findings[0]!.evidence[0]!.line - 1]).toContain(field);
  });
});

test('a misspelt field, or one that the release lacks, is a warning', async () => {
  const { findings } = await verified([rollout(routed({ dynamicStableScale: true, maxSurg: 1 }))], {
    argoVersion: '1.0',
    actions: 1,
  });
  expect(findings.filter(({ rule }) => rule === 'record-gap').map(({ message }) => message)).toEqual([
    expect.stringContaining('dynamicStableScale came with Argo Rollouts 1.1'),
    expect.stringContaining('strategy.canary.maxSurg'),
  ]);
});

test('a manifest that cannot be read never passes', async () => {
  const broken = yamlOf(deployment(), rollout({ canary: {} }, { replicas: 'ten' }));
  expect(await verify([fileOf([broken])], { actions: 1 })).toMatchObject({
    verdict: 'fail',
    findings: [{ message: expect.stringContaining('spec.replicas') }],
  });
});

test('the command reads a pipe, and says what it covered and what it left', async () => {
  const input = yamlOf(rollout(DYNAMIC), { ...deployment(PODS), kind: 'StatefulSet' });
  const { status, stdout } = await run(['verify', '-', '--argo-version', '1.6.0', '--actions', '2'], { input });
  expect(status).toBe(1);
  for (const text of [
    /you +apply revision 2/,
    /line \d+: remove dynamicStableScale/,
    /every order of up to 2 actions/,
    /does not cover StatefulSet/,
  ])
    expect(stdout).toMatch(text);
});

test('reads the flow style of kubectl -o kyaml', async () => {
  const kyaml = JSON.stringify(deployment({}), null, 2).replace(/"(\w+)":/g, '$1:');
  const { workloads } = await verify([fileOf(['---', ...kyaml.split('\n')])]);
  expect(workloads).toMatchObject([{ verdict: 'pass' }]);
});
