// Which revision each Service or Istio subset selects.
import { isReturningToStable } from './promotion.js';
import { type ReplicaSetState, type ServiceRole, hasAllPods, isPromoted } from './state.js';
import { type SyncContext, isAborted, stableOrNew } from './sync.js';

/** Does nothing if the Rollout has no such Service. */
export function select({ next, writes }: SyncContext, role: ServiceRole, hash: string | null): void {
  const from = next.selectors[role];
  if (from === undefined || from === hash || hash === null) return;
  next.selectors = { ...next.selectors, [role]: hash };
  writes.push({ kind: 'traffic', target: role, from, to: hash });
}

/** Points one of a canary's Services at a ReplicaSet, once that has the pods which this release waits for. */
export function switchCanaryService(sync: SyncContext, role: ServiceRole, to: ReplicaSetState | undefined): void {
  const { switchAwaitsAllPods, switchAwaitsOnePod } = sync.spec.behaviours;
  if (!to || sync.spec.subsets || sync.spec.pingPong) return;
  const adopts = sync.next.selectors[role] === null;
  if ((switchAwaitsAllPods || (switchAwaitsOnePod && adopts)) && !hasAllPods(to)) return;
  if (switchAwaitsOnePod && to.available === 0) return;
  select(sync, role, to.hash);
}

export function reconcileCanaryServices(sync: SyncContext): void {
  const { strategy, behaviours } = sync.spec;
  if (sync.spec.pingPong)
    return isPromoted(sync.read.status) ? undefined : select(sync, 'canary', sync.newRS?.hash ?? null);
  const stable = stableOrNew(sync);
  switchCanaryService(sync, 'stable', stable);
  if (isAborted(sync) && strategy === 'canary' && behaviours.abortReturnsService)
    switchCanaryService(sync, 'canary', stable);
  else if (!isReturningToStable(sync)) switchCanaryService(sync, 'canary', sync.newRS);
}

/** No Service and no router is written: the one that was the canary's is now called stable. */
export function swapServices({ spec, next }: SyncContext): void {
  next.selectors = { stable: next.selectors.canary, canary: next.selectors.stable };
  next.weight = spec.fullWeight - next.weight;
}

/** Returns false if the switch has to wait for pods. */
export function selectSubsets(sync: SyncContext, canary: string | null): boolean {
  const { spec, read } = sync;
  const { stableRS } = read.status;
  const counts = (hash: string): boolean =>
    spec.behaviours.anyPodHoldsSubsets || hash === stableRS || (hash === canary && !isAborted(sync));
  const holdsUp = (replicaSet: ReplicaSetState): boolean =>
    replicaSet.size > 0 && !hasAllPods(replicaSet) && counts(replicaSet.hash);
  if (spec.behaviours.subsetsAwaitPods && read.replicaSets.some(holdsUp)) return false;
  select(sync, 'canary', canary);
  select(sync, 'stable', stableRS);
  return true;
}
