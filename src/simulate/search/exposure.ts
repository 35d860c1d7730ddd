// How far a bad revision gets if its pods turn ready and nobody does anything.
import type { Search } from '../../core/report.js';
import { startingIn } from './events.js';
import { type Space, type WorldEvent, firstWorld, keyOf, transition } from './world.js';

export function exposureOf(space: Space): Pick<Search, 'exposure' | 'firstGate'> {
  const { model, specOf, replicas } = space;
  const seen = new Set<string>();
  let world = firstWorld(space);
  let exposure = 0;
  for (let event: WorldEvent | null = { type: 'apply', template: '2', replicas }; event;) {
    world = transition(space, world, event).world;
    exposure = Math.max(exposure, model.exposure(specOf(world), world.state));
    const starting = startingIn(space, world).at(-1);
    const key = keyOf(space, world);
    const isTimerDue = world.wakeAt !== null && !seen.has(key);
    if (starting) event = { type: 'ready', group: starting.id, pods: 1 };
    else event = isTimerDue ? { type: 'timer' } : null;
    if (!starting) seen.add(key);
  }
  const firstGate = model.choices(specOf(world), world.state).find(({ gate }) => gate)?.gate ?? null;
  return { exposure: Math.round(exposure * 10) / 10, firstGate };
}
