// Holds each change of a ReplicaSet's size against the model.
import { sum } from '../../core/collections.js';
import type { Decision, CheckedDecision, Wait } from '../../core/frame.js';
import type { ReplicaSet } from '../../kubernetes/objects.js';
import type { FailedCheck } from '../../core/failed-check.js';
import { reconcile } from './model/reconcile.js';
import { resizeChecks } from './model/invariants.js';
import { onlyScales } from './model/scaling.js';
import type { DeploymentSettings, Resize, SetState } from './model/state.js';
import type { Write } from '../../kubernetes/writes.js';

/** What a sync may have read. */
export interface CachedState {
  settings: DeploymentSettings;
  sets: readonly SetState[];
}

export interface Memory {
  /** The latest first, and then as things stood one and two writes earlier. */
  views: readonly CachedState[];
  /** What the sync in progress has still to write. */
  rest: readonly Resize[];
  stale: boolean;
}

export const NO_MEMORY: Memory = { views: [], rest: [], stale: false };

/** A wide search would explain anything. */
const VIEWS = 3;

const inputsOf = ({ settings, sets }: CachedState): string =>
  JSON.stringify([
    settings,
    sets.map((set) => [set.hash, set.size, set.available, set.pods > 0, set.desiredReplicas, set.maxReplicas]),
  ]);

/** A write that changes nothing the model reads does not age the earlier views. */
export function remember(memory: Memory, view: CachedState): Memory {
  const [latest, ...earlier] = memory.views;
  const views = latest && inputsOf(latest) === inputsOf(view) ? [view, ...earlier] : [view, ...memory.views];
  return { ...memory, views: views.slice(0, VIEWS) };
}

/** Each kind has a cache of its own. The resized ReplicaSet was read as it is, or the write would have conflicted. */
function readings({ views }: Memory, before: ReplicaSet | null): CachedState[] {
  const withTarget = (sets: readonly SetState[]): readonly SetState[] =>
    before ? [...sets.filter(({ hash }) => hash !== before.hash), before] : sets;
  return views.flatMap(({ settings }) => views.map(({ sets }) => ({ settings, sets: withTarget(sets) })));
}

const changeIn = ({ before, after }: Write<ReplicaSet>): Omit<Resize, 'why'> => ({
  target: before && after.hash,
  from: before?.size ?? 0,
  to: after.size,
});

/** A resize that the latest state calls for. The record may lack the pods that a Recreate waits for. */
export function dueResize({ views: [view] }: Memory): Wait | null {
  const due =
    view?.settings.strategy === 'rolling'
      ? reconcile(view.settings, view.sets).find(({ from, to }) => from !== to)
      : undefined;
  if (!due) return null;
  return {
    kind: 'move',
    key: 'resize',
    text: `scale ${due.target ? `ReplicaSet ${due.target}` : 'a new ReplicaSet'} from ${due.from} to ${due.to}`,
    certain: true,
  };
}

/** `certain`: the record shows all that the controller read, so that a mismatch counts against it. */
export function judgeResize(memory: Memory, write: Write<ReplicaSet>, certain: boolean): [CheckedDecision, Memory] {
  const { before, after, ref } = write;
  const change = changeIn(write);
  const seen: Decision = { kind: 'resize', target: after.hash, from: before?.size ?? null, to: after.size };
  const isSeen = ({ target, from, to }: Resize): boolean =>
    target === change.target && from === change.from && to === change.to;
  const planOf = ({ settings, sets }: CachedState): Resize[] =>
    reconcile(settings, sets).filter(({ from, to }) => from !== to);

  const [latest = [], ...earlier] = readings(memory, before).map(planOf);
  const plans = [
    { plan: latest, stale: false },
    { plan: memory.rest, stale: memory.stale },
    ...earlier.map((plan) => ({ plan, stale: true })),
  ];
  // A sync writes in order, though a record may lack one of its writes.
  const match =
    plans.find(({ plan: [first] }) => first && isSeen(first)) ??
    plans.slice(0, 2).find(({ plan }) => plan.some(isSeen));
  if (match) {
    const { plan, stale } = match;
    const rest = plan.slice(plan.findIndex(isSeen) + 1);
    return [
      { seen, ref, expected: [seen], result: 'reproduced', stale, why: () => plan.find(isSeen)?.why ?? '' },
      { ...memory, rest, stale },
    ];
  }
  const expected = latest.map(({ target, from, to }): Decision => ({
    kind: 'resize',
    target: target ?? (before ? 'new' : after.hash),
    from: target === null ? null : from,
    to,
  }));
  return [
    { seen, ref, expected: certain ? expected : [], result: certain ? 'diverged' : 'undetermined' },
    { ...memory, rest: [] },
  ];
}

/** The invariants that the write breaks, whichever view the controller had. */
export function brokenBy(memory: Memory, write: Write<ReplicaSet>): FailedCheck[] {
  const [latest = [], ...earlier] = readings(memory, write.before).map(({ settings, sets }) =>
    resizeChecks(settings, sets, changeIn(write)),
  );
  return latest.filter(({ id }) => earlier.every((others) => others.some((other) => other.id === id)));
}

/** The controller is sharing a new total among several ReplicaSets. */
export function isProportional({ views: [view] }: Memory): boolean {
  return (
    view !== undefined && onlyScales(view.settings, view.sets) && sum(view.sets, ({ size }) => Math.sign(size)) > 1
  );
}
