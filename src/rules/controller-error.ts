import type { SyncError } from '../core/frame.js';
import { type Observation, ofType } from '../core/observation.js';
import type { ProcessFact } from '../core/process.js';
import type { Severity } from '../core/report.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { plural, sentence } from '../core/words.js';
import {
  type Origin,
  type RawEvidence,
  type RawFinding,
  type Rule,
  type RuleContext,
  cite,
  keepFew,
  originAt,
  originOf,
} from './rule.js';

interface Streak {
  began: Origin;
  /** A panic if there was one, or else the latest. */
  failure: SyncError;
  syncs: number;
  last: Instant | null;
  evidence: RawEvidence[];
}

/** These errors are waits, which `stalled` reports. */
const WAITS: readonly SyncError['kind'][] = ['invalid', 'withheld', 'unverified'];

/** Panics, errors that persist, and conflicts that never resolve; and crashes, restarts and trouble with the leader. */
export const controllerError: Rule<{ streak: Streak | null }> = {
  id: 'controller-error',
  init: () => ({ streak: null }),
  frame(state, frame, context) {
    const { sync, at } = frame;
    const failure = sync?.error;
    if (!failure || WAITS.includes(failure.kind)) {
      if (!state.streak || sync?.ms == null) return;
      reportIfPersistent(state.streak, false, context);
      state.streak = null;
      return;
    }
    state.streak ??= { began: originOf(frame), failure, syncs: 0, last: at, evidence: [] };
    const { streak } = state;
    if (streak.failure.kind !== 'panic')
      streak.failure = { ...failure, retries: failure.retries ?? streak.failure.retries };
    streak.syncs++;
    streak.last = at;
    keepFew(streak.evidence, cite('symptom', { ref: failure.ref, at, text: failure.text.slice(0, 200) }), 3);
  },
  tick({ streak }, _now, context) {
    if (streak) reportIfPersistent(streak, true, context);
  },
  process(lines, context) {
    const leadership: Leadership = { leaders: new Map(), worked: false, stopped: null };
    for (const line of lines) {
      const { fact } = line;
      if (fact.type === 'panic') context.report(crash(line, fact.text));
      else if (fact.type === 'fatal') context.report(exit(line, fact.text));
      else if (fact.type === 'leader') noteLeader(leadership, line, fact, context);
      else if (fact.type === 'process' && fact.change === 'stop') leadership.stopped ??= line;
      else if (fact.type === 'process' && fact.change === 'working') noteStart(leadership, line, context);
    }
    reportStandby(lines, context);
  },
};

/** The controller's count includes ordinary requeues, so a routine conflict can reach a dozen. */
const MANY_RETRIES = 20;

const isRetriedOften = ({ retries = 0 }: SyncError): boolean => retries >= MANY_RETRIES;

/** A conflict that a retry settles is routine. */
function reportIfPersistent(streak: Streak, ongoing: boolean, { report, config: { thresholds } }: RuleContext): void {
  const { began, failure, syncs, last } = streak;
  const heldItUp = failure.kind !== 'conflict' && secondsBetween(began.at, last) >= thresholds.failureStreakSeconds;
  if (
    failure.kind === 'panic' ||
    (ongoing && isRetriedOften(failure)) ||
    (syncs >= thresholds.failedSyncs && (ongoing || heldItUp))
  )
    report(findingOf(streak, ongoing));
}

const ADVICE: Partial<Record<SyncError['kind'], string>> = {
  panic:
    'Look for what is unusual in this workload’s spec, and report the stack trace to the controller’s maintainers.',
  conflict:
    'Find the other writer of that object in an audit log. If there is none, the controller’s cache is stuck: restart it.',
};

function findingOf({ began, failure, syncs, last, evidence }: Streak, ongoing: boolean): RawFinding {
  const { kind, text, retries } = failure;
  const seconds = secondsBetween(began.at, last);
  const streak = `${plural(syncs, 'sync')}${syncs > 1 ? ' in a row' : ''} failed${seconds ? ` over ${formatDuration(seconds)}` : ''}`;
  const since = ongoing ? ', and none has succeeded since' : '';
  const count = isRetriedOften(failure) ? ` The controller has retried it ${retries} times.` : '';
  return {
    began,
    severity: 'warning',
    cause: kind === 'other' ? 'unknown' : 'controller',
    message:
      kind === 'panic'
        ? `This workload made the controller panic (${text}): ${streak}${since}.`
        : `${streak} with ${kind === 'conflict' ? text : `“${text}”`}${since}.${count}`,
    advice: ADVICE[kind] ?? 'Fix what the error names; the controller then goes on by itself.',
    from: began.at,
    to: ongoing ? null : last,
    ongoing,
    facts: { kind, syncs, seconds, ...(count && { retries }) },
    evidence,
    tags: failure.tags,
  };
}

