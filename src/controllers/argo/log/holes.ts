// Whole syncs can be lost without a trace of their own. A later line gives the hole away, by starting from a state that
// the log never reached.
import type { Damage } from '../../../core/damage.js';
import { refOf } from '../../../core/record.js';
import { secondsBetween } from '../../../core/time.js';
import { FETCH_WHOLE_LOG } from './flaws.js';
import type { Sync, SyncLine } from './syncs.js';

/** The last that the log has stated of something, and in which of this window's syncs: -1 for an earlier window. */
interface Statement {
  value: number | string;
  index: number;
}

/** By subject: `template`, `revision`, a counter, or `size HASH`. */
export type Statements = Map<string, Statement>;

/** A line that contradicts the last statement about a subject. */
interface Contradiction {
  subject: string;
  text: string;
  /** A stale cache cannot explain it, so it counts even if the log shows no place for a hole. */
  certain: boolean;
}

const COUNTERS = ['availableReplicas', 'updatedReplicas'] as const;

function contradictionIn({ fact }: SyncLine, stated: Statements, index: number): Contradiction | null {
  const valueOf = (subject: string): Statement['value'] | undefined => stated.get(subject)?.value;
  const isOther = (subject: string, value: Statement['value'] | null): boolean =>
    value !== null && (valueOf(subject) ?? value) !== value;

  if (fact.type === 'resized' && isOther(`size ${fact.hash}`, fact.from)) {
    const subject = `size ${fact.hash}`;
    const text = `ReplicaSet ${fact.hash} went from ${valueOf(subject)} to ${fact.from} with no line to say so`;
    // 1.7 patches over a conflict, and so may write from a size that is a sync old.
    return { subject, text, certain: (stated.get(subject)?.index ?? -1) < index - 1 || index === 0 };
  }
  const revision = 'revision' in fact ? (fact.revision ?? 0) : 0;
  const last = Number(valueOf('revision') ?? Infinity);
  if (revision > last + Number(fact.type === 'revision'))
    return { subject: 'revision', text: `revision ${last + 1} begins with no line to say so`, certain: true };
  const template = fact.type === 'resizing' || fact.type === 'promoted' ? fact.hash : null;
  if (isOther('template', template))
    return { subject: 'template', text: `the template became ${template} with no line to say so`, certain: false };
  if (fact.type !== 'patch' || fact.conditionsOnly) return null;

  // A patch holds only what differs from the status that the sync read.
  const same = COUNTERS.find((name) => fact.status[name] !== undefined && (fact.status[name] ?? 0) === valueOf(name));
  if (same) return { subject: same, text: `${same} changes to what it was already`, certain: false };
  const size = `size ${fact.status.currentPodHash ?? valueOf('template')}`;
  const updated = fact.status.updatedReplicas ?? 0;
  if (updated > Math.max(Number(valueOf(size) ?? Infinity), Number(valueOf('updatedReplicas') ?? Infinity)))
    return { subject: size, text: 'the new ReplicaSet has more pods than any line gave it', certain: false };
  return null;
}

function note({ fact }: SyncLine, stated: Statements, index: number): void {
  const state = (subject: string, value: Statement['value']): void => void stated.set(subject, { value, index });
  if (fact.type === 'template' || fact.type === 'revision') state('template', fact.hash);
  if (fact.type === 'revision') state('revision', fact.revision);
  else if (fact.type === 'resized') state(`size ${fact.hash}`, fact.to);
  else if (fact.type === 'created') stated.delete(`size ${fact.hash}`);
  else if (fact.type === 'marker' && fact.marker === 'deleted') stated.clear();
  else if (fact.type === 'patch') {
    if (fact.status.currentPodHash) state('template', fact.status.currentPodHash);
    for (const name of COUNTERS) if (fact.status[name] !== undefined) state(name, fact.status[name] ?? 0);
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

/** Sets the `flaw` of the syncs that follow a hole, and leaves in `stated` what the next window needs. */
export function markHoles(syncs: readonly Sync[], stated: Statements): void {
  for (const [index, sync] of syncs.entries()) {
    if (sync.flaw?.kind === 'order') continue;
    if (sync.flaw) for (const name of COUNTERS) stated.delete(name);
    for (const line of sync.lines) {
      const found = contradictionIn(line, stated, index);
      const silences = found ? silencesIn(syncs, stated.get(found.subject)?.index ?? -1, index) : [];
      if (found && (found.certain || silences.length)) {
        const places = silences.length ? silences : [sync];
        const { text } = found;
        const damage: Damage = {
          text,
          ref: refOf(line),
          at: sync.at,
          touches: ['pods', 'sizes', 'status'],
          advice: FETCH_WHOLE_LOG,
        };
        for (const place of places) place.flaw = { kind: 'hole', damage };
        stated.clear();
      }
      note(line, stated, index);
    }
  }
  for (const [subject, statement] of stated) {
    if (statement.value === 0 && subject.startsWith('size ')) stated.delete(subject);
    else statement.index = -1;
  }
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
