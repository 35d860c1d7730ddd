// What a log has last stated of a Rollout, and the lines that contradict it.
import type { RolloutStatus } from '../rollout.js';
import type { LogFact } from './facts.js';

/** A value, and which of this window's syncs stated it: -1 for an earlier window. */
interface Statement<T> {
  value: T;
  index: number;
}

export interface Statements {
  template: Statement<string> | null;
  revision: Statement<number> | null;
  step: Statement<number> | null;
  active: Statement<string> | null;
  /** Only the controller writes these three, so they change only by its patches. */
  availableReplicas: Statement<number> | null;
  updatedReplicas: Statement<number> | null;
  controllerPause: Statement<number> | null;
  /** A new Rollout has no pods until a patch counts some. */
  noPods: Statement<true> | null;
  /** By hash. */
  sizes: Map<string, Statement<number>>;
  hasDeadline: Map<string, Statement<boolean>>;
}

/** All that a patch can change. */
const NO_STATUS = {
  step: null,
  active: null,
  availableReplicas: null,
  updatedReplicas: null,
  controllerPause: null,
  noPods: null,
};

export const noStatements = (): Statements => ({
  template: null,
  revision: null,
  sizes: new Map(),
  hasDeadline: new Map(),
  ...NO_STATUS,
});

export const forgetAll = (stated: Statements): void => void Object.assign(stated, noStatements());

export const forgetStatus = (stated: Statements): void => void Object.assign(stated, NO_STATUS);

export interface Contradiction {
  text: string;
  /** The index of the statement that it contradicts. */
  since: number;
  /** A stale cache cannot explain it, so it counts even if the log shows no place for a hole. */
  certain: boolean;
}

type Stated = Statement<unknown> | null | undefined;

const likely = (stated: Stated, text: string): Contradiction => ({ text, since: stated?.index ?? -1, certain: false });
const certain = (stated: Stated, text: string): Contradiction => ({ text, since: stated?.index ?? -1, certain: true });

const isOther = (stated: Stated, value: unknown): boolean => value !== null && (stated?.value ?? value) !== value;
const after = (stated: Statement<number> | null): number => (stated?.value ?? Infinity) + 1;

const skipsRevision = ({ revision }: Statements): Contradiction =>
  certain(revision, `no line begins revision ${after(revision)}`);

const unchanged = (name: string, value: unknown, stated: Stated): Contradiction | null =>
  value !== undefined && Number(value) === stated?.value
    ? likely(stated, `a patch changes ${name} to what it was already`)
    : null;

function tooManyUpdated({ updatedReplicas, currentPodHash }: RolloutStatus, stated: Statements): Contradiction | null {
  if (!updatedReplicas) return null;
  const size = stated.sizes.get(currentPodHash ?? stated.template?.value ?? '');
  return updatedReplicas > Math.max(size?.value ?? Infinity, stated.updatedReplicas?.value ?? Infinity)
    ? likely(size, 'the new ReplicaSet has more pods than any line gave it')
    : null;
}

/** A scaling event leaves `replicas` as it was. */
const countsPods = ({ replicas, HPAReplicas }: RolloutStatus): boolean => (replicas ?? HPAReplicas) !== undefined;

const availableUncounted = (patch: RolloutStatus, { noPods }: Statements): Contradiction | null =>
  noPods && patch.availableReplicas && !countsPods(patch)
    ? certain(noPods, 'pods are available that no line has counted')
    : null;

/** A patch holds only what differs from the status that the sync read. */
const inPatch = (patch: RolloutStatus, stated: Statements): Contradiction | null =>
  unchanged('availableReplicas', patch.availableReplicas, stated.availableReplicas) ??
  unchanged('updatedReplicas', patch.updatedReplicas, stated.updatedReplicas) ??
  unchanged('controllerPause', patch.controllerPause, stated.controllerPause) ??
  tooManyUpdated(patch, stated) ??
  availableUncounted(patch, stated);

