// Whole syncs can be lost without a trace of their own. A later line gives the hole away, by starting from a state that
// the log never reached.
import type { Damage } from '../../../core/damage.js';
import type { CheckedDecision } from '../../../core/frame.js';
import { refOf } from '../../../core/record.js';
import { secondsBetween } from '../../../core/time.js';
import type { RolloutStatus } from '../rollout.js';
import { FETCH_WHOLE_LOG } from './flaws.js';
import type { SyncStatus } from './statuses.js';
import type { Sync, SyncLine } from './syncs.js';

/** The last that the log has stated of something, and in which of this window's syncs: -1 for an earlier window. */
interface Statement {
  value: number | string;
  index: number;
}

/** By subject: `template`, `revision`, `step`, `active`, a field of the status, `size HASH` or `deadline HASH`. */
export type Statements = Map<string, Statement>;

/** A line that contradicts the last statement about a subject. */
interface Contradiction {
  subject: string;
  text: string;
  /** A stale cache cannot explain it, so it counts even if the log shows no place for a hole. */
  certain: boolean;
}

/** Only the controller writes these, so they change only by its patches. */
const OWN_FIELDS = ['availableReplicas', 'updatedReplicas', 'controllerPause'] as const;

type ValueOf = (subject: string) => Statement['value'] | undefined;

const likely = (subject: string, text: string): Contradiction => ({ subject, text, certain: false });

/** A patch holds only what differs from the status that the sync read. */
function inPatch(patch: RolloutStatus, valueOf: ValueOf): Contradiction | null {
  const same = OWN_FIELDS.find((name) => patch[name] !== undefined && Number(patch[name]) === valueOf(name));
  if (same) return likely(same, `a patch changes ${same} to what it was already`);
  const size = `size ${patch.currentPodHash ?? valueOf('template')}`;
  const most = Math.max(Number(valueOf(size) ?? Infinity), Number(valueOf('updatedReplicas') ?? Infinity));
  return (patch.updatedReplicas ?? 0) > most
    ? likely(size, 'the new ReplicaSet has more pods than any line gave it')
    : null;
}

function contradictionIn({ fact }: SyncLine, valueOf: ValueOf): Contradiction | null {
  const isOther = (subject: string, value: Statement['value'] | null): boolean =>
    value !== null && (valueOf(subject) ?? value) !== value;
  const next = (subject: string): number => Number(valueOf(subject) ?? Infinity) + 1;
  const skipped = (): Contradiction => ({
    subject: 'revision',
    text: `no line begins revision ${next('revision')}`,
    certain: true,
  });
  switch (fact.type) {
    case 'patch':
      return fact.conditionsOnly ? null : inPatch(fact.status, valueOf);
    case 'revision':
      return fact.revision > next('revision') ? skipped() : null;
    case 'resized': {
      if ((fact.revision ?? 0) >= next('revision')) return skipped();
      const subject = `size ${fact.hash}`;
      const text = `no line takes ReplicaSet ${fact.hash} from ${valueOf(subject)} to ${fact.from}`;
      return isOther(subject, fact.from) ? { subject, text, certain: true } : null;
    }
    case 'resizing':
    case 'promoted':
      return isOther('template', fact.hash) ? likely('template', `no line changes the template to ${fact.hash}`) : null;
    case 'active':
      return isOther('active', fact.hash) ? likely('active', `no line promotes ${fact.hash}`) : null;
    case 'on-step':
    case 'step-done': {
      // A person can skip one step without a line.
      const index = fact.index - Number(fact.type === 'step-done');
      return index > next('step') ? likely('step', `no line ends step ${next('step')}`) : null;
    }
    case 'deadline': {
      const isDue = fact.change === 'pending' || fact.change === 'reached';
      const subject = `deadline ${fact.hash}`;
      return isDue && isOther(subject, 'set')
        ? likely(subject, `no line sets the scale-down deadline of ${fact.hash}`)
        : null;
    }
    default:
      return null;
  }
}

