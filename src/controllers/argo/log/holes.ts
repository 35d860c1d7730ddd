// Finds where whole syncs are lost. A hole shows in the syncs that it cuts off, or in a later line that starts from a
// state that the log never reached.
import type { Damage } from '../../../core/damage.js';
import type { CheckedDecision } from '../../../core/frame.js';
import { refOf } from '../../../core/record.js';
import { secondsBetween } from '../../../core/time.js';
import { FETCH_WHOLE_LOG, damageAt } from './flaws.js';
import {
  type Contradiction,
  type Statements,
  contradictionIn,
  endWindow,
  forgetAll,
  forgetStatus,
  note,
} from './statements.js';
import type { SyncStatus } from './statuses.js';
import { type Sync, type SyncLine, says } from './sync.js';

/** Lines that are lost together leave at least this long a silence. */
const SILENCE_SECONDS = 2;

/** The places that are tried for one hole. */
const MOST_PLACES = 8;

/** The syncs after `from`, up to `to`, that follow a silence in which the Rollout may have changed. */
function silencesIn(syncs: readonly Sync[], from: number, to: number): Sync[] {
  const found: Sync[] = [];
  for (let i = to; i > from && found.length < MOST_PLACES; i--) {
    const sync = syncs[i] as Sync;
    const before = syncs[i - 1];
    const version = sync.start?.fact.resourceVersion;
    const isUnchanged = version && version === before?.start?.fact.resourceVersion;
    if (!before || (secondsBetween(before.at, sync.at) >= SILENCE_SECONDS && !isUnchanged)) found.push(sync);
  }
  return found;
}

const EVERYTHING: Damage['touches'] = ['pods', 'sizes', 'status'];

const versionRead = ({ start, end }: Sync): string | null => (start ?? end)?.fact.resourceVersion ?? null;

/** The two ends of one sync name the same resourceVersion. Releases that name none still say how long it took. */
function isSpliced({ start, end }: Sync): boolean {
  if (!start || !end) return false;
  const { resourceVersion, ms } = end.fact;
  if (resourceVersion && start.fact.resourceVersion) return resourceVersion !== start.fact.resourceVersion;
  return ms > 0 && secondsBetween(start.at, end.at) > ms / 1000 + SILENCE_SECONDS;
}

/** Two of the lines that every sync has are missing where these meet, and the Rollout may have changed meanwhile. */
function isCutBetween(before: Sync, after: Sync): boolean {
  const lacksTwo = (!before.end && (before.statusLost || !after.start)) || (!after.start && after.statusLost);
  const from = versionRead(before);
  const to = versionRead(after);
  return lacksTwo && (from && to ? from !== to : secondsBetween(before.at, after.at) >= SILENCE_SECONDS);
}

/** Lines that are lost together rarely begin and end between two syncs. */
function markCutSyncs(syncs: readonly Sync[]): void {
  const own = syncs.filter(({ start, end, flaw }) => (start ?? end) && flaw?.kind !== 'order');
  // People filter out the lines that open or close a sync, and their absence then shows nothing.
  if (2 * own.filter(({ start, end }) => start && end).length < own.length) return;
  own.forEach((sync, i) => {
    const before = i ? own[i - 1] : undefined;
    // The lines of a spliced sync may be from either side of the hole, so it stands alone.
    if (!isSpliced(sync) && !(before && (isSpliced(before) || isCutBetween(before, sync)))) return;
    sync.flaw = { kind: 'hole', damage: damageAt(sync, 'a sync is cut off', FETCH_WHOLE_LOG, EVERYTHING) };
  });
}

/** Returns whether there is a place for the hole that a line of the sync at `index` gives away. */
function markHoleBefore(
  syncs: readonly Sync[],
  index: number,
  line: SyncLine,
  { text, since, certain }: Contradiction,
): boolean {
  const sync = syncs[index] as Sync;
  const silences = silencesIn(syncs, since, index);
  // 1.7 patches over a conflict, and so may write from a size that is a sync old.
  if (!silences.length && !(certain && since < index - 1)) return false;
  const damage = { text, ref: refOf(line), at: sync.at, touches: EVERYTHING, advice: FETCH_WHOLE_LOG };
  for (const place of silences.length ? silences : [sync]) place.flaw = { kind: 'hole', damage };
  return true;
}

