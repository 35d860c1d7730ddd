// Names who did what, from records that tell of a write and not of its content: a Metadata-level audit log.
import { groupBy } from '../../core/collections.js';
import type { Observation } from '../../core/observation.js';
import { type Instant, secondsBetween } from '../../core/time.js';

/** The controller acts on a write within this long, and its log may round the time down. */
const REACTION_SECONDS = 3;

/** Who last wrote to the Rollout before a moment, other than the controller, which is whoever writes most. */
export function writersOf(ordered: readonly Observation[]): (at: Instant | null) => string | null {
  const writes = ordered.flatMap(({ fact, at }) => {
    if (fact.type !== 'object' && fact.type !== 'request') return [];
    const { kind } = fact.type === 'object' ? fact.object : fact;
    return kind === 'Rollout' && fact.actor && fact.basis !== 'refused' ? { actor: fact.actor, at } : [];
  });
  const [busiest] = [...groupBy(writes, ({ actor }) => actor)].sort(([, a], [, b]) => b.length - a.length);
  const others = writes.filter(({ actor }) => actor !== busiest?.[0] || !actor.startsWith('system:serviceaccount:'));
  return (at) => {
    const near = others.filter(
      (write) =>
        at !== null &&
        write.at !== null &&
        secondsBetween(write.at, at) > -1 &&
        secondsBetween(write.at, at) <= REACTION_SECONDS,
    );
    return new Set(near.map(({ actor }) => actor)).size === 1 ? (near[0]?.actor ?? null) : null;
  };
}
