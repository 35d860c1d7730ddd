// How far a bad revision gets if its pods turn ready and nobody does anything.
import type { Search } from '../../core/report.js';
import { startingIn } from './events.js';
import { type Space, type World, type WorldEvent, firstWorld, keyOf, transition } from './world.js';

/** Each world from an event on, until only a person or an analysis can move it. */
function courseAfter(space: Space, from: World, first: WorldEvent): World[] {
  const worlds: World[] = [];
  const waitedIn = new Set<string>();
  for (let event: WorldEvent | null = first; event;) {
    const { world } = transition(space, worlds.at(-1) ?? from, event);
    const starting = startingIn(space, world).at(-1);
    const isTimerDue = !starting && world.wakeAt !== null && waitedIn.size < waitedIn.add(keyOf(space, world)).size;
    worlds.push(world);
    event = isTimerDue ? { type: 'timer' } : null;
    if (starting) event = { type: 'ready', group: starting.id, pods: 1 };
  }
  return worlds;
}

export function exposureOf(space: Space): Pick<Search, 'exposure' | 'firstGate'> {
  const { model, specOf, replicas } = space;
  const atRest = courseAfter(space, firstWorld(space), { type: 'timer' }).at(-1) as World;
  const worlds = courseAfter(space, atRest, { type: 'apply', template: '2', replicas });
  const exposure = worlds.reduce((most, world) => Math.max(most, model.exposure(specOf(world), world.state)), 0);
  const last = worlds.at(-1) as World;
  const firstGate = model.choices(specOf(last), last.state).find(({ gate }) => gate)?.gate ?? null;
  return { exposure: Math.round(exposure * 10) / 10, firstGate };
}
