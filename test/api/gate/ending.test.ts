import { expect, test } from 'vitest';
import type { AwaitedWorkload } from '../../../src/api/gate/awaited.js';
import { type EndOptions, type Look, createEnder } from '../../../src/api/gate/ending.js';

interface State {
  resting?: boolean;
  outcome?: string;
  blocker?: object;
  findings?: object[];
}

/** A workload with one awaited update, and only the fields that the ender reads. */
function web({ resting = false, outcome = 'in-progress', blocker, findings = [] }: State = {}): Partial<Look> {
  const awaited = {
    workload: { id: 'Deployment/shop/web', health: { blocker: blocker ?? null }, findings, updates: [{ from: null }] },
    updates: [0],
    missed: 'nothing',
    resting,
    latest: { progress: { outcome, settled: resting }, capacity: { groups: [] } },
  };
  return { awaited: [awaited as unknown as AwaitedWorkload] };
}

const DONE = web({ resting: true, outcome: 'completed' });
const PULL = { reason: 'image-pull', message: 'not found', revision: '2', pods: 2, exitCode: null, restarts: null };
const ERROR = {
  id: 'a',
  rule: 'surge-exceeded',
  severity: 'error',
  ignored: null,
  update: 0,
  facts: {},
  message: 'Many.',
};

/** Looks once a second, for ten minutes. */
function endOf(options: EndOptions, at: (seconds: number) => Partial<Look>): string {
  const ender = createEnder(options);
  const usual = { failure: null, needsUpdate: false, connected: true, awaited: [], began: 0n };
  for (let seconds = 0; seconds < 600; seconds++) {
    const ending = ender.look({ ...usual, seconds, ...at(seconds) });
    if (ending) return `${ending.reason} at ${seconds}`;
  }
  return 'never';
}

test.each<[string, EndOptions, (seconds: number) => Partial<Look>, string]>([
  ['an update that comes to rest', {}, (s) => (s < 5 ? web() : DONE), 'settled at 7'],
  ['a rest that does not last', {}, (s) => (s === 1 || s >= 9 ? DONE : web()), 'settled at 11'],
  ['a command that still runs', {}, (s) => ({ ...DONE, failure: s < 20 ? undefined : null }), 'settled at 22'],
  ['a command that fails', {}, () => ({ failure: 'It failed.' }), 'command-failed at 0'],
  ['no update after the command', {}, () => ({}), 'settled at 10'],
  ['no update, where one is needed', { timeout: 60 }, () => ({ needsUpdate: true }), 'timeout at 60'],
  ['a broken watch', {}, (s) => ({ ...DONE, connected: s >= 30 }), 'settled at 32'],
  ['a soak', { soak: 60 }, () => DONE, 'settled at 62'],
  ['a soak that outlasts the timeout', { soak: 60, timeout: 10 }, () => DONE, 'settled at 62'],
  ['a soak of a failed update', { soak: 60 }, () => web({ resting: true, outcome: 'failed' }), 'settled at 2'],
  ['a blocker without --fail-fast', {}, () => web({ blocker: PULL }), 'never'],
  ['a blocker that lasts', { failFast: true }, () => web({ blocker: PULL }), 'fail-fast at 30'],
  ['a blocker that clears', { failFast: true }, (s) => (s < 25 ? web({ blocker: PULL }) : DONE), 'settled at 27'],
  [
    'a blocker under a policy',
    { failFast: true, policy: { thresholds: { blockerSeconds: 5 } } },
    () => web({ blocker: PULL }),
    'fail-fast at 5',
  ],
  [
    'pods with no node',
    { failFast: true },
    () => web({ blocker: { ...PULL, reason: 'unschedulable' } }),
    'fail-fast at 300',
  ],
  [
    'pods that turn ready between crashes',
    { failFast: true },
    (s) => web(s % 10 ? {} : { blocker: { ...PULL, reason: 'crash-loop', restarts: s / 10 } }),
    'fail-fast at 30',
  ],
  ['an error', { failFast: true }, () => web({ findings: [ERROR] }), 'fail-fast at 2'],
  ['an error that is withdrawn', { failFast: true }, (s) => web({ findings: s ? [] : [ERROR] }), 'never'],
  ['a warning', { failFast: true }, () => web({ findings: [{ ...ERROR, severity: 'warning' }] }), 'never'],
  [
    'an error during a soak',
    { failFast: true, soak: 60 },
    (s) => web({ resting: true, findings: s < 20 ? [] : [ERROR] }),
    'fail-fast at 22',
  ],
  [
    'a watch that breaks for a moment, in a soak that outlasts the timeout',
    { soak: 60, timeout: 10 },
    (s) => ({ ...DONE, connected: s !== 40 }),
    'settled at 62',
  ],
  [
    'a watch that stays down after a soak',
    { soak: 60, timeout: 10 },
    (s) => ({ ...DONE, connected: s < 40 }),
    'timeout at 62',
  ],
])('%s', (_, options, at, ending) => expect(endOf(options, at)).toBe(ending));
