// The states of the search, and the moves between them. After each event from outside, the controller syncs until it rests.
import { memoize } from '../../core/collections.js';
import type { WrittenSpec } from '../../core/frame.js';
import type { ModelWrite, PodGroup } from '../../core/model.js';
import type { Release } from '../../core/release.js';
import { sameJson } from '../../core/same-json.js';
import type { Choice, SearchModel } from '../../core/search.js';
import type { Instant } from '../../core/time.js';

export interface World {
  template: string;
  replicas: number;
  /** How many revisions have been applied, and those that have been stable. */
  revisions: number;
  promoted: readonly string[];
  now: Instant;
  /** When the controller asks to be woken. */
  wakeAt: Instant | null;
  state: unknown;
}

export type WorldEvent =
  | { type: 'ready' | 'unready'; group: string; pods: number }
  | { type: 'timer' }
  | { type: 'choice'; choice: Choice<unknown> }
  /** `lags`: the sync after the first cut still counts the pods that were cut. */
  | { type: 'apply'; template: string; replicas: number; lags?: true };

/** One manifest under one release, and the bounds of its search. */
export interface Space {
  model: SearchModel<unknown, unknown>;
  written: WrittenSpec;
  specOf: (world: Pick<World, 'template' | 'replicas'>) => unknown;
  replicas: number;
  rescaledTo: readonly number[];
  autoscaled: boolean;
  actions: number;
  /** How many pods count as one, at so many replicas. */
  batchAt: (replicas: number) => number;
}

export interface Sync {
  read: unknown;
  writes: readonly ModelWrite[];
  next: unknown;
}

export interface Transition {
  event: WorldEvent;
  spec: unknown;
  /** As the event leaves it. */
  before: unknown;
  /** Those that wrote something. */
  syncs: Sync[];
  /** The writes that the controller goes on repeating, if it never rests. */
  loop: readonly ModelWrite[] | null;
  world: World;
}

/** Counts up to this are searched pod by pod, and larger ones in so many batches. */
const BATCHES = 10;

export function spaceOf(
  model: Space['model'],
  written: WrittenSpec,
  release: Release | undefined,
  {
    batches = BATCHES,
    ...bounds
  }: Pick<Space, 'replicas' | 'rescaledTo' | 'autoscaled' | 'actions'> & { batches?: number },
): Space {
  const specs = memoize((template: string) =>
    memoize((replicas: number) => model.resolve({ ...written, replicas }, template, release)),
  );
  return {
    ...bounds,
    model,
    written,
    specOf: ({ template, replicas }) => specs(template)(replicas),
    batchAt: (replicas) => Math.ceil(Math.max(replicas, bounds.replicas, 1) / batches),
  };
}

export function firstWorld({ model, written, specOf, replicas }: Space): World {
  const state = model.atRest(specOf({ template: '1', replicas }), written);
  return { template: '1', replicas, revisions: 1, promoted: ['1'], now: 0n, wakeAt: 0n, state };
}

export function keyOf({ model, specOf, batchAt }: Space, world: World): string {
  const { template, replicas, revisions, promoted, state, now } = world;
  const batch = batchAt(replicas);
  const coarse = (pods: number): number => (pods === replicas ? -1 : Math.ceil(pods / batch));
  let key = `${template} ${replicas} ${revisions} ${promoted.join('')}`;
  for (const { id, size, available } of model.groupsOf(state))
    key += ` ${id}:${coarse(size)}:${available === size ? '' : coarse(available)}`;
  return key + model.keyOf(specOf(world), state, now, coarse);
}

/** A ReplicaSet that is cut loses its unready pods first. */
function withPodsChanged({ model }: Space, state: unknown, changed?: string, by = 0): unknown {
  const groups = model.groupsOf(state);
  return model.withPods(state, (id) => {
    const { size, available } = groups.find((group) => group.id === id) as PodGroup;
    return { available: Math.min(size, available + (id === changed ? by : 0)), outdated: 0 };
  });
}

function withEvent(
  space: Space,
  { template, replicas, revisions, promoted, now, wakeAt, state }: World,
  event: WorldEvent,
): World {
  const world = { template, replicas, revisions, promoted, now, wakeAt, state };
  if (event.type === 'timer') world.now = wakeAt ?? now;
  else if (event.type === 'choice') world.state = event.choice.next;
  else if (event.type === 'apply') {
    world.template = event.template;
    world.replicas = event.replicas;
    world.revisions = Math.max(revisions, Number(event.template));
  } else world.state = withPodsChanged(space, state, event.group, event.type === 'ready' ? event.pods : -event.pods);
  return world;
}

export const isCut = ({ kind, from, to }: ModelWrite): boolean => kind === 'resize' && Number(to) < Number(from);

/** Looking for a cycle is costly, and few runs of syncs that resize or advance are this long. */
const SYNCS_UNWATCHED = 12;

export function transition(space: Space, from: World, event: WorldEvent): Transition {
  const world = withEvent(space, from, event);
  const spec = space.specOf(world);
  const result: Transition = { event, spec, before: world.state, syncs: [], loop: null, world };
  let lags = event.type === 'apply' && event.lags === true;
  let stale: unknown = null;
  for (let count = 0; !result.loop; count++) {
    const read = stale ?? world.state;
    const { writes, next, requeueAt } = space.model.reconcile(spec, read, world.now);
    const cuts = writes.some(isCut);
    world.wakeAt = requeueAt;
    world.state = cuts || stale ? withPodsChanged(space, next) : next;
    stale = cuts && lags ? next : null;
    lags &&= !cuts;
    if (!writes.length) {
      if (sameJson(read, world.state)) break;
      continue;
    }
    result.syncs.push({ read, writes, next: world.state });
    if (writes.some(({ target }) => target === 'promotion') && !world.promoted.includes(world.template))
      world.promoted = [...world.promoted, world.template].sort();
    if (count < SYNCS_UNWATCHED && writes.some(({ kind }) => kind !== 'traffic' && kind !== 'annotation')) continue;
    const start = result.syncs.findLastIndex((sync) => sameJson(sync.read, world.state));
    if (start >= 0) result.loop = result.syncs.slice(start).flatMap((sync) => sync.writes);
  }
  return result;
}