/** Sets the `flaw` of the syncs that follow a hole, and leaves in `stated` what the next window needs. */
export function markHoles(syncs: readonly Sync[], stated: Statements): void {
  markCutSyncs(syncs);
  syncs.forEach((sync, index) => {
    if (sync.flaw?.kind === 'order') return;
    if (sync.flaw?.kind === 'hole') forgetAll(stated);
    else if (sync.flaw) forgetStatus(stated);
    for (const line of sync.lines) {
      if (line === sync.start || line === sync.end) continue;
      const found = contradictionIn(line.fact, stated);
      if (found && markHoleBefore(syncs, index, line, found)) forgetAll(stated);
      note(line.fact, stated, index);
    }
  });
  endWindow(stated);
}

/** A retry shows only in a patch, so what follows a patch that is lost in an abort starts anew. Returns whether any does. */
export function markUnseenRetries(views: readonly SyncStatus[]): boolean {
  const followers = views.flatMap(({ sync }, i) => {
    const before = views[i - 1];
    const flaw = before?.read.abort ? before.sync.flaw : null;
    return flaw?.kind === 'status' ? { sync, damage: { ...flaw.damage, touches: EVERYTHING } } : [];
  });
  for (const { sync, damage } of followers) sync.flaw = { kind: 'hole', damage };
  return followers.length > 0;
}

/** From 1.0 an Event is logged twice, and the echo of a whole pair has been dropped. */
const lacksLines = ({ flaw, start, end, lines }: Sync): boolean =>
  flaw !== null ||
  (start === null) !== (end === null) ||
  lines.some(({ fact }) => fact.type === 'resized' && fact.copy === 'echo' && fact.revision !== null);

/** The Rollout changed in a silence, and the next sync does not begin by taking up an edit. */
const followsUnseenWrite = (sync: Sync): boolean =>
  Boolean(sync.start?.fact.resourceVersion) && !sync.template && !sync.revision && !says(sync, 'scaling-event');

/**
 * A resize that the model does not give marks a hole if the log is known to lose lines, or if it is the first after a
 * write that the log does not show. Otherwise it is a divergence. Returns whether there is such a hole.
 */
export function markUnexplained(
  syncs: readonly Sync[],
  decisionsAt: (index: number) => readonly CheckedDecision[],
): boolean {
  if (syncs[0]?.flaw?.kind === 'order') return false;
  const losesLines = syncs.slice(1, -1).some(lacksLines);
  let explained = 0;
  let found = false;
  for (const [index, sync] of syncs.entries()) {
    const resize = decisionsAt(index).find(({ seen }) => seen.kind === 'resize');
    if (!resize) continue;
    const isScaleDown = Number(resize.seen.to) < Number(resize.seen.from);
    const isUnexplained = resize.result === 'diverged' || (resize.result === 'undetermined' && isScaleDown);
    const silences = isUnexplained && index > 0 ? silencesIn(syncs, explained, index) : null;
    const place = silences && (losesLines ? (silences[0] ?? sync) : silences.find(followsUnseenWrite));
    if (place) {
      const text = `no line accounts for the resize of ${resize.seen.target} to ${resize.seen.to}`;
      const damage = { text, ref: refOf(resize.ref), at: place.at, touches: EVERYTHING, advice: FETCH_WHOLE_LOG };
      place.flaw = { kind: 'hole', damage };
      found = true;
    }
    explained = index;
  }
  return found;
}

/** The runs of syncs between holes. Each is replayed as a log of its own. */
export function splitAtHoles(syncs: readonly Sync[]): Sync[][] {
  const runs: Sync[][] = [];
  for (const sync of syncs) {
    if (!runs.length || sync.flaw?.kind === 'hole') runs.push([]);
    runs.at(-1)?.push(sync);
  }
  return runs;
}
