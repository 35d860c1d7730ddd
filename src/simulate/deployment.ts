// The Deployment controller in a closed loop.
import type { Frame } from '../core/frame.js';
import type { DeploymentSpec } from '../kubernetes/objects.js';
import { reconcile } from '../controllers/deployment/model/reconcile.js';
import {
  type DeploymentSettings,
  type SetState,
  ceilingOf,
  floorOf,
  settingsOf,
} from '../controllers/deployment/model/state.js';
import { type SimulatedCluster, podsIn } from './cluster.js';
import type { SimulatedController } from './loop.js';
import { newGroupOf } from './scenario.js';

export function simulatedDeployment(
  cluster: SimulatedCluster,
  first: Frame,
  specOf: (spec: unknown) => DeploymentSpec,
): SimulatedController {
  // A template goes by the hash that its ReplicaSet has in the record.
  let settings: DeploymentSettings = { ...settingsOf(specOf(first.spec)), template: newGroupOf(first) ?? '' };
  const stamp = (): Pick<SetState, 'desiredReplicas' | 'maxReplicas'> => ({
    desiredReplicas: settings.replicas,
    maxReplicas: ceilingOf(settings),
  });
  const stamps = new Map(cluster.hashes().map((hash) => [hash, stamp()]));

  function sync(): boolean {
    const sets = cluster.hashes().map((hash, age): SetState => {
      const size = cluster.size(hash);
      return {
        hash,
        template: hash,
        createdAt: BigInt(age),
        size,
        pods: size,
        available: cluster.available(hash),
        ...(stamps.get(hash) ?? stamp()),
      };
    });
    const writes = reconcile(settings, sets).filter(
      ({ target, from, to }) => from !== to || stamps.get(target ?? '')?.desiredReplicas !== settings.replicas,
    );
    for (const { target, to } of writes) {
      cluster.resize(target ?? settings.template, to);
      stamps.set(target ?? settings.template, stamp());
    }
    return writes.length > 0;
  }

  return {
    sync,
    take(event) {
      if (event.type === 'loss') cluster.lose(event.hash, event.seconds);
      else if (event.type === 'spec') settings = { ...settingsOf(specOf(event.spec)), template: settings.template };
      else if (event.type === 'template') settings = { ...settings, template: event.hash };
    },
    stage: () =>
      cluster.available(settings.template) === settings.replicas && podsIn(cluster) === settings.replicas
        ? 'rest'
        : 'end',
    wakeAt: () => Infinity,
    serving: () => cluster.available(),
    floor: () => floorOf(settings),
  };
}
