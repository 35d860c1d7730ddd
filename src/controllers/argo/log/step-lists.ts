// What the log reveals of a canary's steps. A step is named only once it ends, so this looks ahead.
import { parseDuration, secondsBetween } from '../../../core/time.js';
import { pauseEnd } from '../model/steps.js';
import type { Step } from '../rollout.js';
import { isFullyPromoted, modelStatus } from '../status.js';
import type { SyncStatus } from './statuses.js';
import { only, says } from './sync.js';

export interface StepList {
  /** Null while the log does not show how many there are. */
  count: number | null;
  /** Undefined where the log shows nothing, or only that the step sets some weight. */
  steps: (Step | undefined)[];
  /** They are the manifest's. */
  given: boolean;
}

function learn(list: StepList, { sync, read, status }: SyncStatus): void {
  const on = sync.onStep?.fact;
  const done = sync.stepDone?.fact;
  if (on) list.steps[on.index] ??= on.step;
  const analysed = only('run', sync.analyses).some(
    ({ fact }) => fact.role === 'step' && fact.phase === null && !fact.copy,
  );
  if (analysed && read.currentStepIndex !== undefined) list.steps[read.currentStepIndex] ??= { analysis: {} };
  if (done?.step) list.steps[done.index - 1] = done.step;
  if (
    says(sync, 'pause-added') &&
    !done &&
    read.currentStepIndex !== undefined &&
    status.pauseConditions?.[0]?.reason === 'CanaryPauseStep'
  ) {
    list.steps[read.currentStepIndex] ??= { pause: {} };
  }
  const justPromoted = isFullyPromoted(status) && !isFullyPromoted(read);
  list.count =
    on?.count ??
    done?.count ??
    list.count ??
    (justPromoted && read.currentStepIndex !== status.currentStepIndex ? (status.currentStepIndex ?? null) : null);
  if (says(sync, 'no-steps-remain') && !isFullyPromoted(read) && !read.promoteFull)
    list.count ??= read.currentStepIndex ?? null;
  if (done && done.index > (list.count ?? Infinity) && done.count === null) list.count = null;
}

const lastsAsLong = ({ pause: seen }: Step, { pause: given }: Step): boolean =>
  seen?.duration === undefined || parseDuration(seen.duration) === parseDuration(given?.duration ?? '');

/** Before 1.0 a pause's length is not logged. The controller's word that it is over counts for more than a manifest. */
function endsPauseSooner({ sync, read }: SyncStatus, given: readonly Step[]): boolean {
  if (!says(sync, 'pause-waited') || sync.stepDone?.fact.step) return false;
  const status = modelStatus(read);
  return secondsBetween(sync.at, pauseEnd(given[status.stepIndex] ?? {}, status)) > 1;
}

const agrees = (seen: Step, given: Step | undefined): boolean =>
  given !== undefined &&
  seen.setWeight === given.setWeight &&
  lastsAsLong(seen, given) &&
  Object.keys(seen).every((kind) => kind in given);

/** A manifest's steps are taken where nothing in the log differs; after an edit, only if the log confirms their number. */
function fitsManifest({ count, steps }: StepList, given: readonly Step[], edited: boolean): boolean {
  if (count === null ? edited : count !== given.length) return false;
  return steps.every((step, i) => step === undefined || agrees(step, given[i]));
}

/** One list for each reading; those with the same steps share the object. */
export function stepListsOf(
  readings: readonly SyncStatus[],
  given: readonly Step[] | null,
  carried: StepList | null,
): StepList[] {
  const blank = (): StepList => ({ count: null, steps: [], given: false });
  const byHash = new Map<string | undefined, StepList>();
  let list = carried ? { ...carried, steps: [...carried.steps] } : blank();
  const lists = readings.map((reading) => {
    const before = reading.read.currentStepHash;
    const after = reading.status.currentStepHash;
    if (after !== before && (before !== undefined || says(reading.sync, 'steps-changed'))) {
      byHash.set(before, list);
      list = byHash.get(after) ?? blank();
    }
    learn(list, reading);
    return list;
  });
  for (const [i, each] of [...new Set(lists)].entries()) {
    if (!given || each.given || !fitsManifest(each, given, i > 0)) continue;
    if (!readings.some((reading, n) => lists[n] === each && endsPauseSooner(reading, given)))
      Object.assign(each, { count: given.length, steps: [...given], given: true });
  }
  return lists;
}
