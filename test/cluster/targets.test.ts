import { expect, test } from 'vitest';
import { RESOURCES } from '../../src/cluster/resources.js';
import { chosenBy, targetsIn } from '../../src/cluster/targets.js';

const SERVED = RESOURCES.filter(({ role }) => role === 'workload').map((resource) => ({
  ...resource,
  shortNames: resource.kind === 'Deployment' ? ['deploy'] : [],
}));
const IDS = ['Deployment/shop/web', 'Job/shop/web', 'Deployment/shop/cart'];

const choose = (...words: string[]): string[] =>
  targetsIn(words, SERVED).flatMap((target) => chosenBy(target, IDS, [], 'namespace shop'));

test.each(['deploy', 'Deployment', 'deployments', 'deployment.apps', 'deployments.v1.apps'])('knows %s/web', (kind) => {
  expect(choose(`${kind}/web`)).toEqual(['Deployment/shop/web']);
});

test('takes a bare name for every kind, and no name for every workload', () => {
  expect(choose('web')).toEqual(['Deployment/shop/web', 'Job/shop/web']);
  expect(choose()).toEqual(IDS);
});

test.each([
  ['shop/web', /none of this cluster’s kinds.*after -n/],
  ['deploy/', /Write KIND\/NAME/],
  ['job/cart', 'Found no job/cart in namespace shop. It has job/web.'],
])('explains %s', (word, message) => {
  expect(() => choose(word)).toThrow(message);
});
