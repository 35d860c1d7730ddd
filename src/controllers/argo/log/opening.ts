// A log that begins in mid-life shows only what changes. What stood before is read off the lines that follow.
import { parseTime, secondsBetween, wholeSecond } from '../../../core/time.js';
import { conditionOf } from '../../../kubernetes/conditions.js';
import type { RolloutStatus } from '../rollout.js';
import { UNNAMED, UNNAMED_STABLE } from '../snapshot.js';
import { progressReason, stableHash } from '../status.js';
import { saysAborted } from './standing.js';
import { BLANK, type InitialState } from './statuses.js';
import { type Sync, markerLine, only, says } from './sync.js';

function firstOf<T>(
  syncs: readonly Sync[],
  find: (sync: Sync) => T | null | undefined,
  last: (sync: Sync) => boolean = () => false,
): T | undefined {
  for (const sync of syncs) {
    const found = find(sync);
    if (found !== undefined && found !== null) return found;
    if (last(sync)) break;
  }
  return undefined;
}

const changesTemplate = (sync: Sync): boolean => (sync.template ?? sync.revision ?? sync.created) !== null;
const promotes = (sync: Sync): boolean =>
  sync.promoted !== null || sync.patches.some(({ fact }) => stableHash(fact.status));

function namedNew(sync: Sync): string | undefined {
  const messages = sync.patches.map(({ fact }) => conditionOf(fact.status, 'Progressing')?.message ?? '');
  return (
    sync.resizing?.fact.hash ??
    sync.promoted?.fact.hash ??
    (markerLine(sync, 'abort-delay') ?? markerLine(sync, 'preview-unready'))?.fact.detail ??
    sync.patches.map(({ fact }) => stableHash(fact.status)).find(Boolean) ??
    messages.map((message) => /^ReplicaSet "[^"]*-(\w+)"/.exec(message)?.[1]).find(Boolean)
  );
}

function namedStable(sync: Sync): string | undefined {
  if (says(sync, 'resized-stable')) return sync.resizes.at(-1)?.fact.hash;
  return sync.available.find(({ fact }) => fact.awaited !== null)?.fact.hash ?? sync.active?.fact.hash;
}

/** The template that the log opens with was not the stable one: it is treated as old, or another is returned to. */
function wasSuperseded(syncs: readonly Sync[], template: string): boolean {
  const began = wholeSecond(syncs[0]?.at ?? 0n);
  const shows = (sync: Sync): true | null =>
    (says(sync, 'steps-skipped') && sync === syncs.find(changesTemplate)) ||
    sync.lines.some(({ fact }) => {
      if (fact.type === 'available' || fact.type === 'referenced')
        return fact.hash === template && !('awaited' in fact && fact.awaited !== null);
      const completed =
        fact.type === 'patch' && conditionOf(fact.status, 'Healthy')
          ? conditionOf(fact.status, 'Completed')
          : undefined;
      return completed?.status === 'False' && (parseTime(completed.lastTransitionTime) ?? began) < began;
    }) ||
    null;
  return firstOf(syncs, shows, promotes) ?? false;
}

/** An abort changes the conditions and sets `abortedAt` at once. Any other word of one is of an earlier abort. */
function opensAborted(before: readonly Sync[]): boolean {
  const verdict = (sync: Sync): boolean | null => {
    const patches = sync.patches.map(({ fact }) => fact.status);
    if (sync.aborted || patches.some((patch) => patch.abort || (patch.abortedAt && patch.conditions))) return false;
    const isSaid = patches.some((patch) => patch.abortedAt || progressReason(patch) === 'RolloutAborted');
    if (isSaid || (saysAborted(sync) && sync.end && !sync.error)) return true;

    return (sync.stepDone ?? promotes(sync)) || says(sync, 'new-is-stable') ? false : null;
  };
  return firstOf(before, verdict) ?? false;
}

/** The stable template, where the first change of template is said to be a return to it. */
function returnedTo(syncs: readonly Sync[]): string | undefined {
  const first = syncs.find(changesTemplate);
  return first && markerLine(first, 'steps-skipped')?.fact.detail === 'stable' ? first.template?.fact.hash : undefined;
}

export function openingOf(syncs: readonly Sync[]): InitialState {
  const revision = firstOf(syncs, (sync) => (sync.revision ?? sync.created)?.fact.revision);
  const earlier = firstOf(
    syncs,
    (sync) => only('template', sync.lines).find(({ fact }) => fact.old)?.fact.old,
    promotes,
  );
  if (revision === 1 && earlier === undefined) return { template: null, status: BLANK };

  const template =
    earlier ?? firstOf(syncs, (sync) => (changesTemplate(sync) ? null : namedNew(sync)), changesTemplate) ?? UNNAMED;
  const before = syncs.slice(0, (syncs.findIndex(changesTemplate) + 1 || syncs.length + 1) - 1);
  const midUpdate = before.some((sync) => sync.onStep ?? sync.stepDone ?? sync.aborted ?? promotes(sync));
  const atRest = firstOf(before, (sync) => says(sync, 'new-is-stable') || null, promotes) ?? false;
  const named = firstOf(syncs, namedStable, promotes) ?? (before.some(promotes) ? undefined : returnedTo(syncs));
  const assumed = !midUpdate && !wasSuperseded(syncs, template) && (earlier !== undefined || before.length === 0);
  const stableRS = atRest ? template : (named ?? (assumed ? template : UNNAMED_STABLE));
  const active = firstOf(syncs, (sync) => sync.active, promotes)?.fact.hash;
  const status: RolloutStatus = { currentPodHash: template, stableRS };
  if (opensAborted(before)) Object.assign(status, { abort: true, abortedAt: 'unknown' });
  if (active) status.blueGreen = { activeSelector: active };
  if (stableRS === template && syncs.some((sync) => sync.patches.some(({ fact }) => fact.status.canary?.weights))) {
    status.canary = { weights: { canary: { weight: 0 }, stable: { weight: 100, podTemplateHash: template } } };
  }
  return { template, status };
}

/** A first deploy sets all of its conditions within this long. */
const CREATION_SECONDS = 2;

/** The first conditions in the log say since when all replicas have been available, or when they ceased to be. */
export function openedAvailable(syncs: readonly Sync[]): boolean {
  const patches = syncs.flatMap((sync) => sync.patches);
  const first = patches.findIndex(({ fact }) => conditionOf(fact.status, 'Available'));
  const patch = patches[first];
  const began = syncs[0]?.at;
  const available = patch && conditionOf(patch.fact.status, 'Available');
  const since = parseTime(available?.lastTransitionTime);
  if (!patch || !began || since === null) return false;
  const counted = patches.findIndex(({ fact }) => fact.status.availableReplicas !== undefined);
  if (available?.status === 'True') return since < wholeSecond(began) || counted < 0 || counted > first;
  const lived = patch.fact.status.conditions?.some(
    ({ lastTransitionTime }) => secondsBetween(parseTime(lastTransitionTime), since) >= CREATION_SECONDS,
  );
  return counted === first && since === wholeSecond(patch.at ?? 0n) && lived === true;
}
