import { resultInWords } from '../../../src/controllers/argo/analyses.js';
import type { LogFact } from '../../../src/controllers/argo/log/facts.js';
import { DAMAGE } from '../../../src/core/limits.js';
import { type Decoded, CONTROLLER, observed, subjectOf } from '../../../src/core/observation.js';
import type { InputRecord } from '../../../src/core/record.js';
import { type Instant, SECOND, parseTime } from '../../../src/core/time.js';
import { type Echo, echoIn } from './echo.js';
import { type LogEntry, entryOfJson, entryOfText } from './entry.js';
import { EVENTS } from './events.js';
import { copyString, memoizeBounded } from './memory.js';
import { ANALYSIS_LINES, CONTROLLER_LINES, EXPERIMENT_LINES, PANICS, RUN_EVENTS } from './other-lines.js';
import { matcher, openingsOf } from './patterns.js';
import { parentOf, remark, troubleIn } from './remarks.js';
import { ROLLOUT_LINES } from './rollout-lines.js';

const events = matcher(EVENTS);
export const rollouts = matcher([...EVENTS, ...ROLLOUT_LINES, ...PANICS]);
const analyses = matcher(ANALYSIS_LINES);
const runEvents = matcher(RUN_EVENTS);
const experiments = matcher(EXPERIMENT_LINES);
export const controller = matcher(CONTROLLER_LINES);

const EVENT_TYPES = new Set<LogFact['type']>(['resized', 'step-done', 'selector', 'promoted']);

/** The commonest lines, which are never Events. */
const isRoutine = ({ type }: LogFact): boolean => type === 'sync-start' || type === 'sync-end' || type === 'patch';

const wanted = openingsOf(
  [...EVENTS, ...ROLLOUT_LINES, ...ANALYSIS_LINES, ...RUN_EVENTS, ...EXPERIMENT_LINES, ...CONTROLLER_LINES],
  /Event\(/,
);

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

interface Said {
  subject: string;
  /** Null if the line is damaged. */
  fact: LogFact | null;
}

const said = (subject: string, fact: LogFact | null | undefined): Said[] =>
  fact === undefined ? [] : [{ subject, fact }];

/** Early releases give a Rollout's key for its name. */
function rolloutOf(entry: LogEntry, rollout: string): string {
  const namespace = entry.field('namespace');
  const slash = namespace === null ? rollout.indexOf('/') : -1;
  return slash < 0 ? rolloutIn(namespace ?? '')(rollout) : rolloutIn(rollout.slice(0, slash))(rollout.slice(slash + 1));
}

/** It is told with the Rollout that the object is named after, or else with the controller's own lines. */
function toldOf(namespace: string, name: string, text: string): Said {
  const parent = parentOf(name);
  return { subject: parent ? rolloutIn(namespace)(parent.rollout) : CONTROLLER, fact: remark(text) };
}

function ofChild(kind: string, namespace: string, name: string, text: string, entry: LogEntry): Said[] {
  if (kind === 'Experiment') {
    const fact = experiments(text, entry);
    return fact?.type === 'remark' ? [toldOf(namespace, name, `experiment ${name} ${fact.text}`)] : [];
  }
  const fact = runEvents(text, entry);
  const words = fact && resultInWords(fact, name);
  return words ? [toldOf(namespace, name, words)] : [];
}

function ofEcho({ kind, namespace, name, warning, reason, text }: Echo, entry: LogEntry): Said[] {
  const space = namespace ?? entry.field('namespace') ?? '';
  if (kind !== 'Rollout') return name ? ofChild(kind, space, name, text, entry) : [];
  const rollout = name ?? entry.field('rollout');
  if (rollout === null) return [];
  const fact = events(text, entry) ?? (warning ? remark(`${reason}: ${text}`) : undefined);
  return said(rolloutIn(space)(rollout), fact && { copy: 'echo', ...fact });
}

/** A result also names the run to its Rollout, whose own lines an excerpt may lack. */
function ofRun(run: string, entry: LogEntry): Said[] {
  const namespace = entry.field('namespace') ?? '';
  const fact = analyses(entry.message, entry);
  if (!fact) return ofChild('AnalysisRun', namespace, run, entry.message, entry);
  const own: Said = { subject: runIn(namespace)(run), fact };
  const words = resultInWords(fact, run);
  if (!words) return [own];
  const parent = parentOf(run);
  if (!parent?.direct) return [own, toldOf(namespace, run, words)];
  const mention: LogFact = { type: 'run', run: copyString(run), role: null, phase: null, aside: true };
  return [own, { subject: rolloutIn(namespace)(parent.rollout), fact: mention }];
}

function interpret(entry: LogEntry): Said[] {
  const { message } = entry;
  const echo = echoIn(message);
  if (echo) return ofEcho(echo, entry);

  const rollout = entry.field('rollout');
  if (rollout) {
    const fact = rollouts(message, entry);
    if (fact === undefined) return said(rolloutOf(entry, rollout), troubleIn(entry, true));
    // Up to 0.10 a few events are logged in place too, as plain lines.
    const isEvent = fact && !isRoutine(fact) && (EVENT_TYPES.has(fact.type) || entry.field('event_reason'));
    return said(rolloutOf(entry, rollout), isEvent ? { copy: 'in-place', ...fact } : fact);
  }
  const run = entry.field('analysisrun');
  if (run) return ofRun(run, entry);
  const experiment = entry.field('experiment');
  if (experiment) return ofChild('Experiment', entry.field('namespace') ?? '', experiment, message, entry);
  return said(CONTROLLER, controller(message, entry) ?? troubleIn(entry, false));
}

/** What the message of an Event on a Rollout says. */
export const readEventMessage = (message: string): LogFact | null =>
  events(message, { message, field: () => null }) ?? null;

/** One line of the controller's log. Most say nothing of use, and give no observation. */
export function decodeLogLine(record: InputRecord): Decoded {
  const { content, time } = record;
  const entry = typeof content === 'string' ? entryOfText(content, wanted) : entryOfJson(content);
  if (entry === 'cut') return { skipped: DAMAGE.cutLine };
  if (!entry) return [];
  const all = interpret(entry);
  if (all[0]?.fact === null) return { skipped: DAMAGE.brokenPatch };
  const at = refine(parseTime(entry.field('time')), time);
  return all.map(({ subject, fact }) => observed(record, subject, at, fact as LogFact));
}
