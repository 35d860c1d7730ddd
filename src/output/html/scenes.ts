// Frames as the page shows them.
import type { Frame } from '../../domain/frame.js';
import type { Happening } from '../../domain/happening.js';
import type { SourceRef } from '../../domain/record.js';
import { describeDecision, describeWait } from '../../domain/telling.js';
import { type Instant, SECOND, secondsBetween, timeOrNull } from '../../domain/time.js';
import type { Place, Scene } from './data.js';

/** Where a time lies on the chart. */
export const offsetFrom = (origin: number, at: Instant): number => secondsBetween(BigInt(origin) * SECOND, at);

function levelsOf({
  capacity: { available, floor, likelyFloor, ceiling },
  routes,
  progress,
}: Frame): Pick<Scene, 'available' | 'floor' | 'ceiling' | 'weight' | 'step'> {
  const step = progress?.step;
  return {
    available,
    floor: likelyFloor ?? floor?.min ?? null,
    ceiling: Number.isFinite(ceiling?.max) ? ceiling : null,
    weight: routes?.find(({ name }) => name === 'canary')?.share ?? step?.weight ?? null,
    step: step ? [step.index + 1, step.text ?? step.kind].filter(Boolean).join(': ') : null,
  };
}

/** The frames in which something happened or changed, or which are cited; and the last. */
export function notable(frames: readonly Frame[], isCited: (ref: SourceRef) => boolean): Frame[] {
  const states = frames.map((frame) =>
    JSON.stringify([levelsOf(frame), frame.capacity.groups.map(({ id, size, available }) => [id, size, available])]),
  );
  return frames.filter(
    ({ ref, decisions, happenings, losses, breaches, sync }, i) =>
      decisions.length + happenings.length + losses.length + breaches.length > 0 ||
      sync?.error ||
      isCited(ref) ||
      states[i] !== states[i - 1] ||
      i === frames.length - 1,
  );
}

const isBad = (happening: Happening): boolean =>
  happening.type === 'analysis'
    ? ['Failed', 'Error', 'Inconclusive'].includes(happening.phase)
    : happening.type === 'action' && happening.action === 'abort';

function eventsOf({ happenings, breaches, losses, sync }: Frame, placeOf: (ref: SourceRef) => Place): Scene['events'] {
  const trouble = (text: string, ref: SourceRef, bad = true): Scene['events'][number] => ({
    lane: 'trouble',
    text,
    bad,
    changes: [],
    place: placeOf(ref),
  });
  return [
    ...happenings.map((happening) => ({
      lane: happening.type === 'action' ? ('action' as const) : ('analysis' as const),
      text: happening.text,
      bad: isBad(happening),
      changes: happening.type === 'action' ? (happening.changes ?? []) : [],
      place: placeOf(happening.ref),
    })),
    ...losses.filter(({ how }) => how !== 'scaled-down').map(({ text, ref }) => trouble(text, ref)),
    ...breaches.map(({ shows, message, ref }) => trouble(shows ?? message, ref)),
    ...(sync?.error
      ? [trouble(`the sync fails: ${sync.error.text}`, sync.error.ref, sync.error.kind !== 'conflict')]
      : []),
  ];
}

/** Of a workload's notable frames, those that are kept. */
export function scenesOf(
  frames: readonly Frame[],
  kept: ReadonlySet<Frame>,
  origin: number | null,
  placeOf: (ref: SourceRef) => Place,
): Scene[] {
  const revisions = new Map<string, string>();
  let t = 0;
  return frames.flatMap((frame, i): Scene[] => {
    const { at, ref, capacity, progress, decisions, wait } = frame;
    const newest = capacity.groups.find(({ role }) => role === 'new');
    if (newest && progress?.revision) revisions.set(newest.id, progress.revision);
    // The clocks of two sources can disagree, and a chart cannot go back in time.
    t = origin === null ? i : at === null ? t : Math.max(t, offsetFrom(origin, at));
    if (!kept.has(frame)) return [];
    return [
      {
        t,
        time: timeOrNull(at),
        place: placeOf(ref),
        afterGap: !kept.has(frames[i - 1] ?? frame),
        ...levelsOf(frame),
        wait: wait ? describeWait(wait) : null,
        groups: capacity.groups.map(({ id, role, size, available }) => {
          return { id, role, size, available, revision: revisions.get(id) ?? null };
        }),
        decisions: decisions.map(({ seen, expected, result, why, ref: written }) => ({
          text: describeDecision(seen, capacity.groups),
          result,
          expected: expected.map((decision) => describeDecision(decision, capacity.groups)),
          why: why?.() ?? null,
          place: placeOf(written),
        })),
        events: eventsOf(frame, placeOf),
      },
    ];
  });
}