function note({ fact }: SyncLine, stated: Statements, index: number): void {
  const state = (subject: string, value: Statement['value']): void => void stated.set(subject, { value, index });
  // Revision 1 begins a new Rollout, even if the log lacks the deletion of the one that had its name.
  if (fact.type === 'revision' && fact.revision === 1) stated.clear();
  if (fact.type === 'template' || fact.type === 'revision') state('template', fact.hash);
  if (fact.type === 'revision') {
    state('revision', fact.revision);
    if (fact.revision === 1) state('controllerPause', 0);
  } else if (fact.type === 'resized') state(`size ${fact.hash}`, fact.to);
  else if (fact.type === 'created') {
    stated.delete(`size ${fact.hash}`);
    state(`deadline ${fact.hash}`, 'removed');
  } else if (fact.type === 'deadline') state(`deadline ${fact.hash}`, fact.change === 'removed' ? 'removed' : 'set');
  else if (fact.type === 'on-step' || fact.type === 'step-done') state('step', fact.index);
  else if (fact.type === 'active') state('active', fact.hash);
  else if (fact.type === 'selector' || fact.type === 'promoted') stated.delete('active');
  else if (fact.type === 'marker' && fact.marker === 'deleted') stated.clear();
  else if (fact.type === 'patch') {
    const { currentPodHash, currentStepIndex } = fact.status;
    if (fact.status.stableRS ?? fact.status.blueGreen?.activeSelector) stated.delete('active');
    if (currentPodHash) state('template', currentPodHash);
    if (currentStepIndex !== undefined) state('step', currentStepIndex ?? 0);
    for (const name of OWN_FIELDS) if (fact.status[name] !== undefined) state(name, Number(fact.status[name]));
  }
}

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

/** A sync that lacks its status and one of its ends, with a silence on that side, is the edge of a hole. */
function markHoleBeside(syncs: readonly Sync[], index: number): void {
  const { flaw, start, end } = syncs[index] as Sync;
  if (flaw?.kind !== 'status' || (start && end)) return;
  const after = start ? index + 1 : index;
  const [place] = after < syncs.length ? silencesIn(syncs, after - 1, after) : [];
  if (place)
    place.flaw = {
      kind: 'hole',
      damage: { ...flaw.damage, text: 'a sync is cut off by a silence', touches: EVERYTHING },
    };
}

/** Sets the `flaw` of the syncs that follow a hole, and leaves in `stated` what the next window needs. */
export function markHoles(syncs: readonly Sync[], stated: Statements): void {
  const valueOf: ValueOf = (subject) => stated.get(subject)?.value;
  for (const [index, sync] of syncs.entries()) {
    if (sync.flaw?.kind === 'order') continue;
    markHoleBeside(syncs, index);
    if (sync.flaw?.kind === 'hole') stated.clear();
    else if (sync.flaw) for (const name of [...OWN_FIELDS, 'step', 'active']) stated.delete(name);
    for (const line of sync.lines) {
      const found = contradictionIn(line, valueOf);
      const since = (found && stated.get(found.subject)?.index) ?? -1;
      const silences = found ? silencesIn(syncs, since, index) : [];
      // 1.7 patches over a conflict, and so may write from a size that is a sync old.
      if (found && (silences.length || (found.certain && since < index - 1))) {
        const places = silences.length ? silences : [sync];
        const { text } = found;
        const damage: Damage = {
          text,
          ref: refOf(line),
          at: sync.at,
          touches: EVERYTHING,
          advice: FETCH_WHOLE_LOG,
        };
        for (const place of places) place.flaw = { kind: 'hole', damage };
        stated.clear();
      }
      note(line, stated, index);
    }
  }
  for (const [subject, statement] of stated) {
    statement.index = -1;
    if (!subject.startsWith('size ') || statement.value !== 0) continue;
    // A long history has many empty ReplicaSets.
    stated.delete(subject);
    stated.delete(subject.replace('size', 'deadline'));
  }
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
  Boolean(sync.start?.fact.resourceVersion) &&
  !sync.types.includes('template') &&
  !sync.types.includes('revision') &&
  !sync.markers.includes('scaling-event');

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
