// What one sync of the Deployment controller reads, and what it writes.
import { compareText, sum } from '../../../core/collections.js';
import { compareTimes } from '../../../core/time.js';
import { type Budgets, resolveBudgets } from '../../../kubernetes/budgets.js';
import type { DeploymentSpec, ReplicaSet } from '../../../kubernetes/objects.js';
import { templateDigest } from '../../../kubernetes/template.js';

/** The budgets are in pods. */
export interface DeploymentSettings extends Budgets {
  strategy: 'rolling' | 'recreate';
  replicas: number;
  paused: boolean;
  /** The digest of the template, which tells the new ReplicaSet from the old ones. */
  template: string;
}

export type SetState = Pick<
  ReplicaSet,
  'hash' | 'template' | 'createdAt' | 'size' | 'pods' | 'available' | 'desiredReplicas' | 'maxReplicas'
>;

/** Each one also stamps the ReplicaSet's `desiredReplicas` and `maxReplicas`, even if the size stays. */
export interface Resize {
  /** A ReplicaSet's hash; null creates the new one. */
  target: string | null;
  from: number;
  to: number;
  /** The arithmetic, in words. */
  why: string;
}

export interface Sets<S extends SetState = SetState> {
  newRS: S | undefined;
  /** Oldest first. */
  old: S[];
}

export function settingsOf({ replicas = 1, paused = false, strategy, template }: DeploymentSpec): DeploymentSettings {
  const { maxSurge = '25%', maxUnavailable = '25%' } = strategy?.rollingUpdate ?? {};
  const common = { replicas, paused, template: templateDigest(template) };
  return strategy?.type === 'Recreate'
    ? { ...common, strategy: 'recreate', maxSurge: 0, maxUnavailable: 0 }
    : { ...common, strategy: 'rolling', ...resolveBudgets(replicas, maxSurge, maxUnavailable) };
}

export const floorOf = ({ strategy, replicas, maxUnavailable }: DeploymentSettings): number =>
  strategy === 'recreate' ? 0 : replicas - maxUnavailable;

export const ceilingOf = ({ replicas, maxSurge }: DeploymentSettings): number => (replicas ? replicas + maxSurge : 0);

export const olderFirst = (a: SetState, b: SetState): number =>
  compareTimes(a.createdAt, b.createdAt) || compareText(a.hash, b.hash);

/** An undo makes an old ReplicaSet the new one again, so only the template decides. */
export function sortOut<S extends SetState>({ template }: DeploymentSettings, sets: Iterable<S>): Sets<S> {
  const all = [...sets].sort(olderFirst);
  const newRS = all.find((set) => set.template === template);
  return { newRS, old: all.filter((set) => set !== newRS) };
}

export const totalSize = (sets: readonly SetState[]): number => sum(sets, ({ size }) => size);

export const resize = (set: SetState | undefined, to: number, why: string): Resize => ({
  target: set?.hash ?? null,
  from: set?.size ?? 0,
  to,
  why,
});

/** The template's ReplicaSet, with all its pods available. It is older than any that a model makes. */
export function setAtRest(settings: DeploymentSettings): SetState {
  const { template, replicas } = settings;
  const pods = { size: replicas, pods: replicas, available: replicas };
  return {
    hash: template,
    template,
    createdAt: -1n,
    ...pods,
    desiredReplicas: replicas,
    maxReplicas: ceilingOf(settings),
  };
}
