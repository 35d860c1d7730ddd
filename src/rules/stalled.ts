import { describeWait } from '../core/describe.js';
import type { Wait } from '../core/frame.js';
import type { Thresholds } from '../core/policy.js';
import type { Moment } from '../core/segment.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { type RawEvidence, type RawFinding, type Rule, cite } from './rule.js';
import { trackTriggers } from './triggers.js';

/** How long a wait may last before it is worth a warning. */
const longWait = (kind: Wait['kind'], thresholds: Thresholds): number =>
  kind === 'spec' ? 0 : kind === 'timer' ? Infinity : thresholds[`${kind}WaitSeconds`];

const ADVICE: Record<Wait['kind'], string> = {
  move: 'Check that the controller is running. Promoting in full or applying a new template often frees the workload.',
  pods: 'Describe those pods: look at scheduling, quota, the image and the readiness probe.',
  router: 'Check that the router has applied the weight, and that the controller may read it back.',
  error: 'Fix what the error names; the controller then goes on by itself.',
  spec: 'Correct the spec, or create what it refers to.',
  analysis: 'Check that its metrics have a count, and that their provider answers.',
  person: 'Promote it or abort it.',
  timer: '',
};

interface Waiting {
  began: Moment;
  wait: Wait;
  triggers: RawEvidence[];
  /** The latest sync that ran to its end and left the move unmade. */
  passedOver: RawEvidence | null;
  timedOut: boolean;
}

/** The controller has a move to make and does not make it; or a lawful wait lasts long. */
export const stalled: Rule = {
  id: 'stalled',
  watch(report, { thresholds }) {
    const triggers = trackTriggers();
    let waiting: Waiting | null = null;

    function close(at: Instant | null, ongoing: boolean): void {
      if (!waiting) return;
      const seconds = secondsBetween(waiting.began.frame.at, at);
      const { kind } = waiting.wait;
      const limit = ongoing && kind === 'move' ? thresholds.stillDueSeconds : longWait(kind, thresholds);
      // An invalid spec counts at once, unless it was soon put right.
      const endedLimit = kind === 'spec' ? thresholds.moveWaitSeconds : limit;
      if (ongoing ? seconds >= limit || waiting.timedOut : seconds >= endedLimit)
        report(findingOf(waiting, at, seconds, ongoing, thresholds));
      waiting = null;
    }

    return {
      next(moment) {
        const { wait = null, sync, ref, at, progress } = moment.frame;
        triggers.next(moment.frame);
        if (wait?.key !== waiting?.wait.key) close(at, false);
        if (!wait) return;
        const passedOver =
          waiting && sync?.idle && sync.ms !== null && !sync.error
            ? cite('symptom', { ref, at, text: 'a sync runs to its end, and does not do it' })
            : null;
        waiting ??= { began: moment, wait, triggers: triggers.before(moment.frame), passedOver: null, timedOut: false };
        waiting.wait = wait;
        waiting.passedOver = passedOver ?? waiting.passedOver;
        waiting.timedOut = moment.update !== null && progress?.outcome === 'failed';
      },
      end: (at) => close(at, true),
    };
  },
};

function findingOf(
  { began, wait, triggers, passedOver }: Waiting,
  end: Instant | null,
  seconds: number,
  ongoing: boolean,
  thresholds: Thresholds,
): RawFinding {
  const { kind, text, certain = false, tags } = wait;
  const { ref, at } = began.frame;
  const isMove = kind === 'move';
  const length = formatDuration(seconds);
  const lawful = ongoing
    ? `It is still waiting${seconds ? `, after ${length},` : ''} for ${text}.`
    : `It waited ${length} for ${text}.`;
  const overdue = ongoing
    ? `The controller has yet to ${text}, ${length} after it could have.`
    : `The controller took ${length} to ${text}.`;
  return {
    began,
    severity:
      isMove && certain && ongoing && (passedOver !== null || seconds >= thresholds.moveWaitSeconds)
        ? 'error'
        : 'warning',
    cause: isMove ? 'controller' : kind === 'spec' ? 'configuration' : kind === 'error' ? 'unknown' : 'external',
    message: isMove ? overdue : lawful,
    why: isMove ? 'Nothing in the record holds it up.' : 'The wait is lawful: the controller has no move to make.',
    advice: ADVICE[kind],
    from: at,
    to: ongoing ? null : end,
    ongoing,
    facts: { waitingFor: kind, seconds },
    evidence: [
      ...triggers,
      cite('symptom', { ref, at, text: describeWait(began.frame.wait ?? wait) }),
      ...(isMove && passedOver ? [passedOver] : []),
    ],
    tags,
  };
}
