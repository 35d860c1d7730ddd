// A workload's observations, and those of the subjects related to it, in the order in which things happened.
import { compareText, flatten, without } from '../core/collections.js';
import type { WorkloadController } from '../core/controller.js';
import type { History } from '../core/history.js';
import type { Observation } from '../core/observation.js';
import { END_OF_TIME, type Instant, SECOND, later, wholeSecond } from '../core/time.js';
import { orderAcrossListings } from './listings.js';
import { DOCUMENTS, isManifest, relatedTo } from './subjects.js';

/** A log is taken a slice at a time, since a workload that loops may have more lines than memory holds. */
export function ownSlices(workload: string, controller: WorkloadController, history: History): Iterable<Observation[]> {
  const isLog = controller.logDirection && !history.typesAbout(workload).some((type) => DOCUMENTS.has(type));
  return (isLog && history.slices?.(workload)) || [history.about(workload)];
}

export interface OrderedSlice {
  own: readonly Observation[];
  ordered: Observation[];
}

/** `known` spares looking for the related subjects. */
export function* orderedSlices(
  workload: string,
  controller: WorkloadController,
  history: History,
  known: Iterable<string> | undefined,
): Generator<OrderedSlice> {
  const types = history.typesAbout(workload);
  const fetched = new Set<string>();
  let waiting: Observation[] = [];

  function sliceOf(all: Observation[], until: Instant): OrderedSlice {
    const own = types.includes('manifest') ? without(all, isManifest) : all;
    const subjects = [...(known ?? relatedTo(workload, history, own))].filter((subject) => !fetched.has(subject));
    for (const subject of subjects) fetched.add(subject);
    const related = waiting.concat(
      without(flatten(subjects.sort(compareText).map((each) => history.about(each))), isManifest),
    );
    const isLater = ({ at }: Observation): boolean => at !== null && at >= until;
    waiting = related.filter(isLater);
    // Only the API's records have listings and gaps to be ordered across.
    if (!related.length && !types.some((type) => DOCUMENTS.has(type))) return { own, ordered: controller.order(own) };
    return { own, ordered: orderAcrossListings(controller, own.concat(without(related, isLater))) };
  }

  let held: Observation[] | undefined;
  for (const next of ownSlices(workload, controller, history)) {
    if (held)
      yield sliceOf(
        held,
        wholeSecond(held.reduce((latest, { at }) => later(latest, at), 0n as Instant | null) ?? 0n) + SECOND,
      );
    held = next;
  }
  yield sliceOf(held ?? [], END_OF_TIME);
}
