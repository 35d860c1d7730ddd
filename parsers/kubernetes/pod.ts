import { z } from 'zod';
import { type Instant, compareTimes, later, parseTime } from '../../src/core/time.js';
import type { Condition } from '../../src/kubernetes/conditions.js';
import type { Meta, Pod, PodTrouble } from '../../src/kubernetes/objects.js';
import type { Owners } from './kind.js';
import { type Metadata, hashIn, metadata } from './metadata.js';
import { conditions, count, flag, pick, text } from './schema.js';

const state = pick({
  waiting: pick({ reason: text, message: text }),
  running: pick({ startedAt: text }),
  terminated: pick({ reason: text, message: text, exitCode: z.number() }),
});
const containerStatus = pick({ name: text, ready: flag, restartCount: count, state, lastState: state });
const containers = z.array(containerStatus);
const probe = pick({ initialDelaySeconds: count, periodSeconds: count, failureThreshold: count });

export const podBody = pick(
  {
    spec: pick({ nodeName: text, containers: z.array(pick({ readinessProbe: probe, startupProbe: probe })) }),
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

/** A container's termination message may be the tail of its log. */
const LONGEST_MESSAGE = 500;

/** Every pod waits for these reasons as it starts. */
const ROUTINE = new Set(['ContainerCreating', 'PodInitializing']);

/** A ReplicaSet is named `<workload>-<hash>`. An Experiment's is not, which keeps its pods out. */
export function workloadOfPod(
  { labels }: Metadata,
  { owner }: Meta,
  owners: Owners,
): { kind: string; name: string; hash: string | null } | null {
  if (owner?.kind === 'StatefulSet' || owner?.kind === 'DaemonSet' || owner?.kind === 'Job')
    return { ...owner, hash: hashIn(labels, 'controller-revision-hash') };
  if (owner?.kind !== 'ReplicaSet') return null;
  let found = null;
  // A custom controller's label comes last and prevails, since its template may have come from a Deployment.
  for (const [kind, { hashLabel }] of owners) {
    const hash = hashIn(labels, hashLabel);
    if (hash && owner.name.endsWith(`-${hash}`)) found = { kind, name: owner.name.slice(0, -hash.length - 1), hash };
  }
  return found;
}

function allowedBy(given: z.output<typeof probe> | undefined): number {
  const { initialDelaySeconds = 0, periodSeconds = 10, failureThreshold = 3 } = given ?? {};
  return given ? initialDelaySeconds + periodSeconds * failureThreshold : 0;
}

/** `unreadySince` tells a container that has not been ready since it crashed from one that crashed long ago. */
function troubleIn(
  status: z.output<typeof containerStatus>,
  init: boolean,
  unreadySince: Instant | null,
): PodTrouble | null {
  const { name: container = null, ready, restartCount: restarts = 0, state = {}, lastState } = status;
  const last = state.terminated ?? lastState?.terminated;
  const waiting = ROUTINE.has(state.waiting?.reason ?? 'ContainerCreating') ? undefined : state.waiting;
  const hasFailed = state.terminated !== undefined && (state.terminated.exitCode !== 0 || (restarts > 0 && !init));
  const isRetrying = last && state.running && compareTimes(unreadySince, parseTime(state.running.startedAt)) <= 0;
  if (ready || !(waiting || hasFailed || isRetrying)) return null;
  return {
    reason: waiting?.reason ?? last?.reason ?? 'Error',
    // The kubelet ends a back-off's message with the pod's name and uid.
    message: (waiting ?? last)?.message?.replace(/ pod=\S+$/, '').slice(0, LONGEST_MESSAGE) ?? null,
    container,
    init,
    exit: last ? { code: last.exitCode ?? null, reason: last.reason ?? null } : null,
    restarts,
  };
}

const unscheduled = ({ reason = 'Unschedulable', message }: Condition): PodTrouble => ({
  reason,
  message: message ?? null,
  container: null,
  init: false,
  exit: null,
  restarts: 0,
});

export const podOf = ({ spec, status = {} }: PodBody, meta: Meta, hash: string | null): Pod => ({
  kind: 'Pod',
  ...meta,
  hash,
  node: spec?.nodeName || null,
  startSeconds: Math.max(
    0,
    ...(spec?.containers ?? []).map((each) => allowedBy(each.startupProbe) + allowedBy(each.readinessProbe)),
  ),
  ...statusOf(status),
});

export function statusOf(
  status: NonNullable<PodBody['status']>,
): Omit<Pod, keyof Meta | 'kind' | 'hash' | 'node' | 'startSeconds'> {
  const { conditions = [], containerStatuses = [], initContainerStatuses = [] } = status;
  const condition = (type: string, value: string): Condition | undefined =>
    conditions.find((each) => each.type === type && each.status === value);
  const ready = condition('Ready', 'True');
  const unreadySince = parseTime(condition('Ready', 'False')?.lastTransitionTime);
  const pending = condition('PodScheduled', 'False');
  const troubles = ready
    ? []
    : [
        ...initContainerStatuses.map((each) => troubleIn(each, true, unreadySince)),
        ...containerStatuses.map((each) => troubleIn(each, false, unreadySince)),
      ];
  const starts = containerStatuses.map(({ state }) => parseTime(state?.running?.startedAt));
  return {
    phase: status.phase ?? 'Pending',
    ready: ready !== undefined,
    readySince: parseTime(ready?.lastTransitionTime),
    crashed: containerStatuses.some(
      ({ state, lastState }) =>
        state?.terminated ?? (state?.waiting && (lastState?.terminated ?? state.waiting.reason === 'CrashLoopBackOff')),
    ),
    disruption: condition('DisruptionTarget', 'True')?.reason ?? (status.reason === 'Evicted' ? status.reason : null),
    trouble: pending ? unscheduled(pending) : (troubles.find(Boolean) ?? null),
    runningSince: starts.includes(null) ? null : starts.reduce(later, null),
    unreadySince,
  };
}
