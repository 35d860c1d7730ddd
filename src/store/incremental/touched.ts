// Which workloads new records touch, and how far back.
import { CONTROLLERS, controllerOf } from '../../controllers/registry.js';
import { compareText, flatten } from '../../core/collections.js';
import { END_OF_TIME, type Instant, SECOND } from '../../core/time.js';
import { hasRecords, manifestSubjects, namesWorkload, relatedTo } from '../../engine/subjects.js';
import type { Redo } from '../derived.js';
import type { Replayed } from '../segments.js';
import type { LoadIndex, PartialHistory } from './partial-history.js';

/** A record can change what came shortly before it: an Event replaces its earlier counts for as long as it lives. */
const MARGIN = 3600n * SECOND;

export interface Touched extends Redo {
  related: Set<string>;
}

type Times = Map<string, Instant>;

function lower(times: Times, subject: string, time: Instant): void {
  if (time < (times.get(subject) ?? END_OF_TIME + 1n)) times.set(subject, time);
}

/**
 * Leaves in the history all that their replays need. `prolonged` are the subjects of new files,
 * whose last segments now end later even if they have no new record.
 * `parts` were replayed by themselves, and have turned out to be part of another workload.
 */
export async function touchedBy(
  loadIndex: LoadIndex,
  prolonged: readonly string[],
  replays: ReadonlyMap<string, Replayed>,
  history: PartialHistory,
): Promise<{ touched: Touched[]; parts: string[] }> {
  const news: Times = new Map(prolonged.map((subject) => [subject, END_OF_TIME]));
  for (const { subject, since } of loadIndex.spans) lower(news, subject, since);
  // The earliest record of each subject that has been read back.
  const olds: Times = new Map();

  function isTouched(workload: string): boolean {
    const { related = [], to = null } = replays.get(workload) ?? {};
    const isRecent = (subject: string): boolean =>
      (news.get(subject) ?? END_OF_TIME * 2n) - MARGIN <= (to ?? END_OF_TIME);
    return subjectsOf(workload, related).some((subject) => news.has(subject)) || processOf(workload).some(isRecent);
  }

  function keptOf({ workload, related }: Touched): number {
    const before = replays.get(workload);
    // A subject that it newly refers to brings its whole past along.
    const unheard = [...related].filter((subject) => !before?.related.has(subject));
    const changes = [
      ...[...subjectsOf(workload, related), ...processOf(workload)].map((subject) => news.get(subject)),
      ...unheard.map((subject) => olds.get(subject)),
    ];
    const since = changes.reduce<Instant>((least, time = least) => (time < least ? time : least), END_OF_TIME);
    return before?.cuts.filter((cut) => cut <= since - MARGIN).length ?? 0;
  }

  const links = [...[...replays].map(([workload, { related }]) => [workload, related] as const), ...loadIndex.related];
  // The other workloads in such a one's history are its parts.
  const parts = new Set(
    links.flatMap(([workload, related]) => (controllerOf(workload)?.parts ? [...related].filter(namesWorkload) : [])),
  );
  const touched = [...new Set([...replays.keys(), ...[...news.keys()].filter(namesWorkload)])]
    .filter((workload) => !parts.has(workload) && isTouched(workload))
    .sort(compareText)
    .map((workload): Touched => {
      const related = [...(replays.get(workload)?.related ?? []), ...(loadIndex.related.get(workload) ?? [])];
      return { workload, kept: 0, related: new Set(related) };
    });

  // What is read back may name more subjects, which may reach further back.
  for (let more = true; more;) {
    const needs: Times = new Map(
      CONTROLLERS.flatMap(({ processSubject }) => (processSubject ? [[processSubject, 0n]] : [])),
    );
    for (const each of touched) {
      const { workload, related } = each;
      const before = replays.get(workload);
      const inHand = flatten([
        history.recalledAbout(workload),
        ...[...related].map((subject) => history.about(subject)),
      ]);
      for (const subject of relatedTo(workload, history, inHand)) related.add(subject);
      each.kept = keptOf(each);
      const from = (before?.cuts[each.kept - 1] ?? MARGIN) - MARGIN;
      for (const subject of manifestSubjects(workload)) lower(needs, subject, from);
      for (const subject of related) lower(needs, subject, before?.related.has(subject) ? from : 0n);
    }
    const found = await history.reach(needs);
    for (const { subject, since } of found) lower(olds, subject, since);
    more = found.length > 0;
  }
  return {
    touched: touched.filter(({ workload }) => replays.has(workload) || hasRecords(workload, history)),
    parts: [...parts].filter((part) => replays.has(part)),
  };
}

const subjectsOf = (workload: string, related: Iterable<string>): string[] => [
  ...manifestSubjects(workload),
  ...related,
];

/** The subject of its controller's own lines, if there is one. */
const processOf = (workload: string): string[] => [controllerOf(workload)?.processSubject ?? []].flat();
