import type { LogFact } from '../../../src/controllers/argo/log/facts.js';
import { DAMAGE } from '../../../src/core/limits.js';
import { CONTROLLER, type Decoded, observed, subjectOf } from '../../../src/core/observation.js';
import type { InputRecord } from '../../../src/core/record.js';
import { type Instant, SECOND, parseTime } from '../../../src/core/time.js';
import { type LogEntry, entryOfJson, entryOfText } from './entry.js';
import { EVENTS } from './events.js';
import { copyString, memoizeBounded } from './memory.js';
import { ANALYSIS_LINES, CONTROLLER_LINES, PANICS } from './other-lines.js';
import { matcher, openingsOf } from './patterns.js';
import { ROLLOUT_LINES } from './rollout-lines.js';

const events = matcher(EVENTS);
export const rollouts = matcher([...EVENTS, ...ROLLOUT_LINES, ...PANICS]);
const analyses = matcher(ANALYSIS_LINES);
export const controller = matcher(CONTROLLER_LINES);

export const ECHO =
  /^Event\(v1\.ObjectReference\{Kind:"Rollout", Namespace:"([^"]*)", Name:"([^"]*)",[^}]*\}\): type: '\w*' reason: '[^']*' /;
const EVENT_TYPES = new Set<LogFact['type']>(['resized', 'step-done', 'selector', 'promoted']);

/** The commonest lines, which are never Events. */
const OWN_TYPES = new Set<LogFact['type']>(['sync-start', 'sync-end', 'patch']);
const wanted = openingsOf([...EVENTS, ...ROLLOUT_LINES, ...ANALYSIS_LINES, ...CONTROLLER_LINES], /Event\(/);

export const timeOf = memoizeBounded(parseTime);

// Fixed-width exports pad a line, and so its last field, with NULs.
const subjectsOf = (kind: string): ((namespace: string) => (name: string) => string) =>
  memoizeBounded((namespace) =>
    memoizeBounded((name) => copyString(subjectOf(kind, namespace, name).replaceAll('\0', ''))),
  );
const rolloutIn = subjectsOf('Rollout');
const runIn = subjectsOf('AnalysisRun');

/** A collector's time is finer than the line's whole second. It is used if it lies in that second, or just after. */
function refine(logged: Instant | null, collected: Instant | null): Instant | null {
  if (collected === null || logged === null) return logged ?? collected;
  if (logged % SECOND || collected < logged || collected >= logged + 2n * SECOND) return logged;
  return collected < logged + SECOND ? collected : logged + SECOND - 1n;
}

/** The fact is null if the line is damaged, and undefined if it says nothing of use. */
function interpret(entry: LogEntry): { subject: string; fact: LogFact | null | undefined } {
  const { message } = entry;
  const echo = message.startsWith('Event(') ? ECHO.exec(message) : null;
  if (echo) {
    const fact = events.read(message.slice(echo[0].length), entry);
    return { subject: rolloutIn(echo[1] ?? '')(echo[2] ?? ''), fact: fact && { copy: 'echo', ...fact } };
  }
  const rollout = entry.field('rollout');
  if (rollout) {
    const subject = rolloutIn(entry.field('namespace') ?? '')(rollout);
    const fact = rollouts.read(message, entry);
    // Up to 0.10 a few events are logged in place too, as plain lines.
    const isEvent = fact && !OWN_TYPES.has(fact.type) && (EVENT_TYPES.has(fact.type) || entry.field('event_reason'));
    return { subject, fact: isEvent ? { copy: 'in-place', ...fact } : fact };
  }
  const run = entry.field('analysisrun');
  if (run) return { subject: runIn(entry.field('namespace') ?? '')(run), fact: analyses.read(message, entry) };
  return { subject: CONTROLLER, fact: controller.read(message, entry) };
}

/** What the message of an Event on a Rollout says. */
export const readEventMessage = (message: string): LogFact | null =>
  events.read(message, { message, field: () => null }) ?? null;

/** One line of the controller's log. Most say nothing of use, and give no observation. */
export function decodeLogLine(record: InputRecord): Decoded {
  const { content, time } = record;
  const entry = typeof content === 'string' ? entryOfText(content, wanted) : entryOfJson(content);
  if (entry === 'cut') return { skipped: DAMAGE.cutLine };
  if (!entry) return [];
  const { subject, fact } = interpret(entry);
  if (fact === null) return { skipped: DAMAGE.brokenPatch };
  if (!fact) return [];
  const at = refine(timeOf(entry.field('time') ?? ''), time);
  return [observed(record, subject, at, fact)];
}
