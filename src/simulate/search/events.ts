// What the environment may do next.
import type { PodGroup } from '../../core/model.js';
import type { Choice } from '../../core/search.js';
import type { Space, World, WorldEvent } from './world.js';

const MOST_REVISIONS = 3;

/** What a path takes for granted. A later one is further from what the manifests show. */
export const ASSUMPTIONS = ['nothing', 'intervention', 'lost-pods'] as const;
export type Assumption = 0 | 1 | 2;

export function assumptionOf({ autoscaled }: Space, world: World, event: WorldEvent): Assumption {
  if (event.type === 'unready') return 2;
  return (isRescale(world, event) && !autoscaled) || (event.type === 'choice' && event.choice.forced) ? 1 : 0;
}

export const isRescale = (world: World, event: WorldEvent): boolean =>
  event.type === 'apply' && event.replicas !== world.replicas;

/** The first pod comes alone, since a controller may wait for just one. */
export function nextPods(space: Space, { replicas }: World, { id, size, available }: PodGroup): WorldEvent {
  return { type: 'ready', group: id, pods: Math.min(size - available, available ? space.batchAt(replicas) : 1) };
}

export const startingIn = ({ model }: Space, { state }: World): PodGroup[] =>
  model.groupsOf(state).filter(({ size, available }) => available < size);

const chosen = (choice: Choice<unknown>): WorldEvent => ({ type: 'choice', choice });

/** The events that take so many outside actions. A new template and a rescale in one write take two. */
export function eventsIn(space: Space, world: World, actions: number): WorldEvent[] {
  const { model, specOf } = space;
  const { template, replicas, revisions, state, wakeAt } = world;
  if (actions === 0) {
    const events = startingIn(space, world).map((group) => nextPods(space, world, group));
    if (wakeAt !== null) events.push({ type: 'timer' });
    for (const choice of model.choices(specOf(world), state)) events.push(chosen(choice));
    return events;
  }

  if (model.isSettingUp?.(state)) return [];
  const events: WorldEvent[] = [];
  const counts = [space.replicas, ...space.rescaledTo].filter((count) => count !== replicas);
  const newest = Math.min(revisions + 1, MOST_REVISIONS);
  if (actions === 2)
    return newest > revisions
      ? counts.map((count) => ({ type: 'apply', template: String(newest), replicas: count }))
      : [];

  for (let revision = newest; revision > 0; revision--)
    if (String(revision) !== template) events.push({ type: 'apply', template: String(revision), replicas });
  for (const choice of model.commands(specOf(world), state)) events.push(chosen(choice));
  for (const count of counts) {
    events.push({ type: 'apply', template, replicas: count });
    if (count < replicas) events.push({ type: 'apply', template, replicas: count, lags: true });
  }
  for (const { id, available } of model.groupsOf(state)) {
    if (available > 0) events.push({ type: 'unready', group: id, pods: 1 });
    if (available > 1) events.push({ type: 'unready', group: id, pods: available });
  }
  return events;
}
