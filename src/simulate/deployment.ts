// The Deployment controller in a closed loop.
import type { Frame } from '../domain/frame.js';
import type { DeploymentSpec } from '../domain/objects.js';
import { reconcile } from '../models/deployment/controller.js';
import { type DeploymentSettings, type SetState, ceilingOf, floorOf, settingsOf } from '../models/deployment/state.js';
import { type Cluster, podsIn } from './cluster.js';
import type { Operator } from './loop.js';
import { newGroupOf } from './script.js';

export function deploymentOperator(
  cluster: Cluster,
  first: Frame,
  specOf: (spec: unknown) => DeploymentSpec,
): Operator {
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
    take(deed) {
      if (deed.type === 'loss') cluster.lose(deed.hash, deed.seconds);
      else if (deed.type === 'spec') settings = { ...settingsOf(specOf(deed.spec)), template: settings.template };
      else if (deed.type === 'template') settings = { ...settings, template: deed.hash };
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
