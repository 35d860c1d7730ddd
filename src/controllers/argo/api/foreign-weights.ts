// A weight that the controller sets, it also records in the status. One that it never records is somebody else's.
import type { CheckedDecision } from '../../../core/frame.js';
import { secondsBetween } from '../../../core/time.js';
import { rerouting } from '../../../kubernetes/routers.js';
import type { RolloutSnapshot } from '../snapshot.js';
import { recordedWeight } from '../status.js';

/** A sync that fails between the two writes is tried again within this long. */
const RETRY_SECONDS = 1;

const isWeight = ({ seen }: CheckedDecision): boolean => seen.kind === 'traffic' && seen.target === 'weight';

function isForeign(
  stored: readonly RolloutSnapshot[],
  index: number,
  { seen, result }: CheckedDecision,
  controllers: ReadonlySet<string | null>,
): boolean {
  const { at, actor, status } = stored[index] as RolloutSnapshot;
  if (recordedWeight(status) === undefined || (actor !== null && controllers.has(actor))) return false;
  let until = at;
  for (let i = index; stored[i]?.routing.weight === seen.to; i++) {
    if (recordedWeight(stored[i]?.status ?? {}) === seen.to) return false;
    until = (stored[i + 1] ?? stored[i])?.at ?? null;
  }
  return secondsBetween(at, until) > RETRY_SECONDS || (result === 'diverged' && actor !== null);
}

/** Makes an action of each change of weight that is not the controller's decision. */
export function markForeignWeights(snapshots: readonly RolloutSnapshot[]): void {
  const stored = snapshots.filter(({ basis }) => basis !== 'refused');
  const controllers = new Set(stored.filter(({ decisions }) => !decisions.every(isWeight)).map(({ actor }) => actor));
  for (const [i, snapshot] of stored.entries()) {
    const decision = snapshot.decisions.find(isWeight);
    if (!decision || !isForeign(stored, i, decision, controllers)) continue;
    const { actor, ref, at } = snapshot;
    snapshot.decisions = snapshot.decisions.filter((each) => each !== decision);
    snapshot.events = [...snapshot.events, rerouting(actor, decision.seen, ref, at)];
  }
}
