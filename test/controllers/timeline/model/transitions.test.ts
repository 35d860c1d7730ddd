import { expect, it } from 'vitest';
import { ACTUAL_STATUSES } from '../../../../src/controllers/timeline/facts.js';
import { ACTUAL, DEPLOYMENT, acceptsReport, canReach } from '../../../../src/controllers/timeline/model/transitions.js';

it('lets a task move only forwards, or between the states of a live container', () => {
  const phases = [
    'pending',
    'assigned',
    'pulling',
    'created',
    'starting',
    'running healthy unhealthy',
    'stopping',
    'stopped failed',
    'removed',
  ];
  const phase = (status: string) => phases.findIndex((names) => names.split(' ').includes(status));
  for (const from of ACTUAL_STATUSES) {
    const onward = ACTUAL_STATUSES.filter(
      (to) => to === from || phase(to) > phase(from) || (phase(to) === phase('running') && phase(to) === phase(from)),
    );
    expect(ACTUAL_STATUSES.filter((to) => canReach(ACTUAL, from, to))).toEqual(onward);
  }
});

it.each([
  ['pending', 'paused', true],
  ['rolling_back', 'succeeded', true],
  ['running', 'rolled_back', false],
  ['failed', 'running', false],
] as const)('a deployment that is %s can reach %s: %s', (from, to, reachable) => {
  expect(canReach(DEPLOYMENT, from, to)).toBe(reachable);
});

it.each([
  ['running', 'assigned', 'healthy', true],
  ['running', 'pending', 'running', false],
  ['running', 'created', 'starting', false],
  ['running', 'failed', 'removed', false],
  ['stopped', 'healthy', 'healthy', false],
  ['stopped', 'stopped', 'failed', true],
  ['stopped', 'removed', 'stopped', false],
] as const)('a task that should be %s and is %s takes a report of %s: %s', (desired, actual, report, accepted) => {
  expect(acceptsReport(desired, actual, report)).toBe(accepted);
});
