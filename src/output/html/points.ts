// Frames as the page shows them.
import { type ListedEvent, describeWait, isEventful, listEvents } from '../../core/describe.js';
import type { FrameEvent } from '../../core/events.js';
import type { Frame } from '../../core/frame.js';
import { isServing, levelOf } from '../../core/route-level.js';
import type { SourceRef } from '../../core/record.js';
import { type Instant, SECOND, secondsBetween, timeOrNull } from '../../core/time.js';
import type { Place, Point } from './data.js';
import { labelOf, nameOfGroup } from './names.js';

/** Where a time lies on the chart. */
export const offsetFrom = (origin: number, at: Instant): number => secondsBetween(BigInt(origin) * SECOND, at);

function levelsOf(
  { capacity: { available, floor, likelyFloor, ceiling }, routes, progress }: Frame,
  served: boolean,
): Pick<Point, 'available' | 'floor' | 'ceiling' | 'weight' | 'step' | 'services'> {
  const step = progress?.step;
  return {
    available,
    floor: likelyFloor ?? floor?.min ?? null,
    ceiling: Number.isFinite(ceiling?.max) ? ceiling : null,
    weight: routes?.find(({ name }) => name === 'canary')?.share ?? step?.weight ?? null,
    step: step ? [step.index + 1, step.text ?? step.kind].filter(Boolean).join(': ') : null,
    services: routes
      .filter(({ byHeader }) => !byHeader)
      .map((route) => {
        const { name, share, needed } = route;
        return {
          name,
          share: Number(share.toFixed(1)),
          available: route.available,
          needed,
          short: served && levelOf(route) !== 'fine',
        };
      }),
  };
}

/** The frames in which something happened or changed, or which a finding is about; and the last. */
export function notable(frames: readonly Frame[], isCited: (frame: Frame) => boolean): Frame[] {
  const states = frames.map((frame) =>
    JSON.stringify([
      levelsOf(frame, true),
      frame.capacity.groups.map(({ id, size, available }) => [id, size, available]),
    ]),
  );
  return frames.filter(
    (frame, i) => isEventful(frame) || isCited(frame) || states[i] !== states[i - 1] || i === frames.length - 1,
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
      value: event.type === 'analysis' ? event.value : undefined,
      bad: isBad(event),
      actor: isAction ? event.actor : null,
      changes: (isAction && event.changes) || [],
      place,
    };
  }
  const text = (listed.type === 'violation' && listed.violation.shows) || listed.text;
  return {
    lane: 'trouble',
    text,
    bad: listed.type !== 'error' || listed.kind !== 'conflict',
    actor: null,
    changes: [],
    place,
  };
}

/** Of a workload's notable frames, those that are kept. */
export function pointsOf(
  frames: readonly Frame[],
  kept: ReadonlySet<Frame>,
  origin: number | null,
  placeOf: (ref: SourceRef) => Place,
  flapsIn: (frame: Frame) => Point['flaps'],
): Point[] {
  const revisions = new Map<string, string>();
  let t = 0;
  let served = false;
  return frames.flatMap((frame, i): Point[] => {
    const { at, ref, capacity, progress, decisions, wait } = frame;
    const newest = capacity.groups.find(({ role }) => role === 'new');
    if (newest && progress?.revision) revisions.set(newest.id, progress.revision);
    // The clocks of two sources can disagree, and a chart cannot go back in time.
    if (origin === null) t = i;
    else if (at !== null) t = Math.max(t, offsetFrom(origin, at));
    // Nothing is owed before a Service first has its pods.
    served ||= frame.routes.some((route) => isServing(route) && levelOf(route) === 'fine');
    if (!kept.has(frame)) return [];
    return [
      {
        t,
        time: timeOrNull(at),
        place: placeOf(ref),
        afterGap: !kept.has(frames[i - 1] ?? frame),
        ...levelsOf(frame, served),
        wait: wait ? describeWait(wait) : null,
        groups: capacity.groups.map((group) => {
          const { id, role, size, available } = group;
          return { id, role, size, available, name: nameOfGroup(group, frame), revision: revisions.get(id) ?? null };
        }),
        flaps: flapsIn(frame),
        decisions: decisions.map(({ seen, expected, result, why, ref: written }) => ({
          kind: seen.kind,
          text: labelOf(seen, frame),
          result,
          expected: expected.map((decision) => labelOf(decision, frame)),
          why: why ?? null,
          place: placeOf(written),
        })),
        events: listEvents(frame)
          // A violation that is reported late belongs to the moment of its own line.
          .filter((each) => each.type !== 'decision' && (each.type !== 'violation' || each.at === at))
          .map((each) => pointEvent(each, placeOf(each.ref))),
      },
    ];
  });
}
