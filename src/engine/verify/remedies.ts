// Which changes remove a symptom. Each is searched in full, unless every symptom turns up again first.
import type { FieldPath } from '../../core/search.js';
import { type Witness, explore } from '../../simulate/search/explore.js';
import type { Space } from '../../simulate/search/world.js';

export interface Change {
  /** `upgrade to 1.10`. */
  text: string;
  /** Null for an upgrade. */
  path: FieldPath | null;
  space: Space;
}

const kindOf = ({ symptom: { rule, mechanism } }: Witness): string => `${rule} ${mechanism}`;

/** The same symptom on a path that takes more for granted is a lesser one. */
export const recurs = (witness: Witness, other: Witness): boolean =>
  kindOf(other) === kindOf(witness) && other.assumes <= witness.assumes;

/** For each witness, the changes that remove it. A search that is cut short shows nothing. */
export function changesRemoving(witnesses: readonly Witness[], changes: readonly Change[]): Map<Witness, Change[]> {
  const removing = new Map(witnesses.map((witness): [Witness, Change[]] => [witness, []]));
  for (const change of witnesses.length ? changes : []) {
    let gone = witnesses;
    const { complete } = explore(change.space, (other) => {
      gone = gone.filter((witness) => !recurs(witness, other));
      return !gone.length;
    });
    if (complete) for (const witness of gone) removing.get(witness)?.push(change);
  }
  return removing;
}
