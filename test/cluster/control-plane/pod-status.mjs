// The pod statuses that the fake kubelet writes.
import { stamp } from './util.mjs';

export const tagOf = (pod) => pod.spec.containers[0].image.split(':').pop();
export const isFinished = (pod) => ['Succeeded', 'Failed'].includes(pod.status?.phase);

const startedAt = (pod) => pod.status.containerStatuses?.[0].state.running?.startedAt ?? stamp();
const terminated = (pod, exitCode) => ({
  terminated: { exitCode, reason: exitCode ? 'Error' : 'Completed', startedAt: startedAt(pod), finishedAt: stamp() },
});

function status(pod, { phase = 'Running', ready = false, container }) {
  const condition = (type, holds, reason) => {
    const value = holds ? 'True' : 'False';
    const before = pod.status.conditions?.find((c) => c.type === type && c.status === value);
    return {
      type,
      status: value,
      lastTransitionTime: before?.lastTransitionTime ?? stamp(),
      reason: holds ? undefined : reason,
    };
  };
  const reason = { Succeeded: 'PodCompleted', Failed: 'PodFailed' }[phase] ?? 'ContainersNotReady';
  return {
    phase,
    startTime: pod.status.startTime ?? stamp(),
    conditions: [
      condition('Initialized', true),
      condition('Ready', ready, reason),
      condition('ContainersReady', ready, reason),
      condition('PodScheduled', true),
    ],
    containerStatuses: pod.spec.containers.map(({ name, image }) => ({
      name,
      image,
      imageID: '',
      ready,
      started: Boolean(container.state.running),
      restartCount: pod.status.containerStatuses?.[0].restartCount ?? 0,
      ...container,
    })),
  };
}

export const running = (pod, ready) =>
  status(pod, { ready, container: { state: { running: { startedAt: startedAt(pod) } } } });

export const exited = (pod, exitCode, phase = exitCode ? 'Failed' : 'Succeeded') =>
  status(pod, { phase, container: { state: terminated(pod, exitCode) } });

/** A container that is not running: `container` has its `state`, and may have its `lastState` and `restartCount`. */
const stopped = (pod, container, phase = 'Running') => status(pod, { phase, container });

export const crashed = (pod) => stopped(pod, { state: terminated(pod, 1) });

export function backingOff(pod) {
  const [{ name, state, restartCount }] = pod.status.containerStatuses;
  const message = `back-off 5m0s restarting failed container=${name} pod=${pod.metadata.name}`;
  const waiting = { reason: 'CrashLoopBackOff', message };
  return stopped(pod, { state: { waiting }, lastState: state, restartCount: restartCount + 1 });
}

export function notPulled(pod) {
  const message = `Back-off pulling image "${pod.spec.containers[0].image}": ErrImagePull: not found`;
  return stopped(pod, { state: { waiting: { reason: 'ImagePullBackOff', message } } }, 'Pending');
}
