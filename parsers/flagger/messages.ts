// What Flagger's messages mean, in the wording of any release. A name is written `name.namespace`.
import type { Side } from '../../src/controllers/flagger/canary.js';
import type { CheckFailure, GateKind, Meaning, MessageFact, NotReady } from '../../src/controllers/flagger/facts.js';
import { lookUp } from '../../src/core/collections.js';

type Groups = Partial<Record<string, string>>;

/** In a pattern, `<c>` is the Canary, `<t>` its target and `<p>` the primary. */
const patternOf = (source: string): RegExp =>
  new RegExp(
    `^${source.replace('<c>', '(?<canary>\\S+\\.\\S+)').replace('<t>', '(?<target>\\S+\\.\\S+?)').replace('<p>', '(?<primary>\\S+-primary\\.\\S+)')}`,
    's',
  );

const LONGEST_TEXT = 300;

/** The cause of a failed query comes after the query itself. */
const brief = (text: string): string => text.replace(/\?query=[^\s"]*/g, '?…').slice(0, LONGEST_TEXT);

function notReady(side: Side, text = ''): NotReady {
  const why = brief(text.replace(/^.*waiting for rollout to finish: /s, '').replace(/ \(readyThreshold 100%\)/, ''));
  const [, available, size] = /^(\d+) of (\d+) .*available/.exec(why) ?? [];
  return { side, why, pods: size ? { available: Number(available), size: Number(size) } : null };
}

const sideIn = (text = ''): Side => (/-primary\b/.test(text) ? 'primary' : 'canary');

const BUILT_IN: Record<string, string> = {
  'success rate': 'request-success-rate',
  'request duration': 'request-duration',
};

const failed = (failure: CheckFailure): Meaning => ({ what: 'check-failed', failure });
const gateOf = (words = 'rollout'): GateKind => words.trim().replace(' ', '-') as GateKind;

/** The first that matches applies. */
const MESSAGES: [source: string, read: Meaning['what'] | ((groups: Groups) => Meaning)][] = [
  ['Advance <c> canary weight (?<n>\\d+)', ({ n }) => ({ what: 'advanced', weight: Number(n) })],
  [
    'Advance <c> canary iteration (?<n>\\d+)/(?<of>\\d+)',
    ({ n, of }) => ({ what: 'iterated', iteration: Number(n), of: Number(of) }),
  ],
  ['Advance <c> primary weight (?<n>\\d+)', ({ n }) => ({ what: 'returned', weight: 100 - Number(n) })],
  ['Routing all traffic to primary', () => ({ what: 'returned', weight: 0 })],
  ['(?:Routing|Stop traffic mirroring and route) all traffic to canary', () => ({ what: 'switched', weight: 100 })],
  ['all the metrics providers are available', 'initializing'],
  ['Initialization done! <c>', 'initialized'],
  ['New revision detected! Scaling up <t>$', 'detected'],
  ['New revision detected! Restarting analysis for <t>$', 'restarted'],
  ['Starting canary analysis for <t>$', 'analysing'],
  ['Copying <t> template spec to', 'copying'],
  ['Promotion completed! Scaling down <t>$', 'succeeded'],
  ['Promotion completed! Canary analysis was skipped for <t>$', 'skipped'],
  ['Canary failed! Scaling down <c>', 'failed'],
  ['skipping canary run as object is suspended', 'suspended'],
  [
    'Promotion of <t> failed, primary not ready: (?<why>.*)',
    ({ why }) => ({ what: 'promotion-failed', notReady: notReady('primary', why?.replace(/^\S+ not ready: /, '')) }),
  ],
  [
    'Rolling back <c> failed checks threshold reached (?<n>\\d+)',
    ({ n }) => ({ what: 'threshold', failedChecks: Number(n) }),
  ],
  [
    'Rolling back <c> progress deadline exceeded ?(?<why>.*)',
    ({ why }) => ({ what: 'overdue', notReady: notReady(sideIn(why), why) }),
  ],
  ['Rolling back <c> manual webhook invoked', () => ({ what: 'rollback-hook', hook: null })],
  ['Rollback check (?<hook>.+) passed', ({ hook = null }) => ({ what: 'rollback-hook', hook })],
  [
    'Halt <c> advancement waiting for (?<gate>traffic increase |promotion )?approval (?<hook>.*)',
    ({ gate, hook = '' }) => ({ what: 'refused', gate: gateOf(gate), hook }),
  ],
  [
    'Confirm-(?<gate>rollout|traffic-increase|promotion) check (?<hook>.+) passed',
    ({ gate, hook = '' }) => ({ what: 'approved', gate: gateOf(gate), hook }),
  ],
  [
    'Halt <c> advancement (?:pre-rollout|external) check (?<name>.+?) failed ?(?<why>.*)',
    ({ name = null, why = '' }) => failed({ kind: 'webhook', name, answer: brief(why) }),
  ],
  [
    'Halt <c> advancement (?<name>.+) (?<value>\\S+) (?<sign>[<>]) (?<bound>\\S+)$',
    ({ name = '', value = '', sign, bound }) =>
      failed({
        kind: 'value',
        name: lookUp(BUILT_IN, name) ?? name,
        value,
        bound: `at ${sign === '<' ? 'least' : 'most'} ${bound}`,
      }),
  ],
  [
    'Halt advancement no values found for (?:\\S+ )?metric:? (?<name>.+?)(?: probably <t> is not|:|$)',
    ({ name = null }) => failed({ kind: 'no-values', name }),
  ],
  [
    'Metric (?:query failed for (?<name>.+?)|template (?<template>\\S+) .{0,20}?error): (?<why>.*)',
    ({ name, template = null, why = '' }) => failed({ kind: 'error', name: name ?? template, answer: brief(why) }),
  ],
  [
    '(?<why>(?:Prometheus|Metrics server \\S+) query failed.*)',
    ({ why = '' }) => failed({ kind: 'error', name: null, answer: brief(why) }),
  ],
  [
    '(?:primary daemonset )?<p> not ready(?: with retryable \\w+)?: (?<why>.*)',
    ({ why }) => ({ what: 'not-ready', notReady: notReady('primary', why) }),
  ],
  [
    'canary (?:deployment|dae?monset) <t> not ready(?: with retryable \\w+)?: (?<why>.*)',
    ({ why }) => ({ what: 'not-ready', notReady: notReady('canary', why) }),
  ],
  ['Halt advancement <p> (?<why>.*)', ({ why }) => ({ what: 'not-ready', notReady: notReady('primary', why) })],
  ['Halt advancement <t> (?<why>.*)', ({ why }) => ({ what: 'not-ready', notReady: notReady('canary', why) })],
  ['Scaling down Deployment <t>$', 'remark'],
  [
    '(?:Pre-rollout|Post-rollout) (?:check|hook) |Error checking metric providers|(?:configmap|secret) \\S+ has changed',
    'remark',
  ],
];

const PATTERNS = MESSAGES.map(([source, read]) => ({ pattern: patternOf(source), read }));

/** Flagger logs these at level info, and each ends its tick. */
const HOLDS = /\b(?:error|failed): |not found\b/;

export interface Reading {
  fact: MessageFact;
  /** `name.namespace` of the Canary, or else of its target, where the message gives one. */
  canary: string | null;
  target: string | null;
}

export const nameAndNamespace = (dotted: string): [name: string, namespace: string] => {
  const dot = dotted.lastIndexOf('.');
  return dot < 0 ? [dotted, ''] : [dotted.slice(0, dot), dotted.slice(dot + 1)];
};

/** Null unless it is one of Flagger's own sentences. */
export function readKnown(raw: string): Reading | null {
  const message = raw.slice(0, 20 * LONGEST_TEXT).trim();
  for (const { pattern, read } of PATTERNS) {
    const match = pattern.exec(message);
    if (!match) continue;
    const groups: Groups = match.groups ?? {};
    const target = groups.target ?? groups.primary?.replace(/-primary(?=\.[^.]+$)/, '') ?? null;
    const means = typeof read === 'string' ? ({ what: read } as Meaning) : read(groups);
    return {
      fact: { type: 'flagger', text: brief(message), means, target: target && nameAndNamespace(target)[0] },
      canary: groups.canary ?? null,
      target,
    };
  }
  return null;
}

/** For a message that is known to be about a Canary. Null if it says nothing of use. */
export function readCanaryMessage(message: string): MessageFact | null {
  const known = readKnown(message)?.fact;
  if (known || !HOLDS.test(message) || message.startsWith('Rollback hook')) return known ?? null;
  return { type: 'flagger', text: brief(message), means: { what: 'error' }, target: null };
}
