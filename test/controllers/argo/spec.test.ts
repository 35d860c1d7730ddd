import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { type Workload, check } from '../../../src/index.js';
import { folderWith } from '../../parsers/input/fixtures.js';
import { HEALTHY, fileOf, logPath, manifestOf } from '../../recordings.js';

// An AnalysisTemplate, and a Rollout of 5 replicas with the default budgets.
const manifest = manifestOf(HEALTHY);
const documents = parseAllDocuments(manifest).map((document): unknown => document.toJS());

const AUTOSCALER = `---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: scaler, namespace: argo-canary-healthy }
spec:
  maxReplicas: 9
  scaleTargetRef: { apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web }`;

async function withSpec(path: string): Promise<Workload> {
  const { workloads } = await check([logPath(HEALTHY)], { spec: [path] });
  expect(workloads).toHaveLength(1);
  return workloads[0] as Workload;
}

const GIVEN = {
  replicas: { value: 5, source: 'given' },
  maxSurge: { value: 2, source: 'default' },
  maxUnavailable: { value: 1, source: 'default' },
};

test.each([
  ['several documents', manifest],
  ['a List', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: documents })],
  ['a manifest with no namespace', manifest.replace(/ +namespace: .*\n/g, '')],
  ['a manifest beside another workload’s autoscaler', manifest + AUTOSCALER.replace('name: web', 'name: api')],
])('takes the settings from %s', async (_, text) => {
  const { updates, findings } = await withSpec(fileOf([text]));
  expect(updates.at(-1)?.settings).toMatchObject(GIVEN);
  expect(findings).toEqual([]);
});

test('takes the settings from a folder', async () => {
  const { updates } = await withSpec(folderWith({ 'base/web.yaml': manifest, 'NOTES.txt': 'Thank you.' }));
  expect(updates.at(-1)?.settings).toMatchObject(GIVEN);
});

test.each([
  ['states none', manifest.replace('  replicas: 5\n', '')],
  ['has an autoscaler', manifest.replace('replicas: 5', 'replicas: 2') + AUTOSCALER],
  ['is of another namespace', manifest.replaceAll('namespace: argo-canary-healthy', 'namespace: staging')],
])('infers the replicas if the manifest %s', async (_, text) => {
  const { updates, findings } = await withSpec(fileOf([text]));
  expect(updates.at(-1)?.settings.replicas).toMatchObject({ value: 5, source: 'inferred' });
  expect(findings).toEqual([]);
});

test.each([
  ['replicas', manifest.replace('replicas: 5', 'replicas: 20')],
  ['budgets', manifest.replace('canary:\n', 'canary:\n      maxSurge: 1\n      maxUnavailable: 0\n')],
  ['weights', manifest.replace('setWeight: 60', 'setWeight: 90')],
  ['strategy', manifest.replace(/canary:\n[^]*?(?= {2}selector)/, 'blueGreen: { activeService: web }\n')],
])('notices that the log contradicts the manifest’s %s, and raises no alarm', async (_, text) => {
  const { verdict, findings, replay } = await withSpec(fileOf([text]));
  expect(verdict).toBe('pass');
  expect(findings.map(({ rule }) => rule)).toEqual(['record-gap']);
  expect(replay.resize.diverged).toBe(0);
});
