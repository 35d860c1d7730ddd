// Replays workloads as their records arrive. Each look replays only those with new records, from their last checkpoints.
import { controllerOf } from '../../controllers/registry.js';
import { flatten } from '../../core/collections.js';
import type { FrameEvent } from '../../core/events.js';
import type { Frame } from '../../core/frame.js';
import type { LiveEvent } from '../../core/live-event.js';
import type { Observation } from '../../core/observation.js';
import type { Source } from '../../core/record.js';
import type { Workload } from '../../core/report.js';
import type { Checkpoint, Segment, TracedUpdate } from '../../core/segment.js';
import { type Instant, SECOND, compareTimes, later, parseTime } from '../../core/time.js';
import { type Engine, type EngineOptions, type Followed, createEngine } from '../engine.js';
import { joinSegments } from '../segments.js';
import { hasRecords, namesWorkload, partsIn, relatedTo } from '../subjects.js';
import { type Announced, announce, hasPending, nothingAnnounced } from './announcer.js';
import { type KeyedEvent, eventsInFrames } from './events.js';
import { RecentHistory, UNCLAIMED } from './recent.js';

export interface LiveOptions extends EngineOptions {
  /** Whether to follow a workload at all. */
  inScope?: (id: string) => boolean;
  /** Applies a policy to a workload's findings before they are told. */
  review?: (workload: Workload) => Workload;
}

export interface LiveWorkload {
  /** As of the last look, with what the clock has added since its last record. */
  workload: Workload;
  updates: TracedUpdate[];
  /** Those since its last checkpoint. */
  frames: readonly Frame[];
}

export interface LiveEngine {
  add(observation: Observation): void;
  /** Call it about twice a second. `now` is by the records' own clock. */
  look(now: Instant | null): LiveEvent[];
  workloads(): LiveWorkload[];
}

interface Tracked {
  checkpoint: Checkpoint | null;
  /** The other subjects that it reads. */
  related: Set<string>;
  /** The segments before the checkpoint, without their frames. */
  earlier: Segment[];
  last: Segment | undefined;
  openAt: Followed['openAt'];
  shown: KeyedEvent[];
  announced: Announced;
  workload: Workload;
}

/** How often, by the records' clock, what is no longer needed is dropped. */
const TRIM_EVERY = 60n * SECOND;

const deletes = (event: FrameEvent): boolean => event.type === 'action' && event.action === 'delete';

/** Time alone changes nothing about it. */
function isIdle({ last, announced, workload }: Tracked): boolean {
  const frame = last?.frames.at(-1);
  const hasTimer = frame?.capacity.groups.some(({ size, scaleDownAt }) => size && scaleDownAt);
  return (
    !frame?.wait &&
    !frame?.blocker &&
    !hasTimer &&
    !workload.findings.some(({ ongoing }) => ongoing) &&
    !hasPending(announced)
  );
}

