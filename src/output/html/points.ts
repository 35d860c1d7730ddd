// Frames as the page shows them.
import { type ListedEvent, describeDecision, describeWait, isEventful, listEvents } from '../../core/describe.js';
import type { FrameEvent } from '../../core/events.js';
import type { Frame } from '../../core/frame.js';
import type { SourceRef } from '../../core/record.js';
import { type Instant, SECOND, secondsBetween, timeOrNull } from '../../core/time.js';
import type { Place, Point } from './data.js';

/** Where a time lies on the chart. */
export const offsetFrom = (origin: number, at: Instant): number => secondsBetween(BigInt(origin) * SECOND, at);

function levelsOf({
  capacity: { available, floor, likelyFloor, ceiling },
  routes,
  progress,
}: Frame): Pick<Point, 'available' | 'floor' | 'ceiling' | 'weight' | 'step'> {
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
    (frame, i) => isEventful(frame) || isCited(frame.ref) || states[i] !== states[i - 1] || i === frames.length - 1,
  );
}

const isBad = (event: FrameEvent): boolean =>
  event.type === 'analysis'
    ? ['Failed', 'Error', 'Inconclusive'].includes(event.phase)
    : event.type === 'action' && event.action === 'abort';

function pointEvent(listed: ListedEvent, place: Place): Point['events'][number] {
  if (listed.type === 'event') {
    const { event } = listed;
    const isAction = event.type === 'action';
    return {
      lane: isAction ? 'action' : 'analysis',
      text: event.text,
      bad: isBad(event),
      changes: (isAction && event.changes) || [],
      place,
    };
  }
  const text = (listed.type === 'violation' && listed.violation.shows) || listed.text;
  return { lane: 'trouble', text, bad: listed.type !== 'error' || listed.kind !== 'conflict', changes: [], place };
}

/** Of a workload's notable frames, those that are kept. */
export function pointsOf(
  frames: readonly Frame[],
  kept: ReadonlySet<Frame>,
  origin: number | null,
  placeOf: (ref: SourceRef) => Place,
): Point[] {
  const revisions = new Map<string, string>();
  let t = 0;
  return frames.flatMap((frame, i): Point[] => {
    const { at, ref, capacity, progress, decisions, wait } = frame;
    const newest = capacity.groups.find(({ role }) => role === 'new');
    if (newest && progress?.revision) revisions.set(newest.id, progress.revision);
    // The clocks of two sources can disagree, and a chart cannot go back in time.
    if (origin === null) t = i;
    else if (at !== null) t = Math.max(t, offsetFrom(origin, at));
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
          why: why ?? null,
          place: placeOf(written),
        })),
        events: listEvents(frame)
          .filter(({ type }) => type !== 'decision')
          .map((each) => pointEvent(each, placeOf(each.ref))),
      },
    ];
  });
}
