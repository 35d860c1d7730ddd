// The way to a symptom, as steps that a person can follow.
import type { ModelWrite } from '../../core/model.js';
import type { CounterexampleStep } from '../../core/report.js';
import { groupInWords } from '../../core/search.js';
import { listed, plural } from '../../core/words.js';
import type { SearchNode, Witness } from './explore.js';
import { type Space, type World, type WorldEvent, transition } from './world.js';

export function counterexampleOf(
  space: Space,
  node: SearchNode,
  { symptom, neverReady = [] }: Partial<Witness> = {},
): CounterexampleStep[] {
  const { model } = space;
  const steps: CounterexampleStep[] = [];
  const add = (actor: CounterexampleStep['actor'], action: string, state: unknown, routine: boolean): void =>
    void steps.push({
      actor,
      action,
      routine,
      replicaSets: model.groupsOf(state).map(({ id, size, available }) => ({ name: id, size, available })),
    });

  const path = pathTo(node);
  /** The pods that have turned ready since the controller last wrote. */
  let ready: Extract<WorldEvent, { pods: number }> | null = null;
  for (const [i, { parent, event }] of path.entries()) {
    const { before, syncs } = transition(space, parent.world, event);
    const told = (i === path.length - 1 ? syncs.slice(0, symptom?.syncs) : syncs).flatMap(({ writes }) => writes);
    const words = [...new Set(lastOfEach(told).flatMap((write) => model.describe(write) ?? []))];

    if (event.type === 'ready' && ready?.group === event.group) {
      steps.pop();
      ready = { ...event, pods: ready.pods + event.pods };
    } else ready = event.type === 'ready' ? event : null;
    if (event.type !== 'timer') add(...inWords(space, parent.world, ready ?? event), before, ready !== null);
    if (!words.length) continue;
    const last = i === path.length - 1 ? syncs.slice(0, symptom?.syncs).at(-1) : syncs.at(-1);
    add(
      'controller',
      `${event.type === 'timer' ? 'after a wait, ' : ''}${listed(words)}${event.type === 'apply' && event.lags ? ', on counts that are a moment old' : ''}`,
      last?.next,
      true,
    );
    ready = null;
  }
  for (const { id, size, available } of neverReady)
    add(
      'pod',
      `${podsOf(size - available, id)} never ${size - available === 1 ? 'turns' : 'turn'} ready`,
      node.world.state,
      false,
    );
  // What came before anyone acted is the same on every path.
  return steps.slice(
    Math.max(
      0,
      steps.findIndex(({ routine }) => !routine),
    ),
  );
}

function pathTo(node: SearchNode): NonNullable<SearchNode['via']>[] {
  const path: NonNullable<SearchNode['via']>[] = [];
  for (let { via } = node; via; via = via.parent.via) path.push(via);
  return path.reverse();
}

/** A size that is cut three times in a row is told once. */
const lastOfEach = (writes: readonly ModelWrite[]): ModelWrite[] =>
  writes.filter(
    ({ kind, target }, i) =>
      kind !== 'resize' || !writes.some((later, j) => j > i && later.kind === kind && later.target === target),
  );

const podsOf = (pods: number, group: string): string => `${plural(pods, 'pod')} of ${groupInWords(group)}`;

function inWords(
  { autoscaled }: Space,
  world: World,
  event: Exclude<WorldEvent, { type: 'timer' }>,
): [CounterexampleStep['actor'], string] {
  if (event.type === 'choice') return [event.choice.actor, event.choice.action];
  if (event.type !== 'apply')
    return ['pod', `${podsOf(event.pods, event.group)} ${event.pods === 1 ? 'turns' : 'turn'} ${event.type}`];
  const { template, replicas } = event;
  const again = Number(template) <= world.revisions ? ' again' : '';
  const apply = template !== world.template && `apply revision ${template}${again}`;
  const scale =
    replicas !== world.replicas &&
    `${autoscaled ? 'let the autoscaler go' : 'scale'} to ${plural(replicas, 'replica')}`;
  return ['user', apply && scale ? `${apply} and ${scale} at once` : apply || scale || ''];
}
