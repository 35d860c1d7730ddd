// A Canary's Events, read as its log. The API server keeps only the first and the last time of a repeated one.
import { uniqueBy } from '../../core/collections.js';
import type { Observation } from '../../core/observation.js';
import { type Instant, SECOND, compareTimes, runningLatest, wholeSecond } from '../../core/time.js';
import type { EventFact } from '../../kubernetes/facts.js';
import type { Meaning, Message } from './facts.js';

/** The order within one tick, for times of whole seconds. */
const IN_TICK: readonly Meaning['what'][] = [
  'initializing',
  'not-ready',
  'overdue',
  'promotion-failed',
  'initialized',
  'detected',
  'restarted',
  'rollback-hook',
  'threshold',
  'analysing',
  'check-failed',
  'approved',
  'refused',
  'advanced',
  'iterated',
  'switched',
  'copying',
  'returned',
  'error',
  'succeeded',
  'skipped',
  'failed',
];

const secondOf = ({ at }: Message): Instant | null => at && wholeSecond(at);

export function messagesIn(events: readonly Observation<EventFact>[]): Message[] {
  const all = events.flatMap(({ fact: { said, lastAt, count }, ...place }): Message[] => {
    if (said?.type !== 'flagger') return [];
    const fact = { ...said, lossy: true } as const;
    return [place.at, ...(count > 1 && lastAt ? [lastAt] : [])].map((at) => ({ ...place, at, fact }));
  });
  const rank = ({ fact }: Message): number => IN_TICK.indexOf(fact.means.what);
  const ordered = uniqueBy(all, (each) => `${secondOf(each)} ${each.fact.text}`).sort(
    (a, b) => compareTimes(secondOf(a), secondOf(b)) || rank(a) - rank(b),
  );
  const times = runningLatest(ordered);
  return ordered.map((each, i) => ({ ...each, at: times[i] ?? null }));
}

/** The log's lines, with the Events of the times that it does not cover. */
export function withEvents(lines: Message[], events: readonly Message[]): Message[] {
  const [from, to] = [lines[0]?.at ?? null, lines.at(-1)?.at ?? null].map((at) => at && wholeSecond(at));
  if (!lines.length) return [...events];
  if (from == null || to == null) return lines;
  return [
    ...events.filter((each) => compareTimes(secondOf(each), from) < 0),
    ...lines,
    ...events.filter((each) => compareTimes(secondOf(each), to + SECOND) > 0),
  ];
}
