// How a Rollout stands by what its lines say outright. An excerpt may hold no patch, and a patch holds only a change.
import { plural } from '../../../core/words.js';
import { conditionOf } from '../../../kubernetes/conditions.js';
import type { Wait } from '../../../core/frame.js';
import { hasEnded } from '../analyses.js';
import type { RolloutStatus } from '../rollout.js';
import type { Standing } from '../snapshot.js';
import { isFullyPromoted, progressReason, stableHash } from '../status.js';
import { USER_PAUSE, pauseWait } from '../waits.js';
import type { SyncState } from './estimate.js';
import type { LogFact, Marker } from './facts.js';
import { hidesStatus } from './statuses.js';
import { type Sync, markerLine, only, says } from './sync.js';

const UNSEEN: Standing = { state: 'unseen', message: null, wait: null };

export const saysAborted = (sync: Sync): boolean => says(sync, 'is-aborted') || says(sync, 'abort-delay');

export function abortMessageIn(sync: Sync): string | null {
  const event = sync.aborted?.fact;
  if (event) return `Rollout aborted update to revision ${event.revision}${event.cause ? `: ${event.cause}` : ''}`;
  const patch = sync.patches.find(({ fact }) => progressReason(fact.status) === 'RolloutAborted');
  return (patch && conditionOf(patch.fact.status, 'Progressing')?.message) ?? null;
}

function stateInPatch(patch: RolloutStatus): Standing['state'] | null {
  const reason = progressReason(patch);
  if (patch.abort || patch.abortedAt || (reason === 'RolloutAborted' && patch.abortedAt !== null)) return 'aborted';
  if (reason === 'ProgressDeadlineExceeded') return 'timed-out';
  if (patch.pauseConditions?.length || patch.phase === 'Paused' || reason === 'RolloutPaused') return 'paused';
  const isDone = reason === 'NewReplicaSetAvailable' || conditionOf(patch, 'Completed')?.status === 'True';
  if (isDone || stableHash(patch) || patch.phase === 'Healthy') return 'promoted';
  const goesOn = patch.abortedAt === null || patch.pauseConditions === null || patch.controllerPause === null;
  return goesOn || reason || patch.phase === 'Progressing' || patch.currentStepIndex ? 'moving' : null;
}

const ENDS_PAUSE: readonly Marker[] = ['unpaused', 'pause-waited', 'resumed', 'promote-full', 'steps-skipped'];
const PAUSES: readonly Marker[] = ['pause-added', 'paused', 'user-paused', 'inconclusive'];

/** What one sync says, strongest word first. */
function stateIn({ sync }: SyncState): Standing['state'] | null {
  const has = (markers: readonly Marker[]): boolean => markers.some((marker) => says(sync, marker));
  const patched = sync.patches.map(({ fact }) => stateInPatch(fact.status)).findLast(Boolean);
  const step = sync.onStep?.fact.step;
  if (has(['deleted'])) return 'deleted';
  if (sync.error?.fact.text.startsWith('is invalid')) return 'invalid';
  if (patched && patched !== 'moving') return patched;
  if (sync.aborted ?? (saysAborted(sync) && !patched)) return 'aborted';
  if (has(['timed-out'])) return 'timed-out';
  if (sync.promoted ?? (has(['new-is-stable', 'new-is-complete']) && !sync.template)) return 'promoted';
  if (sync.stepDone ?? has(ENDS_PAUSE)) return 'moving';
  if (has(PAUSES) || step?.pause) return 'paused';
  const startsRun = only('run', sync.analyses).some(({ fact }) => fact.role && !hasEnded(fact.phase ?? ''));
  if (patched || step || startsRun || has(['weight-reached', 'fast-rollback', 'rollback-window'])) return 'moving';
  // A whole sync of a canary says so if it is fully promoted.
  const isUpdate = has(['basic', 'routed', 'canary']) && sync.end !== null && !sync.error;
  const growsNew = sync.resizes.some(({ fact }) => fact.up && fact.hash === sync.resizing?.fact.hash);
  if (isUpdate && growsNew) return 'moving';
  return isUpdate ||
    has(['resized-stable', 'preview-unready']) ||
    sync.lines.some(({ fact }) => SIGNS.includes(fact.type))
    ? 'unknown'
    : null;
}

/** These show an update, which may as well be going forward as back. */
const SIGNS: readonly LogFact['type'][] = ['switch-withheld', 'selector', 'weight', 'subsets', 'deadline', 'run'];