interface Leadership {
  /** The line in which each current leader took over, in that order. */
  leaders: Map<string, Observation>;
  worked: boolean;
  stopped: Observation | null;
}

const symptom = (line: Observation, text: string): RawEvidence => cite('symptom', { ref: line, at: line.at, text });

function aboutProcess(
  key: string,
  severity: Severity,
  message: string,
  advice: string | undefined,
  evidence: RawEvidence[],
): RawFinding {
  const { ref, at: from } = evidence[0] as RawEvidence;
  const to = evidence.at(-1)?.at ?? null;
  const facts = { kind: key, seconds: secondsBetween(from, to) };
  return { began: originAt(ref, from), key, severity, cause: 'controller', message, advice, from, to, facts, evidence };
}

function crash(line: Observation, text: string): RawFinding {
  const advice = 'The stack trace after that line names the code. Report it to the controller’s maintainers.';
  return aboutProcess('crash', 'warning', `The controller crashed: ${text}.`, advice, [symptom(line, 'it panics')]);
}

function exit(line: Observation, text: string): RawFinding {
  const advice = 'Fix what the error names. While no controller runs, no workload moves.';
  return aboutProcess('fatal', 'warning', sentence(`the controller exited with a fatal error: ${text}`), advice, [
    symptom(line, 'it exits'),
  ]);
}

/** A pod that starts, sees another elected and never starts work has none of the workloads' lines. */
function reportStandby(lines: readonly Observation[], { report }: RuleContext): void {
  const changes = lines.filter(ofType('leader', 'process'));
  const first = (change: string): Observation | undefined => changes.find(({ fact }) => fact.change === change);
  const own = new Set(changes.flatMap(({ fact }) => (fact.change === 'candidate' ? fact.id : [])));
  const elected = lines.filter(ofType('leader')).findLast(({ fact }) => fact.change === 'elected');
  if (!elected || own.has(elected.fact.id) || first('won') || first('working')) return;

  const isSure = own.size > 0 || first('start');
  const message = `This log ${isSure ? 'is' : 'may be'} from a standby pod, which syncs nothing: the leader is ${elected.fact.id}.`;
  const advice = 'Fetch the log of the leader, or of all the controller’s pods.';
  report(aboutProcess('standby', 'note', message, advice, [symptom(elected, 'a leader is elected')]));
}

function noteLeader(
  state: Leadership,
  line: Observation,
  { change, id }: Extract<ProcessFact, { type: 'leader' }>,
  { report, config }: RuleContext,
): void {
  const { leaders } = state;
  if ((change === 'won' || change === 'elected') && !leaders.has(id)) leaders.set(id, line);
  // A standby that shuts down also logs that it has stopped leading.
  if (change !== 'lost' || (leaders.size && !leaders.has(id))) return;
  const successor = [...leaders.values()][[...leaders.keys()].indexOf(id) + 1];
  leaders.delete(id);
  if (!successor) state.stopped ??= line;
  const seconds = secondsBetween(successor?.at ?? null, line.at);
  if (!successor || seconds <= config.thresholds.handoverSeconds) return;
  const message = `Two controllers were leading at once for ${formatDuration(seconds)}.`;
  const advice = 'Distrust the decisions of that interval. Look for a stalled node or API server.';
  report(
    aboutProcess('two-leaders', 'warning', message, advice, [
      symptom(successor, 'a new leader takes over'),
      symptom(line, 'the old one stops'),
    ]),
  );
}

function noteStart(state: Leadership, line: Observation, { report, config }: RuleContext): void {
  const { stopped, worked } = state;
  const seconds = secondsBetween(stopped?.at ?? null, line.at);
  const evidence = [
    ...(stopped ? [symptom(stopped, 'the controller stops')] : []),
    symptom(line, 'a controller starts work'),
  ];
  if (seconds > config.thresholds.leaderlessSeconds) {
    const message = `No controller was leading for ${formatDuration(seconds)}, or its log is missing.`;
    report(
      aboutProcess(
        'no-leader',
        'warning',
        message,
        'Look at the controller’s pods at that time, and add the logs of all of them.',
        evidence,
      ),
    );
  } else if (worked || stopped) {
    const message = `The controller restarted or changed leader${stopped ? '' : ', with no orderly shutdown on record'}.`;
    report(aboutProcess('restart', 'note', message, undefined, evidence));
  }
  state.worked = true;
  state.stopped = null;
}
