// Sums up the frames of a window as a segment, and a workload's segments as its part of the report.
import { compareText, uniqueBy } from '../core/collections.js';
import { damageTo } from '../core/damage.js';
import { DECISION_KINDS } from '../core/decisions.js';
import { type ListedEvent, describeController, isEventful, listEvents } from '../core/describe.js';
import type { SourceNote } from '../core/events.js';
import type { Frame } from '../core/frame.js';
import type { Workload } from '../core/report.js';
import type { Segment } from '../core/segment.js';
import { compareTimes, later, parseTime, timeOrNull } from '../core/time.js';
import { verdictOf } from '../core/verdict.js';
import { evidenceOf } from './findings.js';
import { UNKNOWN_HEALTH } from './health.js';

/** How many of the last things that happened a report tells. */
const LATEST = 8;

function noDecisions(): Workload['replay'] {
  const replay = {} as Workload['replay'];
  for (const kind of DECISION_KINDS) replay[kind] = { reproduced: 0, diverged: 0, undetermined: 0 };
  return replay;
}

/** The last few in order of time, and of those that say the same only the last. */
export const lastFew = (notes: readonly SourceNote[]): SourceNote[] =>
  uniqueBy(notes.toSorted((a, b) => (a.at && b.at ? compareTimes(a.at, b.at) : 0)).reverse(), ({ text }) => text)
    .slice(0, LATEST)
    .reverse();

function latestIn(frames: readonly Frame[]): SourceNote[] {
  const latest: SourceNote[] = [];
  for (let i = frames.length - 1; i >= 0 && latest.length < 8 * LATEST; i--) {
    const frame = frames[i] as Frame;
    if (!frame.remarks.length && !isEventful(frame)) continue;
    // A note is no later than its frame, so this one can displace none of these.
    const ahead = latest.filter(({ at }) => at !== null && frame.at !== null && at >= frame.at);
    if (ahead.length >= LATEST && uniqueBy(ahead, ({ text }) => text).length >= LATEST) break;
    const listed = listEvents(frame);
    const isNews = ({ type, ref }: ListedEvent): boolean =>
      type !== 'loss' &&
      type !== 'violation' &&
      !frame.remarks.some((remark) => remark.ref.source === ref.source && remark.ref.record === ref.record);
    latest.unshift(...frame.remarks, ...listed.filter(isNews));
  }
  return lastFew(latest);
}

/** It has no updates, findings or frames yet. */
export function summarize(frames: readonly Frame[], pathOf: (source: number) => string): Segment {
  const last = frames.at(-1);
  const segment: Segment = {
    from: null,
    to: null,
    updates: [],
    findings: [],
    replay: noDecisions(),
    latest: latestIn(frames).map((note) => evidenceOf(note, pathOf)),
    judged: false,
    health: null,
    controller: last ? describeController(last.controller) : null,
    availabilityFrom: null,
    labels: null,
    frames: [],
    checkpoint: null,
  };
  for (const { at, decisions, checked, capacity, labels } of frames) {
    for (const { seen, result } of decisions) {
      segment.replay[seen.kind][result]++;
      segment.judged ||= result !== 'undetermined';
    }
    segment.judged ||= checked || (capacity.available !== null && (capacity.floor?.min ?? 0) > 0);
    if (capacity.available !== null) segment.availabilityFrom = capacity.from;
    segment.labels = labels ?? segment.labels;
    segment.from ??= at;
    segment.to = later(segment.to, at);
  }
  // A record that is damaged more often than not supports no verdict.
  if (2 * frames.filter(({ damage }) => damageTo(damage, ['pods'])).length > frames.length) segment.judged = false;
  return segment;
}

export function joinSegments(id: string, cluster: string | null, segments: readonly Segment[]): Workload {
  const findings = segments.flatMap((segment) => segment.findings);
  // A finding belongs to the segment in which it closed.
  if (segments.length > 1)
    findings.sort((a, b) => compareTimes(parseTime(a.from), parseTime(b.from)) || compareText(a.rule, b.rule));
  const replay = noDecisions();
  for (const segment of segments) {
    for (const kind of DECISION_KINDS) {
      for (const result of ['reproduced', 'diverged', 'undetermined'] as const)
        replay[kind][result] += segment.replay[kind][result];
    }
  }
  const judged = segments.some((segment) => segment.judged);
  const { parts } = segments.at(-1) ?? {};
  return {
    id,
    cluster,
    verdict: verdictOf(findings, judged),
    health: segments.findLast(({ health }) => health)?.health ?? UNKNOWN_HEALTH,
    controller: segments.findLast(({ controller }) => controller)?.controller ?? {
      name: 'unknown',
      minVersion: null,
      maxVersion: null,
    },
    availabilityFrom: segments.findLast(({ availabilityFrom }) => availabilityFrom)?.availabilityFrom ?? null,
    from: timeOrNull(segments.find(({ from }) => from)?.from ?? null),
    to: timeOrNull(segments.findLast(({ to }) => to)?.to ?? null),
    updates: segments.flatMap(({ updates }) => updates.map(({ update }) => update)),
    replay,
    latest: segments.flatMap(({ latest }) => latest).slice(-LATEST),
    findings,
    ...(parts && { parts }),
  };
}
