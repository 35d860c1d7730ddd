import { blockerInWords } from '../core/blockers.js';
import { groupBy, sum } from '../core/collections.js';
import type { Loss, SeenBlocker } from '../core/frame.js';
import type { Cause } from '../core/report.js';
import { listed, plural, sentence } from '../core/words.js';

const WENT: Record<Loss['how'], string> = {
  'scaled-down': 'scaled away',
  restarted: 'restarted',
  deleted: 'got deleted',
  evicted: 'got evicted',
  crashed: 'crashed',
  unready: 'turned unready',
  unknown: 'stopped being available',
};

const ADVICE: Partial<Record<Loss['how'], string>> = {
  deleted: 'Evict pods instead of deleting them, so that a PodDisruptionBudget can hold the floor.',
  evicted: 'Give the workload a PodDisruptionBudget that matches its floor.',
  crashed:
    'Read the crashed containers’ logs (kubectl logs --previous). minReadySeconds keeps such pods from counting early.',
  unready: 'Look at the readiness probe, and at what the pods depend on.',
};

export interface Circumstances {
  blocker?: SeenBlocker | null;
  /** The replicas had just been lowered. */
  rescaled?: boolean;
}

/** Whose doing a dip was, how it came about, and what to do. */
export function explainLosses(
  losses: readonly Loss[],
  { blocker, rescaled }: Circumstances = {},
): { cause: Cause; why: string; advice: string } {
  const isProportional = losses.some(({ tags }) => tags?.includes('proportional-scaling'));
  if (isProportional || (rescaled && losses.some(({ cause }) => cause === 'controller'))) {
    return {
      cause: 'controller',
      why: isProportional
        ? 'The replicas were lowered in mid-update, and the cut was shared out by size, whichever pods were available.'
        : 'The replicas were lowered in mid-update, and the next cut counted on pods that were already on their way out.',
      advice:
        'Finish or undo the update before scaling down. For an autoscaler, set behavior.scaleDown.stabilizationWindowSeconds above the length of an update.',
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
  if (blocker) {
    const isAllTold = losses.every(({ how }) => how === 'crashed' || how === 'unready' || how === 'unknown');
    const why = `${isAllTold ? '' : `${sentence(listed(told))} `}${blockerInWords(blocker.blocker)}`;
    return { cause: 'external', why, advice: blocker.blocker.command };
  }
  return {
    cause: losses[0]?.cause ?? 'unknown',
    why: told.length
      ? `${sentence(listed(told))} No scale-down did that.`
      : 'The record does not show where the pods went.',
    advice:
      ADVICE[losses[0]?.how ?? 'unknown'] ??
      'A record of the pods themselves, such as an audit log or a watch, would show how they went.',
  };
}
