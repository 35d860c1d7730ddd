import type { Wait } from '../domain/frame.js';
import type { Moment } from '../domain/segment.js';
import { describeWait } from '../domain/telling.js';
import { type Instant, formatDuration, secondsBetween } from '../domain/time.js';
import { type Cited, type Draft, type Rule, cite } from './rule.js';
import { followTriggers } from './triggers.js';

/** How long a wait may last before it is worth a warning. A pod may take minutes to start, and a person a day. */
const LONG_WAIT_SECONDS: Record<Wait['kind'], number> = {
  move: 60,
  pods: 900,
  router: 900,
  error: 900,
  spec: 0,
  analysis: 86_400,
  person: 86_400,
  timer: Infinity,
};

/** A controller acts within milliseconds, so a move that is still due this long before the record ends is a stall. */
const STILL_DUE_SECONDS = 4;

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
  triggers: Cited[];
  /** The latest sync that ran to its end and left the move unmade. */
  passedOver: Cited | null;
  timedOut: boolean;
}

/** The controller has a move to make and does not make it; or a lawful wait lasts long. */
export const stalled: Rule = {
  id: 'stalled',
  watch(report) {
    const triggers = followTriggers();
    let waiting: Waiting | null = null;

    function close(at: Instant | null, ongoing: boolean): void {
      if (!waiting) return;
      const seconds = secondsBetween(waiting.began.frame.at, at);
      const { kind } = waiting.wait;
      const limit = ongoing && kind === 'move' ? STILL_DUE_SECONDS : LONG_WAIT_SECONDS[kind];
      if (ongoing ? seconds >= limit || waiting.timedOut : seconds >= Math.max(limit, LONG_WAIT_SECONDS.move))
        report(draftOf(waiting, at, seconds, ongoing));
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

function draftOf(
  { began, wait, triggers, passedOver }: Waiting,
  end: Instant | null,
  seconds: number,
  ongoing: boolean,
): Draft {
  const { kind, text, certain = false, signs } = wait;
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
      isMove && certain && ongoing && (passedOver !== null || seconds >= LONG_WAIT_SECONDS.move) ? 'error' : 'warning',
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
    signs,
  };
}
