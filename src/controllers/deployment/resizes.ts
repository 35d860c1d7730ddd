// Holds each change of a ReplicaSet's size against the model.
import { sum } from '../../core/collections.js';
import { checkDecision, includesDecision } from '../../core/decisions.js';
import type { FailedCheck } from '../../core/failed-check.js';
import type { CheckedDecision, Decision, Wait } from '../../core/frame.js';
import type { ModelWrite } from '../../core/model.js';
import type { ReplicaSet } from '../../kubernetes/objects.js';
import type { Write } from '../../kubernetes/writes.js';
import { resizeChecks } from './model/invariants.js';
import { reconcile } from './model/reconcile.js';
import { onlyScales } from './model/scaling.js';
import type { DeploymentSettings, Resize, SetState } from './model/state.js';

/** What a sync may have read. */
export interface CachedState {
  settings: DeploymentSettings;
  sets: readonly SetState[];
}

export interface Memory {
  /** The latest first, and then as things stood one and two writes earlier. */
  views: readonly CachedState[];
  /** What the sync in progress has still to write. */
  rest: readonly ModelWrite[];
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
  if (view?.settings.strategy !== 'rolling') return null;
  const [due] = reconcile(view.settings, view.sets, null).writes;
  if (!due) return null;
  const replicaSet = due.from === null ? 'a new ReplicaSet' : `ReplicaSet ${due.target}`;
  return { kind: 'move', key: 'resize', text: `scale ${replicaSet} from ${due.from ?? 0} to ${due.to}`, certain: true };
}

/** `certain`: the record shows all that the controller read, so that a mismatch counts against it. */
export function checkResize(memory: Memory, write: Write<ReplicaSet>, certain: boolean): [CheckedDecision, Memory] {
  const { before, after, ref } = write;
  const seen: Decision = { kind: 'resize', target: after.hash, from: before?.size ?? null, to: after.size };
  const asDecision = ({ target, from, to }: ModelWrite): Decision => {
    const created = before ? 'new' : after.hash;
    return { kind: 'resize', target: from === null ? created : target, from, to };
  };
  const [latest = [], ...earlier] = readings(memory, before).map(
    ({ settings, sets }) => reconcile(settings, sets, null).writes,
  );
  const current = { writes: latest, stale: false };
  const resumed = { writes: memory.rest, stale: memory.stale };
  // A sync writes in order, so its first write is tried first. A record may also lack that one.
  const reads = [
    ...[current, resumed, ...earlier.map((writes) => ({ writes, stale: true }))].map((read) => ({ ...read, most: 1 })),
    ...[current, resumed].map((read) => ({ ...read, most: Infinity })),
  ];
  const predict = ({ writes, most }: (typeof reads)[number]): Decision[] =>
    writes
      .slice(0, most)
      .map(asDecision)
      .filter(({ target, from }) => target !== seen.target || from === seen.from);
  const { decision, read } = checkDecision({ seen, ref, reads, predict, certain });
  if (!read || decision.result !== 'reproduced')
    return [
      { ...decision, expected: certain ? latest.map(asDecision) : [] },
      { ...memory, rest: [] },
    ];

  const { writes, stale } = read;
  const index = writes.findIndex((each) => includesDecision([asDecision(each)], seen));
  return [
    { ...decision, expected: [seen], stale, why: writes[index]?.why },
    { ...memory, rest: writes.slice(index + 1), stale },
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