/** `sources` may grow, and is read at each look. */
export function createLiveEngine(sources: readonly Source[], options: LiveOptions): LiveEngine {
  const { inScope = () => true, review = (workload) => workload, cluster = null } = options;
  const history = new RecentHistory();
  const tracked = new Map<string, Tracked>();
  /** By subject, the workloads that read it beside their own. */
  const readers = new Map<string, Set<string>>();
  /** The subjects that are objects of their own, such as Services, and not a pod's Events or a review's answer. */
  const standsAlone = new Set<string>();
  /** By part, the workload that it belongs to. */
  const owners = new Map<string, string>();
  const changed = new Set<string>();
  const busy = new Set<string>();
  let trimmedAt: Instant | null = null;

  function add(observation: Observation): void {
    const { subject } = observation;
    history.add(observation);
    // Whether it is in scope may go by its parts.
    if (namesWorkload(subject) && (inScope(subject) || controllerOf(subject)?.parts)) changed.add(subject);
    for (const reader of readers.get(subject) ?? []) changed.add(reader);
  }

  function relate(id: string, before: Tracked | undefined): Set<string> {
    const related = relatedTo(id, history, history.about(id));
    // The objects that its spec names are not named again in a window with no write to it.
    for (const subject of before?.related ?? []) {
      if (standsAlone.has(subject)) related.add(subject);
      else if (!related.has(subject) && readers.get(subject)?.delete(id) && !readers.get(subject)?.size)
        readers.delete(subject);
    }
    for (const subject of related) {
      readers.set(subject, (readers.get(subject) ?? new Set<string>()).add(id));
      if (history.typesAbout(subject).includes('object')) standsAlone.add(subject);
    }
    return related;
  }

  function replay(id: string, engine: Engine): void {
    const before = tracked.get(id);
    if (!before && !hasRecords(id, history)) return;
    const related = relate(id, before);
    const { segments, openAt } = engine.follow(id, before?.checkpoint ?? null, related);
    const closed = segments.slice(0, -1);
    const earlier = [
      ...(before?.earlier ?? []),
      ...closed.map((segment) => ({ ...segment, frames: [], checkpoint: null })),
    ];
    const untold =
      before?.shown.filter(({ key }) => closed.length > 0 && before.announced.events.get(key) === false) ?? [];
    tracked.set(id, {
      checkpoint: closed.at(-1)?.checkpoint ?? before?.checkpoint ?? null,
      related,
      earlier,
      last: segments.at(-1),
      openAt,
      shown: [...untold, ...eventsInFrames(id, flatten(segments.map(({ frames }) => frames)))],
      announced: before?.announced ?? nothingAnnounced(),
      workload: joinSegments(id, cluster, segments),
    });
    busy.add(id);
  }

  function atTime(id: string, { earlier, last, openAt }: Tracked, now: Instant | null): Workload {
    if (!last) return joinSegments(id, cluster, earlier);
    const open = openAt(later(now, last.to));
    const findings = [
      ...last.findings.filter((finding) => !open.findings.some((other) => other.id === finding.id)),
      ...open.findings,
    ];
    return joinSegments(id, cluster, [...earlier, { ...last, findings, health: open.health }]);
  }

  function neededFrom(subject: string): Instant | null | undefined {
    const ids = [...(tracked.has(subject) ? [subject] : []), ...(readers.get(subject) ?? [])];
    return ids.map((id) => tracked.get(id)?.checkpoint?.until ?? null).sort(compareTimes)[0];
  }

  function forgetDeleted(now: Instant): void {
    for (const [id, { last, related }] of tracked) {
      const isDeleted = last?.frames.some(({ events }) => events.some(deletes)) && last.health?.desired === null;
      if (!isDeleted || busy.has(id) || now - (last?.to ?? now) < UNCLAIMED) continue;
      tracked.delete(id);
      for (const part of last?.parts ?? []) owners.delete(part);
      for (const subject of related)
        if (readers.get(subject)?.delete(id) && !readers.get(subject)?.size) readers.delete(subject);
    }
  }

  function noteParts(id: string): void {
    for (const part of partsIn(id, history)) {
      owners.set(part, id);
      tracked.delete(part);
      busy.delete(part);
    }
  }

  function look(now: Instant | null): LiveEvent[] {
    const engine = createEngine(history, sources, { ...options, detailed: true });
    for (const id of changed) noteParts(id);
    for (const id of changed)
      if (!owners.has(id) && (inScope(id) || [...owners].some(([part, owner]) => owner === id && inScope(part))))
        replay(id, engine);
    changed.clear();

    const news = [...busy].flatMap((id) => {
      const each = tracked.get(id) as Tracked;
      each.workload = review(atTime(id, each, now));
      const events = announce(each.announced, each.workload, each.shown, now);
      if (isIdle(each)) busy.delete(id);
      return events;
    });

    if (now !== null && (trimmedAt === null || now - trimmedAt >= TRIM_EVERY)) {
      forgetDeleted(now);
      history.trim(neededFrom, now);
      trimmedAt = now;
    }
    return news.sort((a, b) => compareTimes(parseTime(a.time), parseTime(b.time)));
  }

  const workloads = (): LiveWorkload[] =>
    [...tracked.values()].map(({ workload, earlier, last }) => ({
      workload,
      updates: [...earlier, ...(last ? [last] : [])].flatMap(({ updates }) => updates),
      frames: last?.frames ?? [],
    }));

  return { add, look, workloads };
}
