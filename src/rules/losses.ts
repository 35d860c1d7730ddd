import { groupBy, sum } from '../core/collections.js';
import type { Loss } from '../core/frame.js';
import type { Cause } from '../core/report.js';
import { listed, plural, sentence } from '../core/words.js';

const WENT: Record<Loss['how'], string> = {
  'scaled-down': 'scaled away',
  restarted: 'restarted',
  deleted: 'deleted',
  evicted: 'evicted',
  crashed: 'crashed',
  unready: 'turned unready',
  unknown: 'lost',
};

const ADVICE: Partial<Record<Loss['how'], string>> = {
  deleted: 'Evict pods instead of deleting them, so that a PodDisruptionBudget can hold the floor.',
  evicted: 'Give the workload a PodDisruptionBudget that matches its floor.',
  crashed:
    'Read the crashed containers’ logs (kubectl logs --previous). minReadySeconds keeps such pods from counting early.',
  unready: 'Look at the readiness probe, and at what the pods depend on.',
};

/** Whose doing a dip was, how it came about, and what to do. */
export function explainLosses(losses: readonly Loss[]): { cause: Cause; why: string; advice: string } {
  if (losses.some(({ tags }) => tags?.includes('proportional-scaling'))) {
    return {
      cause: 'controller',
      why: 'A change of replicas in mid-update is shared out by size, whichever pods are available.',
      advice: 'Undo or finish the update before scaling down.',
    };
  }
  if (losses.some(({ cause }) => cause === 'controller')) {
    return {
      cause: 'controller',
      why: 'The controller removed pods before their replacements were ready.',
      advice:
        'Keep this record and report it to the controller’s maintainers. Until then, let one change settle before the next.',
    };
  }
  const ways = [...groupBy(losses, ({ how, actor }) => `${WENT[how]}${actor ? ` by ${actor}` : ''}`)];
  const told = ways.map(
    ([way, alike]) =>
      `${plural(
        sum(alike, ({ pods }) => pods),
        'pod',
      )} ${way}`,
  );
  return {
    cause: losses[0]?.cause ?? 'unknown',
    why: told.length
      ? sentence(`no scale-down explains it: ${listed(told)}`)
      : 'The record does not show where the pods went.',
    advice:
      ADVICE[losses[0]?.how ?? 'unknown'] ??
      'A record of the pods themselves, such as an audit log or a watch, would show how they went.',
  };
}
