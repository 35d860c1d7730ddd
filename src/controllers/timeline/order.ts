import { compareText, groupBy, uniqueBy } from '../../core/collections.js';
import { textOf } from '../../core/json.js';
import { type Observation, ofType } from '../../core/observation.js';
import { compareTimes, runningLatest } from '../../core/time.js';
import { orderRows } from './open/order.js';

/** A lone record is stamped with its own write, so it comes before a stage of the same instant. */
const KINDS = ['deployment', 'stage', 'refusal'];

export function order(observations: readonly Observation[]): Observation[] {
  const placed = [...groupBy(observations, ({ source }) => source).values()].flatMap(placeInTime);
  const keyed = placed.map((observation) => ({ observation, content: contentOf(observation) }));
  const rank = ({ fact }: Observation): number => KINDS.indexOf(fact.type);
  keyed.sort(
    ({ observation: a, content: x }, { observation: b, content: y }) =>
      compareTimes(a.at, b.at) || rank(a) - rank(b) || a.record - b.record || compareText(x, y),
  );
  const ordered = uniqueBy(keyed, ({ content }) => content).map(({ observation }) => observation);
  return [...ordered, ...orderRows(observations.filter(ofType('row')))].sort((a, b) => compareTimes(a.at, b.at));
}

/**
 * One source's stages stay in their written order, even if the clock stepped back. Its refusals have no time or
 * service, so they follow its last stage, and are left out if it has none of this service.
 */
function placeInTime(source: Observation[]): Observation[] {
  const inFile = source.filter(ofType('stage')).sort((a, b) => a.record - b.record);
  const times = runningLatest(inFile);
  const stages = inFile.map((stage, i) => ({ ...stage, at: times[i] ?? null }));
  const at = times.at(-1) ?? null;
  const refusals = stages.length > 0 ? source.filter(ofType('refusal')).map((refusal) => ({ ...refusal, at })) : [];
  return [...source.filter(ofType('deployment')), ...stages, ...refusals];
}

const contentOf = ({ at, fact }: Observation): string => textOf([at, fact]);
