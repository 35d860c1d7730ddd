import type { Frame, StatusWrite } from '../core/frame.js';
import type { Thresholds } from '../core/policy.js';
import type { Moment } from '../core/segment.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { plural } from '../core/words.js';
import { type RawEvidence, type RawFinding, type Rule, cite, keepFew } from './rule.js';
import { trackTriggers } from './triggers.js';

const IDLE: StatusWrite = { target: 'idle', value: '' };

const TARGETS = { resize: 'the size of ', traffic: 'the routing of ', step: 'the ' };

interface Cycle {
  began: Moment;
  /** The latest values written, oldest first. */
  values: string[];
  repeats: number;
  last: Instant | null;
  /** No traffic depends on it. */
  harmless: boolean;
  evidence: RawEvidence[];
}

function writesIn({ decisions, statusWrites = [], sync }: Frame): StatusWrite[] {
  if (!decisions.length && !statusWrites.length) return sync?.idle && !sync.error ? [IDLE] : [];
  return [
    ...decisions.flatMap(({ seen }) =>
      seen.kind === 'status' ? [] : { target: TARGETS[seen.kind] + seen.target, value: String(seen.to) },
    ),
    ...statusWrites,
  ];
}

function isLoop(target: string, { began, repeats, last }: Cycle, thresholds: Thresholds): boolean {
  if (target !== IDLE.target) return repeats >= thresholds.loopWrites;
  return (
    repeats >= thresholds.idleSyncs &&
    last !== null &&
    repeats >= thresholds.idleSyncsPerSecond * secondsBetween(began.frame.at, last)
  );
}

/** The record ends within a few turns of its last one; a second more allows for the clock. */
const isStillTurning = ({ began, last, repeats }: Cycle, end: Instant): boolean =>
  secondsBetween(last, end) <= 1 + (3 * secondsBetween(began.frame.at, last)) / repeats;

/** Writes that repeat or undo each other with nothing changing outside. A loop is one finding, however long. */
export const reconcileLoop: Rule = {
  id: 'reconcile-loop',
  watch(report, { thresholds }) {
    const triggers = trackTriggers();
    const cycles = new Map<string, Cycle>();
    let before: Frame | undefined;

    function close(which: (target: string, cycle: Cycle) => boolean, end: Instant | null): void {
      // What flaps together is one loop, and the syncs in between are part of it.
      const loops: [string, Cycle][] = [];
      cycles.forEach((cycle, target) => {
        if (!which(target, cycle)) return;
        cycles.delete(target);
        if (isLoop(target, cycle, thresholds)) loops.push([target, cycle]);
      });
      const loop = loops.find(([target]) => target !== IDLE.target) ?? loops[0];
      if (!loop) return;
      const [target, cycle] = loop;
      report(findingOf(target, cycle, end !== null && isStillTurning(cycle, end)));
    }

    return {
      next(moment) {
        const { frame } = moment;
        const { at, ref, capacity, progress, events } = frame;
        triggers.next(frame);
        const disturbed =
          progress?.key !== before?.progress?.key ||
          capacity.available !== before?.capacity.available ||
          events.length > 0;
        before = frame;
        // Once it is a loop, pods that come and go are its doing.
        if (cycles.size)
          close(
            (target, cycle) =>
              secondsBetween(cycle.last, at) >= thresholds.loopQuietSeconds ||
              (disturbed && !isLoop(target, cycle, thresholds) && !target.startsWith('the size')),
            null,
          );
        if (events.some((event) => event.type === 'action')) close(() => true, null);

        for (const { target, value } of writesIn(frame)) {
          const cycle = cycles.get(target) ?? {
            began: moment,
            values: [],
            repeats: 0,
            last: at,
            harmless: true,
            evidence: triggers.before(frame),
          };
          cycles.set(target, cycle);
          if (cycle.values.includes(value)) cycle.repeats++;
          if (cycle.values.push(value) > 4) cycle.values.shift();
          cycle.last = at;
          cycle.harmless =
            frame.routes?.find(({ name }) => name === 'canary')?.share === 0 && target.startsWith('the routing');
          keepFew(
            cycle.evidence,
            cite('symptom', {
              ref,
              at,
              text: target === IDLE.target ? 'a sync changes nothing' : `${target}: ${value}`,
            }),
          );
        }
      },
      end: (at) => close(() => true, at),
    };
  },
};

function findingOf(
  target: string,
  { began, values, repeats, last, harmless, evidence }: Cycle,
  ongoing: boolean,
): RawFinding {
  const seconds = secondsBetween(began.frame.at, last);
  const perSecond = Number((repeats / Math.max(seconds, 1)).toPrecision(2));
  const rate = `${plural(repeats, 'time')}${seconds ? ` in ${formatDuration(seconds)} (${perSecond} a second)` : ''}`;
  const idle = target === IDLE.target;
  const cycle = values.slice(-3).join(' → ');
  return {
    began,
    key: target,
    severity: ongoing && !harmless && !idle ? 'error' : 'warning',
    cause: 'controller',
    message: `${idle ? 'The controller synced it without changing anything' : `The controller flapped ${target} (${cycle})`} ${rate}${ongoing ? ', and had not stopped when the record ends' : ''}.`,
    why: idle
      ? 'Something keeps putting it back in the controller’s queue.'
      : 'Each write sets off the sync that undoes it, unless another writer does.',
    advice: idle
      ? 'Look in an audit log for what keeps writing to it, or to its ReplicaSets and Services.'
      : 'Look in an audit log for a second writer, such as a GitOps tool that heals the field.',
    from: began.frame.at,
    to: ongoing ? null : last,
    ongoing,
    facts: { target, cycle: idle ? null : cycle, writes: repeats, seconds, perSecond },
    evidence,
    tags: [
      target.replace(/^the | of .*/g, ''),
      ...values,
      `${began.frame.progress?.strategy}`,
      `${began.frame.progress?.outcome}`,
    ],
  };
}
