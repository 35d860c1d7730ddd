import { expect, test } from 'vitest';
import { templateDigest } from '../../src/kubernetes/template.js';

const withImages = (...images: string[]) => ({ spec: { containers: images.map((image) => ({ name: 'app', image })) } });

test('gives a template the digest of its copy in a ReplicaSet', () => {
  const copy = {
    spec: { volumes: [], containers: [{ image: 'cart:1', name: 'app', resources: {} }] },
    metadata: { creationTimestamp: null, labels: { 'pod-template-hash': 'abc' } },
  };
  expect(templateDigest(copy)).toBe(templateDigest(withImages('cart:1')));
});

test('tells templates apart by their values and by the order of their lists', () => {
  const templates = [undefined, withImages('a'), withImages('b'), withImages('a', 'b'), withImages('b', 'a')];
  expect(new Set(templates.map(templateDigest)).size).toBe(templates.length);
});
