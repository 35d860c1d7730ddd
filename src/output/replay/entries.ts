// A workload's frames as the entries that `replay` prints. They are plain data, and also its JSON.
import { blockerAt } from '../../core/blockers.js';
import { isEventful, listEvents } from '../../core/describe.js';
import type { CheckedDecision, Decision, Frame, Group } from '../../core/frame.js';
import type { Range } from '../../core/range.js';
import type { SourceRef } from '../../core/record.js';
import type { Health, Outcome, Time, Update } from '../../core/report.js';
import { timeOrNull } from '../../core/time.js';
import type { Citation, Place } from '../citations.js';

export type CitedPlace = Place & { findings: Citation[] };
export type Cite = (ref: SourceRef) => CitedPlace;
export type GroupCounts = Pick<Group, 'id' | 'role' | 'size' | 'available'>;

export interface Bounds {
  min: number;
  max: number | null;
}

export interface DecisionEntry extends CitedPlace {
  observed: Decision;
  expected: readonly Decision[];
  result: CheckedDecision['result'];
  stale: boolean;
  why: string | null;
}

/** A sync in a log, or a write in the API's records. */
export interface FrameEntry extends CitedPlace {
  type: 'sync' | 'write';
  time: Time | null;
  revision: string | null;
  /** Set where the update begins, or its outcome changes. */
  outcome: Outcome | null;
  beganAs: Update['beganAs'];
  /** Set where the status or the blocker changes. */
  health: Health | null;
  read: { groups: GroupCounts[]; step: NonNullable<Frame['progress']>['step'] | null };
  events: (CitedPlace & { text: string })[];
  decisions: DecisionEntry[];
  /** As the turn leaves them. */
  available: number | null;
  floor: Bounds | null;
}

/** A run of turns that decided nothing and changed no count. */
export interface Idle {
  type: 'idle';
  count: number;
  of: FrameEntry['type'];
  time: Time | null;
  until: Time | null;
}

export type ReplayEntry = FrameEntry | Idle;

export const boundsOf = (range: Range | null): Bounds | null =>
  range && { min: range.min, max: range.max < Infinity ? range.max : null };

/** A frame holds what its sync left. This takes back the sync's own resizes, and the pods that they removed. */
function groupsRead({ capacity, decisions, losses }: Frame, previous: Frame | undefined): GroupCounts[] {
  return capacity.groups.map(({ id, role, size, available }) => {
    const resize = decisions.find(({ seen }) => seen.kind === 'resize' && seen.target === id);
    if (!resize) return { id, role, size, available };
    const { seen, ref } = resize;
    const before = previous?.capacity.groups.find((group) => group.id === id);
    const from = seen.from === null ? (before?.size ?? null) : Number(seen.from);
    if (available === null || from === null || from <= Number(seen.to) || available < Number(seen.to))
      return { id, role, size: from, available };
    const cut = losses.find((loss) => loss.ref.source === ref.source && loss.ref.record === ref.record)?.pods ?? 0;
    return { id, role, size: from, available: Math.min(from, Math.max(available + cut, before?.available ?? 0)) };
  });
}

export function healthOf(frame: Frame): Health {
  const { available, desired } = frame.capacity;
  return { status: frame.health, available, desired, blocker: blockerAt(frame, frame.at)?.blocker ?? null };
}

function healthKeyOf(frame: Frame): string {
  const { status, blocker } = healthOf(frame);
  return blocker ? `${status} ${blocker.reason} ${blocker.revision}` : status;
}

export function frameEntryOf(frame: Frame, previous: Frame | undefined, cite: Cite): FrameEntry {
  const { at, ref, progress, capacity, decisions, sync } = frame;
  const before = previous?.progress;
  const stepped = decisions.some(({ seen }) => seen.kind === 'step');
  return {
    type: sync ? 'sync' : 'write',
    time: timeOrNull(at),
    ...cite(ref),
    revision: progress?.revision ?? null,
    outcome:
      progress && (progress.key !== before?.key || progress.outcome !== before.outcome) ? progress.outcome : null,
    beganAs: progress?.beganAs ?? null,
    health: healthKeyOf(frame) === (previous ? healthKeyOf(previous) : 'unknown') ? null : healthOf(frame),
    read: { groups: groupsRead(frame, previous), step: (stepped ? before : progress)?.step ?? null },
    events: listEvents(frame)
      .filter(({ type }) => type !== 'decision')
      .map((event) => ({ text: event.text, ...cite(event.ref) })),
    decisions: decisions.map(({ seen, expected, result, stale = false, why, ref }) => ({
      observed: seen,
      expected,
      result,
      stale,
      why: why || null,
      ...cite(ref),
    })),
    available: capacity.available,
    floor: boundsOf(capacity.floor),
  };
}

const countsOf = ({ capacity: { available, groups } }: Frame): string =>
  JSON.stringify([available, groups.map(({ id, size, available }) => [id, size, available])]);

/** The entries for the frames that `shown` chooses. The others still tell what came before. */
export function entriesOf(frames: readonly Frame[], shown: (frame: Frame) => boolean, cite: Cite): ReplayEntry[] {
  const entries: ReplayEntry[] = [];
  for (const [index, frame] of frames.entries()) {
    if (!shown(frame)) continue;
    const previous = frames[index - 1];
    const turn = frameEntryOf(frame, previous, cite);
    const last = entries.at(-1);
    const told = isEventful(frame) || turn.findings.length || turn.outcome || turn.health;
    if (told || !last || !previous || countsOf(previous) !== countsOf(frame)) entries.push(turn);
    else if (last.type !== 'idle')
      entries.push({ type: 'idle', count: 1, of: turn.type, time: turn.time, until: turn.time });
    else
      Object.assign(last, { count: last.count + 1, until: turn.time, of: last.of === turn.type ? last.of : 'write' });
  }
  return entries;
}
