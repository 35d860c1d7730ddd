import { stringify } from 'yaml';
import { fileOf } from '../recordings.js';

export const PODS = {
  selector: { matchLabels: { app: 'web' } },
  template: { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'app', image: 'app:1' }] } },
};

const objectOf = (apiVersion: string, kind: string, spec: object) => ({
  apiVersion,
  kind,
  metadata: { name: 'web' },
  spec,
});

export const rollout = (strategy: object, spec: object = {}) =>
  objectOf('argoproj.io/v1alpha1', 'Rollout', { replicas: 4, strategy, ...PODS, ...spec });

export const deployment = (spec: object = {}) => objectOf('apps/v1', 'Deployment', { replicas: 4, ...PODS, ...spec });

export const autoscaler = (kind: string, minReplicas: number, maxReplicas: number) =>
  objectOf('autoscaling/v2', 'HorizontalPodAutoscaler', {
    scaleTargetRef: { kind, name: 'web' },
    minReplicas,
    maxReplicas,
  });

export const STEPS = [{ setWeight: 50 }, { pause: {} }];

export const routed = (canary: object = {}) => ({
  canary: { stableService: 'stable', canaryService: 'canary', trafficRouting: { nginx: {} }, steps: STEPS, ...canary },
});

export const yamlOf = (...objects: object[]): string => objects.map((each) => stringify(each)).join('---\n');

export const manifestFile = (...objects: object[]): string => fileOf([yamlOf(...objects)]);
