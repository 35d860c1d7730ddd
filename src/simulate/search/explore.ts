// Breadth-first search: by the number of outside actions, and within that by the number of events.
import type { PodGroup } from '../../core/model.js';
import type { Search } from '../../core/report.js';
import { type Choice, revisionOf } from '../../core/search.js';
import { type Assumption, assumptionOf, eventsIn, nextPods, startingIn } from './events.js';
import { type Symptom, podsIn, stallOf, symptomsOf } from './symptoms.js';
import { type Space, type Transition, type World, type WorldEvent, firstWorld, keyOf, transition } from './world.js';

export interface SearchNode {
  world: World;
  key: string;
  assumes: Assumption; /** Null at the start. */
  via: { parent: SearchNode; event: WorldEvent } | null;
}

/** A symptom, and the shortest way to it. */
export interface Witness {
  symptom: Symptom;
  node: SearchNode;
  assumes: Assumption;
  /** The pods that have to stay unready for it to last. */
  neverReady: readonly PodGroup[];
}

export interface Explored extends Pick<Search, 'states' | 'complete' | 'lowestAvailable' | 'peakPods'> {
  /** One for each rule and set of tags, in the order in which they were found. */
  witnesses: Witness[];
  /** Where the available pods are fewest. */
  lowest: SearchNode;
}

/** These keep a search within 512 MB and about ten seconds, and give the same result on every machine. */
const MOST = { states: 250_000, moves: 2_000_000 };

/** An action that counts twice is the longest. */
const MOST_ACTIONS_AT_ONCE = 2;

/** It stops early once `isEnough` says so of a witness. */
export function explore(space: Space, isEnough: (witness: Witness) => boolean = () => false): Explored {
  const { model } = space;
  const first = firstWorld(space);
  const root: SearchNode = { world: first, key: keyOf(space, first), assumes: 0, via: null };
  /** The least that a path to each has assumed. */
  const visited = new Map<string, Assumption>([[root.key, 0]]);
  const witnesses = new Map<string, Witness>();
  const bounds = { lowestAvailable: space.replicas, peakPods: podsIn(space, root.world.state) };
  let lowest = root;
  let moves = 0;
  let stopped = false;

  function note(witness: Witness): void {
    const key = `${witness.symptom.rule} ${witness.symptom.mechanism} ${witness.symptom.tags.join()}`;
    const known = witnesses.get(key);
    if (known && !isPlainer(witness, known)) return;
    witnesses.set(key, witness);
    stopped ||= isEnough(witness);
  }

  function measure({ spec, before, syncs, world }: Transition, node: SearchNode): void {
    for (const { next } of syncs) bounds.peakPods = Math.max(bounds.peakPods, podsIn(space, next));
    const { available } = model.serving(spec, world.state);
    if (
      world.replicas !== space.replicas ||
      available >= bounds.lowestAvailable ||
      available >= model.serving(spec, before).available
    )
      return;
    bounds.lowestAvailable = available;
    lowest = node;
  }

  function move(parent: SearchNode, event: WorldEvent): SearchNode {
    const made = transition(space, parent.world, event);
    const assumes = Math.max(parent.assumes, assumptionOf(space, parent.world, event)) as Assumption;
    const node = { world: made.world, key: keyOf(space, made.world), assumes, via: { parent, event } };
    for (const symptom of symptomsOf(space, parent.world, made, assumes === 2))
      note({ symptom, node, assumes, neverReady: [] });
    if (!assumes) measure(made, node);
    moves++;
    return node;
  }

  /** Returns whether the event leads to another state. */
  function follow(parent: SearchNode, event: WorldEvent, queue: SearchNode[]): boolean {
    let node = move(parent, event);
    // Where counts are coarse, a batch of pods may be too few to make a new state.
    while (node.key === parent.key && event.type === 'ready') {
      const group = startingIn(space, node.world).find(({ id }) => id === event.group);
      if (!group) break;
      node = move(node, nextPods(space, node.world, group));
    }
    if ((visited.get(node.key) ?? Infinity) > node.assumes) {
      visited.set(node.key, node.assumes);
      queue.push(node);
    }
    return node.key !== parent.key;
  }

  function expand(node: SearchNode, actions: number, queue: SearchNode[]): void {
    const { world } = node;

    let isWaiting = actions > 0;
    for (const event of eventsIn(space, world, actions)) {
      const changes = follow(node, event, queue);
      const endsByItself = event.type === 'timer' || (event.type === 'choice' && isAnalysisGate(event.choice));
      isWaiting ||= endsByItself && changes;
    }
    const symptom = isWaiting ? null : stallOf(space, world);
    if (!symptom) return;
    const neverReady = startingIn(space, world);
    // A new revision may well be broken. Pods of one that has worked are lost from outside.
    const assumes = neverReady.some(({ id }) => world.promoted.includes(revisionOf(id))) ? 2 : node.assumes;
    note({ symptom, node, assumes, neverReady });
  }

  const isOver = (): boolean => stopped || visited.size > MOST.states || moves > MOST.moves;

  /** The nodes by their number of actions, and then of events. */
  const layers: SearchNode[][][] = [];
  for (let used = 0; used <= space.actions && !isOver(); used++) {
    const layer: SearchNode[][] = [used ? [] : [root]];
    layers.push(layer);
    for (let depth = 0; layers.some((each) => each.slice(depth).some((nodes) => nodes.length)); depth++) {
      const queue: SearchNode[] = [];
      for (let actions = 0; actions <= Math.min(used, MOST_ACTIONS_AT_ONCE); actions++)
        for (const node of layers[used - actions]?.[depth] ?? []) if (!isOver()) expand(node, actions, queue);
      layer.push(queue);
    }
  }
  return { ...bounds, lowest, states: visited.size, complete: !isOver(), witnesses: [...witnesses.values()] };
}

const isAnalysisGate = ({ actor, gate }: Choice<unknown>): boolean => actor === 'analysis' && gate !== undefined;

/** Of two ways to one symptom the shorter is found first, and gives way only to one that takes less for granted. */
export const isPlainer = (a: Witness, b: Witness): boolean =>
  (a.assumes - b.assumes || Math.sign(a.neverReady.length) - Math.sign(b.neverReady.length)) < 0;