export function contradictionIn(fact: LogFact, stated: Statements): Contradiction | null {
  const { template, revision, step, active } = stated;
  switch (fact.type) {
    case 'patch':
      return fact.conditionsOnly ? null : inPatch(fact.status, stated);
    case 'revision':
      return fact.revision > after(revision) ? skipsRevision(stated) : null;
    case 'resized': {
      if ((fact.revision ?? 0) >= after(revision)) return skipsRevision(stated);
      const size = stated.sizes.get(fact.hash);
      return isOther(size, fact.from)
        ? certain(size, `no line takes ReplicaSet ${fact.hash} from ${size?.value} to ${fact.from}`)
        : null;
    }
    case 'resizing':
    case 'promoted':
      return isOther(template, fact.hash) ? likely(template, `no line changes the template to ${fact.hash}`) : null;
    case 'active':
      return isOther(active, fact.hash) ? likely(active, `no line promotes ${fact.hash}`) : null;
    case 'on-step':
    case 'step-done': {
      // A person can skip one step without a line.
      const index = fact.index - Number(fact.type === 'step-done');
      return index > after(step) ? likely(step, `no line ends step ${after(step)}`) : null;
    }
    case 'deadline': {
      const deadline = stated.hasDeadline.get(fact.hash);
      return (fact.change === 'pending' || fact.change === 'reached') && isOther(deadline, true)
        ? likely(deadline, `no line sets the scale-down deadline of ${fact.hash}`)
        : null;
    }
    default:
      return null;
  }
}

function notePatch(patch: RolloutStatus, stated: Statements, index: number): void {
  const { currentPodHash, currentStepIndex, availableReplicas, updatedReplicas, controllerPause } = patch;
  if (patch.stableRS ?? patch.blueGreen?.activeSelector) stated.active = null;
  if (currentPodHash) stated.template = { value: currentPodHash, index };
  if (countsPods(patch)) stated.noPods = null;
  // A zero is written as null.
  if (currentStepIndex !== undefined) stated.step = { value: Number(currentStepIndex), index };
  if (availableReplicas !== undefined) stated.availableReplicas = { value: Number(availableReplicas), index };
  if (updatedReplicas !== undefined) stated.updatedReplicas = { value: Number(updatedReplicas), index };
  if (controllerPause !== undefined) stated.controllerPause = { value: Number(controllerPause), index };
}

export function note(fact: LogFact, stated: Statements, index: number): void {
  switch (fact.type) {
    case 'marker':
      if (fact.marker === 'deleted') forgetAll(stated);
      break;
    case 'patch':
      notePatch(fact.status, stated, index);
      break;
    case 'template':
      stated.template = { value: fact.hash, index };
      break;
    case 'revision':
      // Revision 1 begins a new Rollout, even if the log lacks the deletion of the one that had its name.
      if (fact.revision === 1)
        Object.assign(stated, noStatements(), { controllerPause: { value: 0, index }, noPods: { value: true, index } });
      stated.template = { value: fact.hash, index };
      stated.revision = { value: fact.revision, index };
      break;
    case 'resized':
      stated.sizes.set(fact.hash, { value: fact.to, index });
      break;
    case 'created':
      stated.sizes.delete(fact.hash);
      stated.hasDeadline.set(fact.hash, { value: false, index });
      break;
    case 'deadline':
      stated.hasDeadline.set(fact.hash, { value: fact.change !== 'removed', index });
      break;
    case 'on-step':
    case 'step-done':
      stated.step = { value: fact.index, index };
      break;
    case 'active':
      stated.active = { value: fact.hash, index };
      break;
    case 'selector':
    case 'promoted':
      stated.active = null;
      break;
    default:
  }
}

/** Leaves what the next window needs. */
export function endWindow({ sizes, hasDeadline, ...others }: Statements): void {
  for (const [hash, { value }] of sizes) {
    // A long history has many empty ReplicaSets.
    if (value !== 0) continue;
    sizes.delete(hash);
    hasDeadline.delete(hash);
  }
  for (const statement of [...Object.values(others), ...sizes.values(), ...hasDeadline.values()])
    if (statement) statement.index = -1;
}
