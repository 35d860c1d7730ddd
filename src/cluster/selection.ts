// Chooses what a recording keeps: the selected workloads, what hangs on them, and the Events that may explain them.
import { mask } from '../../parsers/input/mask.js';
import { decodeEvent, isEvent } from '../../parsers/kubernetes/event.js';
import { readObject } from '../../parsers/kubernetes/object.js';
import { subjectOf } from '../core/observation.js';
import type { RecordedEvent } from '../core/recording.js';
import { namesWorkload } from '../engine/subjects.js';

export interface Selection {
  /** The workloads that have been kept. */
  workloads: ReadonlySet<string>;
  /** What to write now, masked. */
  admit: (event: RecordedEvent) => RecordedEvent[];
  /** Before a new listing. */
  forgetHeld: () => void;
}

/** An Event may come a moment before its object. This many wait for theirs. */
const MOST_EARLY_EVENTS = 200;

export function createSelection(): Selection {
  const workloads = new Set<string>();
  /** The objects that have been kept, and still exist. */
  const kept = new Set<string>();
  /** The latest of each object whose workload has not been seen: it is not selected, or its watch is behind. */
  const held = new Map<string, Map<string, RecordedEvent>>();
  let early: { about: string; event: RecordedEvent }[] = [];

  function keep(own: string, event: RecordedEvent): RecordedEvent[] {
    if (event.type === 'DELETED') kept.delete(own);
    else kept.add(own);
    const explaining = early.filter(({ about }) => about === own);
    if (explaining.length) early = early.filter(({ about }) => about !== own);
    return [event, ...explaining.map((each) => each.event)];
  }

  function admitEvent(event: RecordedEvent): RecordedEvent[] {
    const decoded = decodeEvent(event.object, {
      source: 0,
      line: 0,
      record: 0,
      content: event.object,
      time: null,
      origin: null,
    });
    const [said] = Array.isArray(decoded) ? decoded : [];
    // What was said of a workload before the recording is about its earlier updates.
    if (!said || (event.listed && namesWorkload(said.subject))) return [];
    if (kept.has(said.subject)) return [event];
    early = [...early.slice(1 - MOST_EARLY_EVENTS), { about: said.subject, event }];
    return [];
  }

  function admit(event: RecordedEvent): RecordedEvent[] {
    mask(event.object);
    if (isEvent(event.object)) return admitEvent(event);
    const reading = readObject(event.object);
    if (reading === 'unrelated') return [];
    // `check` will say what is wrong with it.
    if ('skipped' in reading) return [event];
    const { subjects, object } = reading;
    const own = subjectOf(object.kind, object.namespace, object.name);
    if (namesWorkload(own)) {
      const waiting = [...(held.get(own) ?? [])];
      workloads.add(own);
      held.delete(own);
      return [...keep(own, event), ...waiting.flatMap(([subject, each]) => keep(subject, each))];
    }
    if (subjects.some((subject) => workloads.has(subject) || !namesWorkload(subject))) return keep(own, event);
    for (const subject of subjects) {
      const waiting = held.get(subject) ?? new Map<string, RecordedEvent>();
      if (event.type === 'DELETED') waiting.delete(own);
      else waiting.set(own, event);
      if (waiting.size) held.set(subject, waiting);
      else held.delete(subject);
    }
    return [];
  }

  return { workloads, admit, forgetHeld: () => held.clear() };
}
