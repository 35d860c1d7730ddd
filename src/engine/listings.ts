// Each run of `why` lists all that a workload has. What a listing lacks is gone, so the replay starts anew from it,
// as it does after a gap.
import { groupBy, uniqueBy } from '../core/collections.js';
import type { WorkloadController } from '../core/controller.js';
import { type Observation, ofType } from '../core/observation.js';
import { compareTimes } from '../core/time.js';
import { orderAcrossGaps } from './gaps.js';
import { isEdge, withEdges } from './recordings.js';
import { DOCUMENTS, namesWorkload } from './subjects.js';

const isListing = ({ fact }: Observation): boolean => fact.type === 'gap' && fact.why === null;
const isObject = ofType('object');

/** An Event that says why a listed object is stuck, and so goes with its listing however old it is. */
const isComplaint = ({ subject, fact }: Observation): boolean =>
  fact.type === 'event' && (!namesWorkload(subject) || fact.reason === 'FailedCreate');

export function orderAcrossListings(
  controller: WorkloadController,
  observations: readonly Observation[],
): Observation[] {
  const notes = observations.filter(isListing).sort((a, b) => compareTimes(a.at, b.at));
  if (!notes.length) return orderAcrossGaps(controller, withEdges(observations));
  const rest = observations.filter((each) => !isListing(each) && !isEdge(each));
  const bySource = groupBy(notes, ({ source }) => source);
  const listingOf = ({ source, record }: Observation): Observation | undefined =>
    bySource.get(source)?.findLast((note) => note.record < record);

  // A log goes on across listings, and loses by being cut. Only the last listing closes it.
  if (!rest.every(({ fact }) => DOCUMENTS.has(fact.type))) {
    const isOutdated = (each: Observation): boolean =>
      isObject(each) && compareTimes((listingOf(each) ?? notes.at(-1))?.at ?? null, notes.at(-1)?.at ?? null) < 0;
    return orderAcrossGaps(
      controller,
      rest.filter((each) => !isOutdated(each)),
    );
  }

  const [opening = null] = rest
    .filter(isObject)
    .map(({ at }) => at)
    .sort(compareTimes);
  const cuts = uniqueBy(notes, ({ at }) => at).filter(({ at }) => compareTimes(at, opening) > 0);
  const dated = rest.map((each) => {
    const at = (isComplaint(each) && listingOf(each)?.at) || null;
    return compareTimes(at, opening) > 0 ? { ...each, at } : each;
  });
  const stretches: { cut: Observation[]; own: Observation[] }[] = [{ cut: [], own: [] }];
  // The sort is stable, so each cut comes before all that shares its time.
  for (const each of [...cuts, ...dated].sort((a, b) => compareTimes(a.at, b.at))) {
    if (isListing(each)) stretches.push({ cut: [each], own: [] });
    else stretches.at(-1)?.own.push(each);
  }
  return stretches.flatMap(({ cut, own }) => [...cut, ...orderAcrossGaps(controller, own)]);
}
