import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadPolicy } from '../../src/policy/load.js';
import { termsFor } from '../../src/policy/terms.js';
import { folderWith } from '../parsers/input/fixtures.js';

const fileWith = (text: string) => join(folderWith({ 'p.yaml': text, 'q.sql': 'SELECT 1' }), 'p.yaml');

test.each([
  ['minAvailible: 3', 'p.yaml: minAvailible is not a known key'],
  ['minAvailable: 120%', 'minAvailable must be a number of pods'],
  ['maxDuration: soon', 'maxDuration must be seconds'],
  ['thresholds: {podsWait: 1}', 'thresholds.podsWait is not a known key'],
  ['thresholds: {loopWrites: 0}', 'thresholds.loopWrites must be above 0'],
  ['rules: {stuck: error}', 'rules.stuck names no rule'],
  ['rules: {stalled: fatal}', 'rules.stalled must be one of error'],
  ['rules: {stalled: {external: fatal}}', 'rules.stalled.external must be one of error'],
  ['rules: {stalled: {outside: note}}', 'rules.stalled.outside is not a known key'],
  ['overrides: [{workloads: [a], rules: {stuck: note}}]', 'overrides[0].rules.stuck names no rule'],
  ['ignore: [{rule: stalled}]', 'ignore[0].reason is required'],
  ['ignore: [{rule: stuck, reason: x}]', 'ignore[0].rule names no rule'],
  ['ignore: [{reason: x}]', 'ignore[0] must name a rule'],
  ['ignore: [{rule: stalled, reason: x, expires: 2027-02-30}]', 'ignore[0].expires must be a date'],
  ['customRules: [{id: stalled, sql: x}]', 'customRules[0].id repeats'],
  ['customRules: [{id: a}]', 'customRules[0] must have either sql or file'],
  ['customRules: [{id: a, file: gone.sql}]', 'customRules[0].file names'],
  ['- a', 'must be a mapping'],
  ['a: [', 'p.yaml is not valid YAML or JSON'],
])('refuses %s', async (text, message) => {
  await expect(loadPolicy(fileWith(text))).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

test('names a flag that is wrong', async () => {
  await expect(loadPolicy({}, { minAvailable: 'most' })).rejects.toThrow(/^--min-available must be/);
});

test('takes an empty file, and finds a query beside the policy', async () => {
  expect(await loadPolicy(fileWith('# Nothing yet'))).toEqual({ customRules: [] });
  const { customRules } = await loadPolicy(fileWith('{"customRules": [{"id": "a", "file": "q.sql"}]}'));
  expect(customRules).toEqual([{ id: 'a', sql: 'SELECT 1' }]);
});

test('lays overrides over the policy in order, and flags over those', async () => {
  const policy = await loadPolicy(
    {
      maxDuration: 60,
      thresholds: { loopWrites: 3 },
      overrides: [
        { workloads: ['shop/*'], maxDuration: 120, minAvailable: 1, thresholds: { idleSyncs: 7 } },
        { workloads: ['cart'], maxDuration: null },
      ],
    },
    { minAvailable: '90%' },
  );
  expect(termsFor(policy, 'Rollout/shop/cart')).toMatchObject({
    maxDuration: null,
    minAvailable: '90%',
    thresholds: { loopWrites: 3, idleSyncs: 7, failedSyncs: 5 },
  });
  expect(['Rollout/shop/web', 'Rollout/ads/web', null].map((id) => termsFor(policy, id).maxDuration)).toEqual([
    120, 60, 60,
  ]);
});