/** A state that a weaker word leaves as it is. */
function holds(was: Standing['state'], now: Standing['state'], sync: Sync): boolean {
  if (now === 'unknown') return was !== 'unseen' && was !== 'invalid' && was !== 'deleted';
  // Pods that come and go at rest are called progress too, and an abort goes back to a step that may be a pause.
  if (was === 'promoted') return now === 'moving';
  return (
    was === 'aborted' &&
    (now === 'paused' || now === 'moving') &&
    !sync.stepDone &&
    !sync.patches.some(({ fact }) => fact.status.abortedAt === null || fact.status.abort === null)
  );
}

function pauseIn({ sync, status }: SyncState): Wait {
  const step = sync.onStep?.fact;
  const named = (markerLine(sync, 'pause-added') ?? markerLine(sync, 'paused'))?.fact.detail;
  const stated = says(sync, 'inconclusive') ? 'InconclusiveAnalysisRun' : named;
  const reason = says(sync, 'user-paused') ? USER_PAUSE : (stated ?? status.pauseConditions?.[0]?.reason);
  const pause = pauseWait(reason ?? '', step?.index ?? status.currentStepIndex);
  const left = markerLine(sync, 'pause-timed')?.fact.detail;
  return left ? { ...pause, kind: 'timer', text: `${pause.text}, with ${left} left` } : pause;
}

function podsAwaitedIn(sync: Sync): Wait | null {
  const preview = markerLine(sync, 'preview-unready')?.fact.detail;
  const short = sync.available.find(({ fact }) => fact.awaited !== null)?.fact;
  const text = short
    ? `ReplicaSet ${short.hash}, which has ${short.pods} of ${plural(short.awaited ?? 0, 'pod')} available`
    : preview && `the pods of the new ReplicaSet ${preview}`;
  return text ? { kind: 'pods', key: 'pods', text } : null;
}

/** `kept` is the standing whose wait goes on, if this sync says nothing new of it. */
function waitAfter(state: Standing['state'], view: SyncState, kept: Standing | null): Wait | null {
  if (state === 'paused') return kept ? kept.wait : pauseIn(view);
  const awaited = state === 'aborted' || state === 'deleted' ? null : podsAwaitedIn(view.sync);
  return awaited ?? kept?.wait ?? null;
}

/** The reason for an abort is given within this many syncs of the first word of it, if at all. */
const LOOK_AHEAD = 50;

function messageAt(state: Standing['state'], views: readonly SyncState[], index: number): string | null {
  const { sync, template } = views[index] as SyncState;
  if (state === 'invalid') return sync.error?.fact.text ?? null;
  if (state !== 'aborted') return null;
  const ahead = views.slice(index, index + LOOK_AHEAD).filter((view) => view.template === template);
  return ahead.map((view) => abortMessageIn(view.sync)).find(Boolean) ?? null;
}

export interface StandingState {
  standing: Standing | undefined;
  /** The update began before the log does, so the folded status lacks whatever has not changed since. */
  inherited: boolean;
}

export const initStanding = (inherited: boolean): StandingState => ({
  standing: inherited ? UNSEEN : undefined,
  inherited,
});

/** How the sync at `index` leaves it. Undefined if its status tells. */
export function trackStanding(state: StandingState, views: readonly SyncState[], index: number): Standing | undefined {
  const view = views[index] as SyncState;
  const { sync, template, read, status, remade } = view;
  const begins = remade || template !== (index ? views[index - 1]?.template : (read.currentPodHash ?? null));
  if (begins) Object.assign(state, { inherited: false, standing: { ...UNSEEN, state: 'moving' } });

  const showsStatus = !hidesStatus(sync) && (sync.end !== null || sync.patches.length > 0);
  const isDeleted = says(sync, 'deleted') || (state.standing?.state === 'deleted' && !sync.patches.length);
  if (!state.inherited && showsStatus && !isDeleted) {
    state.standing = undefined;
    return undefined;
  }

  const last = state.standing;
  const isAborted = status.abort && !isFullyPromoted(status);
  const said = (isDeleted && 'deleted') || (isAborted && 'aborted') || stateIn(view);
  // A sync that the log cuts off adds to the status before it only what it says of a change.
  if (!last && (said === null || said === 'unknown' || said === 'moving')) return undefined;
  const was = last ?? UNSEEN;
  const now = said === null || holds(was.state, said, sync) ? was.state : said;
  const isSilent = now === was.state && (now === 'paused' ? said !== now || !sync.onStep : !sync.end);
  const wait = waitAfter(now, view, isSilent ? was : null);
  const message =
    now === was.state && (was.message ?? !abortMessageIn(sync)) ? was.message : messageAt(now, views, index);
  if (now !== was.state || wait !== was.wait || message !== was.message) state.standing = { state: now, message, wait };
  return state.standing;
}
