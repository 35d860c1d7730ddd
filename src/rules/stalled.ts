import { blockerAt, blockerInWords, blockerNote } from '../core/blockers.js';
import type { Damage } from '../core/damage.js';
import { describeWait } from '../core/describe.js';
import type { Frame, Wait } from '../core/frame.js';
import type { Thresholds } from '../core/policy.js';
import type { Cause } from '../core/report.js';
import { type Instant, formatDuration, later, secondsBetween } from '../core/time.js';
import { type Origin, type RawEvidence, type RawFinding, type Rule, type RuleContext, cite, originOf } from './rule.js';

const LIMITS = {
  move: 'moveWaitSeconds',
  person: 'personWaitSeconds',
  analysis: 'analysisWaitSeconds',
  pods: 'podsWaitSeconds',
  router: 'routerWaitSeconds',
  error: 'errorWaitSeconds',
} as const;

/** How long a wait may last before it is worth a finding. */
function limitOf({ kind, overdueSeconds = Infinity }: Wait, ongoing: boolean, thresholds: Thresholds): number {
  if (kind === 'timer') return overdueSeconds;
  // An invalid spec counts at once, unless it was soon put right.
  if (kind === 'spec') return ongoing ? 0 : thresholds.moveWaitSeconds;
  return kind === 'move' && ongoing ? thresholds.stillDueSeconds : thresholds[LIMITS[kind]];
}

const CAUSES: Partial<Record<Wait['kind'], Cause>> = { move: 'controller', spec: 'configuration', error: 'unknown' };

const ADVICE: Record<Wait['kind'], string> = {
  move: 'Check that the controller is running. Promoting in full or applying a new template often frees the workload.',
  pods: 'rollout-replay why reads the pods and their Events, and says what holds them up.',
  router: 'Check that the router has applied the weight, and that the controller may read it back.',
  error: 'Fix what the error names; the controller then goes on by itself.',
  spec: 'Correct the spec, or create what it refers to.',
  analysis: 'Check that its metrics have a count, and that their provider answers.',
  person: 'Promote it or abort it.',
  timer: 'Check that the controller is running, and look in its log for an error that ends each run.',
};

interface Waiting {
  began: Origin;
  /** As it began, and as it stands. */
  first: Wait;
  wait: Wait;
  triggers: RawEvidence[];
  /** The latest sync that ran to its end and left the move unmade. */
  passedOver: RawEvidence | null;
  timedOut: boolean;
  fromLog: boolean;
  held: Pick<Frame, 'blocker' | 'condition'>;
  /** As the latest frame has it: a wait that began in a damaged stretch may have been confirmed since. */
  damage: readonly Damage[];
}

/** The controller has a move to make and does not make it; or an expected wait lasts long. */
export const stalled: Rule<{ waiting: Waiting | null }> = {
  id: 'stalled',
  restsOn: ['pods', 'sizes', 'status'],
  readsRepeats: true,
  init: () => ({ waiting: null }),
  frame(state, frame, context) {
    const { wait, sync, ref, at, progress, update } = frame;
    if (state.waiting && wait?.key !== state.waiting.wait.key) {
      if (frame.damage.length) state.waiting.damage = frame.damage;
      reportIfLong(state.waiting, at, false, context);
      state.waiting = null;
    }
    if (!wait) return;
    if (state.waiting && wait.kind === 'move' && sync?.idle && sync.ms !== null && !sync.error)
      state.waiting.passedOver = cite('symptom', { ref, at, text: 'the controller reconciles, and does nothing' });
    state.waiting ??= {
      began: { ...originOf(frame), at: beginningOf(wait, frame) },
      first: wait,
      wait,
      triggers: context.triggers(frame),
      passedOver: null,
      timedOut: false,
      fromLog: frame.capacity.from === 'log',
      held: { blocker: null, condition: null },
      damage: [],
    };
    state.waiting.wait = wait;
    state.waiting.held = { blocker: frame.blocker ?? state.waiting.held.blocker, condition: frame.condition };
    state.waiting.damage = frame.damage;
    state.waiting.timedOut = update !== null && progress?.outcome === 'failed';
  },
  tick({ waiting }, now, context) {
    if (waiting) reportIfLong(waiting, now, true, context);
  },
};

/** A listing finds a wait under way, and the new pods tell since when. */
function beginningOf({ kind }: Wait, { at, blocker, capacity }: Frame): Instant | null {
  const began = kind === 'pods' ? blocker?.began : undefined;
  const isNew = capacity.groups.some(({ id, role }) => id === began?.group && role === 'new');
  return isNew && began?.at && at && began.at < at ? began.at : at;
}

function reportIfLong(waiting: Waiting, end: Instant | null, ongoing: boolean, { report, config }: RuleContext): void {
  const seconds = secondsBetween(waiting.began.at, end);
  if (seconds >= limitOf(waiting.wait, ongoing, config.thresholds) || (ongoing && waiting.timedOut))
    report(findingOf(waiting, end, seconds, ongoing, config.thresholds));
}

function findingOf(
  { began, first, wait, triggers, passedOver, damage, held, fromLog }: Waiting,
  end: Instant | null,
  seconds: number,
  ongoing: boolean,
  thresholds: Thresholds,
): RawFinding {
  const { kind, text, certain = false, tags } = wait;
  const { ref, at } = began;
  const isMove = kind === 'move';
  const length = formatDuration(seconds);
  const expected = ongoing
    ? `It is still waiting${seconds ? `, after ${length},` : ''} for ${text}.`
    : `It waited ${length} for ${text}.`;
  const overdue = ongoing
    ? `Stuck for ${length}: the controller has yet to ${text}.`
    : `The controller took ${length} to ${text}.`;
  const blocked = kind === 'pods' ? blockerAt(held, end) : null;
  const why = blocked ? blockerInWords(blocked.blocker) : undefined;
  return {
    began: { ...began, damage },
    severity:
      isMove && certain && ongoing && (passedOver !== null || seconds >= thresholds.moveWaitSeconds)
        ? 'error'
        : 'warning',
    cause: CAUSES[kind] ?? 'external',
    message: isMove ? overdue : expected,
    why: isMove ? 'No pause or analysis holds it up.' : why,
    advice:
      blocked?.blocker.command ??
      ADVICE[kind] +
        (isMove && !certain && fromLog
          ? ' A setting that the log does not show may explain it: --spec would tell.'
          : ''),
    from: at,
    to: ongoing ? null : end,
    ongoing,
    facts: { waitingFor: kind, seconds, ...(blocked && { blocker: blocked.blocker }) },
    evidence: [
      ...triggers,
      cite('symptom', { ref, at, text: describeWait(first) }),
      ...(isMove && passedOver ? [passedOver] : []),
      ...(blocked ? [cite('cause', { ...blockerNote(blocked), at: later(at, blocked.at) })] : []),
    ],
    tags,
  };
}
