import type { WorkloadController } from '../../src/core/controller.js';
import type { Frame } from '../../src/core/frame.js';
import type { Observation } from '../../src/core/observation.js';

/** Replays the observations as one window. */
export function framesOf<State>(controller: WorkloadController<State>, observations: readonly Observation[]): Frame[] {
  const frames: Frame[] = [];
  const context = {
    workload: observations[0]?.subject ?? '',
    manifests: [],
    process: [],
    release: null,
    explains: true,
  };
  controller.replay(controller.init(), controller.order(observations), context, (frame) => frames.push(frame));
  return frames;
}
