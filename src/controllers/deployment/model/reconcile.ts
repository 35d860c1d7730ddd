import { roll } from './rolling.js';
import { onlyScales, scale } from './scaling.js';
import { type DeploymentSettings, type Resize, type SetState, type Sets, resize, sortOut } from './state.js';

/** The writes of one sync, in order. None if the controller waits. */
export function reconcile(settings: DeploymentSettings, replicaSets: readonly SetState[]): Resize[] {
  const next = onlyScales(settings, replicaSets) ? scale : settings.strategy === 'recreate' ? recreate : roll;
  return next(settings, sortOut(settings, replicaSets));
}

function recreate({ replicas }: DeploymentSettings, { newRS, old }: Sets): Resize[] {
  if (old.some(({ size, pods }) => size > 0 || pods > 0))
    return old.filter(({ size }) => size > 0).map((set) => resize(set, 0, 'Recreate removes every old pod first'));
  return newRS?.size === replicas ? [] : [resize(newRS, replicas, `no old pod is left, so all ${replicas} may start`)];
}
