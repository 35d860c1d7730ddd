// What `verify` covered and found, in words: the same in every format.
import type { CounterexampleStep, Finding, Search, Strategy, Workload } from '../core/report.js';
import { plural } from '../core/words.js';
import { type Labelled, stated, titleOf } from './phrases.js';

const STRATEGIES: Partial<Record<Strategy, string>> = {
  'routed-canary': 'canary with traffic routing',
  rolling: 'rolling update',
};

export const searchedInWords = ({ replicas, strategy }: Search): string =>
  `${plural(replicas, 'replica')}, ${STRATEGIES[strategy] ?? strategy}`;

export const stepsOf = ({ facts }: Finding): CounterexampleStep[] =>
  (facts.counterexample as CounterexampleStep[] | undefined) ?? [];

export const ACTORS: Record<CounterexampleStep['actor'], string> = {
  user: 'you',
  controller: 'controller',
  pod: 'pods',
  analysis: 'analysis',
};

function worstInWords({ lowestAvailable, replicas, peakPods, exposure, firstGate }: Search): string {
  const traffic = firstGate
    ? `A bad revision gets ${exposure ? `up to ${exposure}% of the` : 'no'} traffic before ${firstGate}.`
    : `Nothing holds a bad revision whose pods turn ready: it gets ${exposure === 100 ? 'all' : `${exposure}% of`} the traffic.`;
  return `Fewest available: ${lowestAvailable} of ${plural(replicas, 'pod')}. Most at once: ${peakPods}. ${traffic}`;
}

function coverageInWords({ states, actions, rescaledTo, autoscaled, complete, batch }: Search): string {
  const rescales = rescaledTo.length
    ? `, ${autoscaled ? 'autoscaling' : 'a rescale'} to ${rescaledTo.join(' or ')}`
    : '';
  const orders = `${complete ? 'every order' : 'cut short, so only some orders'} of up to ${plural(actions, 'action')}`;
  const batches = batch > 1 ? ` Pods were counted in batches of ${batch}, so the worst may be a little worse.` : '';
  return `${plural(states, 'state')}: ${orders} (a new revision, a revert, a command${rescales}, a loss of pods), with pods that start late or never.${batches}`;
}

/** Nothing if it was not searched. */
export function searchInWords({ search, controller }: Workload): Labelled[] {
  if (!search) return [];
  const release = `${titleOf(controller.name)} ${controller.maxVersion?.replace(/\.999$/, '')}`;
  return stated({
    Worst: worstInWords(search),
    Covered: coverageInWords(search),
    Release:
      controller.maxVersion && (search.assumesNewest ? `${release}, the newest that the model knows.` : `${release}.`),
  });
}

export const isUncovered = ({ search, findings }: Workload): boolean => search === null && !findings.length;
