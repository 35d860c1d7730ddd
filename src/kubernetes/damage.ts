// What the missing writes leave in doubt, and until when.
import { sum } from '../core/collections.js';
import type { Aspect, Damage } from '../core/damage.js';
import type { SourceNote } from '../core/events.js';
import type { Observation } from '../core/observation.js';
import type { Missing } from './missing.js';
import type { ReplicaSet } from './objects.js';
import { type Write, keyOf } from './writes.js';

export const FETCH_AGAIN = 'Export the records of that time again, with no filter or limit, or add a watch.';

export const FETCH_BODIES =
  'Log these writes at level RequestResponse, or add a watch: rollout-replay record writes one.';

/** The damage that the record has yet to make up for, by the object that would, or under `HOLE`. */
export type OpenDamage = Map<string, Damage>;

const HOLE = '';
const EVERYTHING: readonly Aspect[] = ['pods', 'sizes', 'status'];

/** A pod's owner counts it too, and where a ReplicaSet's writes have no body its pods are counted. */
function touchedBy({ kind, lacks }: Missing, workloadKind: string): readonly Aspect[] {
  if (kind === workloadKind) return lacks === 'write' ? ['status'] : EVERYTHING;
  if (kind === 'ReplicaSet')
    return { result: ['sizes'] as const, spec: ['pods', 'sizes'] as const, write: ['pods'] as const }[lacks];
  return kind === 'Pod' || kind === 'HorizontalPodAutoscaler' ? [] : ['status'];
}

export const lostWrite = ({ text, ref, at }: SourceNote, touches: readonly Aspect[]): Damage => ({
  text,
  ref,
  at,
  touches,
  advice: FETCH_AGAIN,
});

export interface DamageTracker {
  /** Takes in what went missing up to this write. True if that includes a hole. */
  reach(write: Write): boolean;
  /** What is in doubt at this write. `agrees`: it is a status that bears out all the other objects. */
  at(write: Write, agrees: boolean): readonly Damage[];
  inHole(): boolean;
  /** Some object of this kind was last written without a body. */
  isBlindTo(kind: string): boolean;
}

export function trackDamage(
  ordered: readonly Observation[],
  missing: readonly Missing[],
  workloadKind: string,
  open: OpenDamage,
): DamageTracker {
  const due = missing
    .flatMap((each) => {
      const damage = lostWrite(each, touchedBy(each, workloadKind));
      if (each.lacks === 'result') damage.advice = FETCH_BODIES;
      const own = { place: each.from, key: keyOf(each), damage };
      return each.hole === null
        ? own
        : [own, { place: each.hole, key: HOLE, damage: { ...damage, touches: EVERYTHING } }];
    })
    .sort((a, b) => b.place - a.place);

  return {
    reach({ index = -1 }) {
      let hole = false;
      for (let next = due.at(-1); next && next.place <= index; next = due.at(-1)) {
        const { key, damage } = next;
        if ((open.get(key)?.touches.length ?? -1) < damage.touches.length) open.set(key, damage);
        hole ||= key === HOLE;
        due.pop();
      }
      return hole;
    },
    at({ after, basis, verb, index = -1 }, agrees) {
      const damage = [...open.values()];
      // The write that states an object again still differs from the last one by all that was lost.
      const restates = ordered[index]?.fact.type === 'object' || verb === 'delete';
      if (restates && basis !== 'refused') open.delete(keyOf(after));
      if (agrees) open.delete(HOLE);
      for (const [key, { touches }] of open) if (!touches.length) open.delete(key);
      return damage;
    },
    inHole: () => open.has(HOLE),
    isBlindTo: (kind) => [...open].some(([key, { advice }]) => advice === FETCH_BODIES && key.startsWith(`${kind}/`)),
  };
}

/** The ReplicaSets on record have the pods that they ask for, and those are the pods that the workload counts. */
export const addUp = (replicaSets: readonly ReplicaSet[], status: object): boolean =>
  !replicaSets.length ||
  (replicaSets.every(({ size, pods }) => size === pods) &&
    sum(replicaSets, ({ pods }) => pods) === (('replicas' in status && status.replicas) || 0));
