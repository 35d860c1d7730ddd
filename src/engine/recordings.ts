// Nothing is known of the time between one recording and the next.
import { groupBy, without } from '../core/collections.js';
import { type Observation, observed, ofType } from '../core/observation.js';
import { compareTimes, later } from '../core/time.js';

export const isEdge = ({ fact }: Observation): boolean => fact.type === 'gap' && fact.edge !== undefined;

/** It was written by `record`. */
export const isRecorded = ({ fact }: Observation): boolean => fact.type === 'object' && fact.arrived === true;

/** Marks where each recording begins, and keeps the end of one only if another follows. */
export function withEdges(observations: readonly Observation[]): readonly Observation[] {
  if (!observations.some((each) => isRecorded(each) || isEdge(each))) return observations;
  const ends = observations.filter(isEdge);
  const rest = without(observations, isEdge);
  const spans = [...groupBy(rest.filter(ofType('object')), ({ source }) => source)]
    .map(([source, own]) => {
      const first = own.reduce((a, b) => (compareTimes(b.at, a.at) < 0 ? b : a));
      const end = ends.find((each) => each.source === source);
      const opening = own.find(isRecorded);
      return {
        opening,
        end,
        from: opening?.at ?? first.at,
        to: own.reduce((to, { at }) => later(to, at), end?.at ?? null),
      };
    })
    .sort((a, b) => compareTimes(a.from, b.from));

  const edges = spans.flatMap(({ opening, from }, i) => {
    const earlier = spans.slice(0, i).sort((a, b) => compareTimes(a.to, b.to));
    const last = earlier.at(-1);
    if (!opening || from === null || (last && compareTimes(last.to, from) >= 0)) return [];
    // With nothing before it, the recording that it follows may lie behind a checkpoint.
    if (last ? !last.opening : rest.some((each) => each.fact.type !== 'event' && compareTimes(each.at, from) < 0))
      return [];
    const start = observed({ ...opening, record: 0 }, opening.subject, from, {
      type: 'gap',
      since: from,
      why: 'no recording covers it',
      edge: 'start',
    });
    return [...(last?.end ? [last.end] : []), start];
  });
  return [...rest, ...edges];
}
