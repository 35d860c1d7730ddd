import { z } from 'zod';
import { parseTime } from '../../src/core/time.js';
import type { Condition } from '../../src/kubernetes/conditions.js';
import type { Meta, Pod } from '../../src/kubernetes/objects.js';
import type { Owners } from './kind.js';
import { type Metadata, hashIn, metadata } from './metadata.js';
import { conditions, opaque, pick, text } from './schema.js';

const state = pick({ waiting: pick({ reason: text }), terminated: opaque });
const containers = z.array(pick({ state, lastState: state }));

export const podBody = pick(
  {
    spec: pick({ nodeName: text }),
    status: pick({
      phase: text,
      reason: text,
      conditions,
      containerStatuses: containers,
      initContainerStatuses: containers,
    }),
  },
  { metadata },
);

type PodBody = z.output<typeof podBody>;

/** Every pod waits for these reasons as it starts. */
const ROUTINE = new Set(['ContainerCreating', 'PodInitializing']);

/** A ReplicaSet is named `<workload>-<hash>`. An Experiment's is not, which keeps its pods out. */
export function workloadOfPod(
  { labels }: Metadata,
  { owner }: Meta,
  owners: Owners,
): { kind: string; name: string; hash: string | null } | null {
  if (owner?.kind === 'StatefulSet' || owner?.kind === 'DaemonSet')
    return { ...owner, hash: hashIn(labels, 'controller-revision-hash') };
  if (owner?.kind !== 'ReplicaSet') return null;
  // A custom controller's label is tried first, since its template may have come from a Deployment.
  for (const [kind, { hashLabel }] of [...owners].reverse()) {
    const hash = hashIn(labels, hashLabel);
    if (hash && owner.name.endsWith(`-${hash}`)) return { kind, name: owner.name.slice(0, -hash.length - 1), hash };
  }
  return null;
}

export const podOf = ({ spec, status = {} }: PodBody, meta: Meta, hash: string | null): Pod => ({
  kind: 'Pod',
  ...meta,
  hash,
  node: spec?.nodeName || null,
  ...statusOf(status),
});

export function statusOf(status: NonNullable<PodBody['status']>): Omit<Pod, keyof Meta | 'kind' | 'hash' | 'node'> {
  const { conditions = [], containerStatuses = [], initContainerStatuses = [] } = status;
  const condition = (type: string, value: string): Condition | undefined =>
    conditions.find((each) => each.type === type && each.status === value);
  const ready = condition('Ready', 'True');
  const waitingFor = [...initContainerStatuses, ...containerStatuses]
    .map(({ state }) => state?.waiting?.reason)
    .find((reason) => reason && !ROUTINE.has(reason));
  return {
    phase: status.phase ?? 'Pending',
    ready: ready !== undefined,
    readySince: parseTime(ready?.lastTransitionTime),
    crashed: containerStatuses.some(
      ({ state, lastState }) =>
        state?.terminated ?? (state?.waiting && (lastState?.terminated ?? state.waiting.reason === 'CrashLoopBackOff')),
    ),
    disruption: condition('DisruptionTarget', 'True')?.reason ?? (status.reason === 'Evicted' ? status.reason : null),
    trouble: condition('PodScheduled', 'False')?.reason ?? waitingFor ?? null,
  };
}
