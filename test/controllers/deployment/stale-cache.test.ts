// The controller reads from caches, so it may act on a state that is a write or two old.
import { expect, test } from 'vitest';
import { checkLines } from '../../recordings.js';

const template = (image: string) => ({ spec: { containers: [{ name: 'app', image }] } });

/** A watch of a Deployment of 4 replicas, with a surge of 1 and none unavailable, that opens at rest on v1. */
function watch() {
  const lines: string[] = [];
  const generations = new Map<string, number>();

  function write(kind: string, metadata: any, spec: object, status: object) {
    const generation = (generations.get(metadata.name) ?? 0) + 1;
    generations.set(metadata.name, generation);
    const object = {
      apiVersion: 'apps/v1',
      kind,
      metadata: {
        namespace: 'shop',
        uid: metadata.name,
        generation,
        resourceVersion: String(lines.length + 1),
        ...metadata,
      },
      spec,
      status,
    };
    const arrived = new Date(Date.UTC(2026, 2, 2, 10, 0, 0, lines.length)).toISOString();
    lines.push(
      JSON.stringify({
        type: generation === 1 ? 'ADDED' : 'MODIFIED',
        arrived,
        listed: lines.length < 2 || undefined,
        object,
      }),
    );
  }

  const deployment = (image: string, paused = false) =>
    write(
      'Deployment',
      { name: 'web' },
      {
        replicas: 4,
        paused,
        template: template(image),
        strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
      },
      { observedGeneration: 1, replicas: 4, updatedReplicas: 4, availableReplicas: 4 },
    );

  const replicaSet = (image: string, replicas: number, available: number) =>
    write(
      'ReplicaSet',
      {
        name: `web-${image}`,
        labels: { 'pod-template-hash': image },
        ownerReferences: [{ kind: 'Deployment', name: 'web', controller: true }],
        annotations: { 'deployment.kubernetes.io/desired-replicas': '4', 'deployment.kubernetes.io/max-replicas': '5' },
      },
      { replicas, template: template(image) },
      { replicas: available, availableReplicas: available },
    );

  deployment('v1');
  replicaSet('v1', 4, 4);
  return { deployment, replicaSet, check: async () => (await checkLines(lines)).workloads[0]! };
}

test('a resize just after a pause is no divergence', async () => {
  const web = watch();
  web.deployment('v2');
  web.replicaSet('v2', 1, 0);
  web.replicaSet('v2', 1, 1);
  web.deployment('v2', true);
  web.replicaSet('v1', 3, 4);
  expect(await web.check()).toMatchObject({ findings: [], replay: { resize: { reproduced: 2, diverged: 0 } } });
});

test('a new ReplicaSet that is sized without the last resize passes the ceiling, and is no error', async () => {
  const web = watch();
  web.deployment('v2');
  web.replicaSet('v2', 1, 0);
  web.deployment('v3');
  web.replicaSet('v3', 1, 0);
  expect(await web.check()).toMatchObject({
    verdict: 'pass',
    findings: [{ rule: 'surge-exceeded', severity: 'warning' }],
    replay: { resize: { reproduced: 2, diverged: 0 } },
  });
});
