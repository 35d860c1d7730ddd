import { expect, test } from 'vitest';
import { rolloutSearch } from '../../src/controllers/argo/verify/model.js';
import { deploymentVerifier } from '../../src/controllers/deployment/verifier.js';
import { parseVersion } from '../../src/core/release.js';
import { explore } from '../../src/simulate/search/explore.js';
import { spaceOf } from '../../src/simulate/search/world.js';
import { STEPS, routed } from '../api/manifests.js';

const REPLICAS = 12;

test.each([
  ['0.9.1', rolloutSearch, { canary: { steps: STEPS, maxUnavailable: 0 } }],
  ['1.0.4', rolloutSearch, { canary: { steps: STEPS, maxSurge: 1, maxUnavailable: 0 } }],
  ['1.6.0', rolloutSearch, routed({ dynamicStableScale: true, steps: [{ setWeight: 90 }, { pause: {} }] })],
  ['1.8.0', rolloutSearch, { blueGreen: { activeService: 'active', prePromotionAnalysis: {} } }],
  ['1.34', deploymentVerifier.model, {}],
])(
  'on %s, pods in batches of three give the findings of the exact search, and its bounds to within a batch',
  (version, model, strategy) => {
    function searched(batches: number) {
      const bounds = { replicas: REPLICAS, rescaledTo: [6], autoscaled: true, actions: 2, batches };
      const { witnesses, states, lowestAvailable, peakPods } = explore(
        spaceOf(model as any, { strategy }, parseVersion(version)!, bounds),
      );
      const mechanisms = new Set(witnesses.map(({ symptom }) => `${symptom.rule} ${symptom.mechanism}`));
      return { states, mechanisms, lowestAvailable, peakPods };
    }
    const [exact, reduced] = [searched(REPLICAS), searched(REPLICAS / 3)];
    expect(reduced.mechanisms).toEqual(exact.mechanisms);
    for (const missed of [reduced.lowestAvailable - exact.lowestAvailable, exact.peakPods - reduced.peakPods])
      expect([0, 1, 2]).toContain(missed);
    expect(reduced.states).toBeLessThan(exact.states);
  },
);
