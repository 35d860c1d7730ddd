// Update after update, a canary goes through the same sizes. Syncs that are alike put one question to the model.
import type { Decision } from '../../../core/frame.js';
import { secondsBetween } from '../../../core/time.js';
import { replicaSetNamed } from '../model/state.js';
import { roleOf } from '../scale-downs.js';
import type { SyncState } from './estimate.js';
import type { SyncRead } from './states.js';

/**
 * Equal for two syncs of a basic canary that read the same, but for their hashes and times, and decided the same.
 * Null if the sync has more to it than that.
 */
export function likenessOf(
  { sync, strategy, template, allocations }: SyncState,
  { state, now }: SyncRead,
  seen: Decision | null,
): string | null {
  const { status, replicaSets, runs } = state;
  if (strategy !== 'canary' || allocations?.rivals.length || Object.keys(runs).length || state.selectedElsewhere.length)
    return null;
  const role = (hash: unknown): unknown =>
    typeof hash === 'string' && replicaSetNamed(state, hash) ? roleOf(hash, template, status.stableRS) : hash;
  return [
    sync.markers,
    seen && [seen.kind, role(seen.target), role(seen.to)],
    replicaSets
      .filter(({ size, hash }) => size || hash === template)
      .map(({ hash, size, available }) => `${String(role(hash))} ${size} ${available}`),
    role(status.currentPodHash),
    role(status.stableRS),
    status.stepIndex,
    status.abort,
    status.promoteFull,
    status.controllerPause,
    status.pauses.map(({ reason, since }) => `${reason} ${secondsBetween(since, now)}`),
  ].join('|');
}
