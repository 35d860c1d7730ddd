// A record promises things about itself: that a sync ends, that a resize starts where the last one stopped. Where it
// breaks such a promise, something is missing. Controllers notice that, and rules ask about it.
import type { SourceNote } from './events.js';

/** What a finding may rest on: the available pods, the ReplicaSets' sizes, or the status and what was done to it. */
export type Aspect = 'pods' | 'sizes' | 'status';

/** `text` says what is missing, and `ref` is the record that shows it. */
export interface Damage extends SourceNote {
  /** What it leaves in doubt. Nothing, if it could be repaired. */
  touches: readonly Aspect[];
  /** What to fetch instead, as a sentence. */
  advice: string;
}

export const damageTo = (damage: readonly Damage[], aspects: readonly Aspect[]): Damage | undefined =>
  damage.find(({ touches }) => touches.some((aspect) => aspects.includes(aspect)));
