import type { Observation } from '../core/observation.js';
import type { ObjectFact } from './facts.js';
import type { ApiObject } from './objects.js';
import { isUnnumbered } from './order/unnumbered.js';

type OfKind<Kind> = Extract<ApiObject, { kind: Kind }>;

/** A version of an object, beside the last one that is known to have been stored. */
export interface Transition<O extends ApiObject> {
  /** Null for the first version of a uid. Never a mere attempt: the next version owes nothing to one of those. */
  before: O | null;
  /** Its `fact` has the new version and the basis. */
  observation: Observation<ObjectFact<O>>;
  /** No other write can lie between the two. */
  consecutive: boolean;
}

/** The transitions of the objects of one kind, from what `order` gave. `known` are the versions stored before that. */
export function* transitions<Kind extends ApiObject['kind']>(
  ordered: readonly Observation[],
  kind: Kind,
  known: readonly OfKind<Kind>[] = [],
): Generator<Transition<OfKind<Kind>>> {
  const keyOf = ({ namespace, name }: ApiObject): string => `${namespace}/${name}`;
  const stored = new Map(known.map((object) => [keyOf(object), object]));
  const isOfKind = (observation: Observation): observation is Observation<ObjectFact<OfKind<Kind>>> =>
    observation.fact.type === 'object' && observation.fact.object.kind === kind;

  for (const observation of ordered.filter(isOfKind)) {
    const { object, old, verb, basis } = observation.fact;
    const last = stored.get(keyOf(object));
    const before = old ?? (verb !== 'create' && last?.uid === object.uid ? last : null);
    yield { before, observation, consecutive: old !== null };
    if (basis !== 'stored') continue;
    // The server adds to what a creation sends, as it does a Job's selector.
    if (verb === 'delete' || (verb === 'create' && isUnnumbered(observation))) stored.delete(keyOf(object));
    else stored.set(keyOf(object), object);
  }
}
