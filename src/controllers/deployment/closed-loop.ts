// The model of a Deployment, as a simulation runs it. A template goes by the hash of its ReplicaSet in the record.
import { sum } from '../../core/collections.js';
import type { ClosedLoop } from '../../core/model.js';
import { reconcile } from './model/reconcile.js';
import { type DeploymentSettings, type SetState, ceilingOf, floorOf, settingsOf, totalSize } from './model/state.js';

type ReplicaSets = readonly SetState[];

const availableIn = (sets: ReplicaSets): number => sum(sets, ({ available }) => available);

export const deploymentLoop: ClosedLoop<DeploymentSettings, ReplicaSets> = {
  reconcile,
  resolve: (written, template) => ({ ...settingsOf(written), template }),
  settingPath: (_, name) => (name === 'maxSurge' || name === 'maxUnavailable' ? ['strategy', 'rollingUpdate'] : null),
  stateAt: (settings, { capacity: { groups } }) =>
    groups.map(({ id, size, available }, i) => ({
      hash: id,
      template: id,
      createdAt: BigInt(i - groups.length),
      size: size ?? 0,
      pods: size ?? 0,
      available: available ?? 0,
      desiredReplicas: settings.replicas,
      maxReplicas: ceilingOf(settings),
    })),
  groupsOf: (sets) => sets.map(({ hash, size, available }) => ({ id: hash, size, available, outdated: 0 })),
  withPods: (sets, podsOf) =>
    sets.map((set) => {
      const { available } = podsOf(set.hash);
      return available === set.available && set.pods === set.size ? set : { ...set, pods: set.size, available };
    }),
  command: (_, sets) => sets,
  proceed: () => null,
  serving: (settings, sets) => ({ available: availableIn(sets), floor: floorOf(settings) }),
  phaseOf({ template, replicas }, sets) {
    const updated = availableIn(sets.filter(({ hash }) => hash === template));
    return updated === replicas && totalSize(sets) === replicas ? 'rest' : 'end';
  },
  phaseAt: ({ progress }) => (progress?.settled ? 'rest' : 'end'),
};
