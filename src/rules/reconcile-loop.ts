// Writes that repeat or undo each other with nothing changing outside. A loop is one finding, however long.
import type { Frame } from '../core/frame.js';
import { type LoopWrite, describeTarget, loopWritesIn } from '../core/loop-writes.js';
import type { Thresholds } from '../core/policy.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { plural } from '../core/words.js';
import {
  MOST_CITED,
  type Origin,
  type RawEvidence,
  type RawFinding,
  type Rule,
  type RuleContext,
  cite,
  keepFew,
  originOf,
} from './rule.js';

interface Cycle extends Omit<LoopWrite, 'value'> {
  began: Origin;
  /** The latest values written, oldest first. */
  values: string[];
  repeats: number;
  last: Instant | null;
  /** No traffic depends on it. */
  harmless: boolean;
  triggers: RawEvidence[];
  /** The first few writes, and the latest. */
  shown: (Pick<Frame, 'ref' | 'at'> & { value: string })[];
  /** When it began. */
  progress: Frame['progress'];
}

interface Cycles {
  /** One for each thing that is written. */
  open: Cycle[];
  updateKey: string | undefined;
  available: number | null | undefined;
}

export const reconcileLoop: Rule<Cycles> = {
  id: 'reconcile-loop',
  readsRepeats: true,
  init: () => ({ open: [], updateKey: undefined, available: undefined }),
  frame(state, frame, context) {
    const { at, capacity, progress, events } = frame;
    const { thresholds } = context.config;
    const disturbed = progress?.key !== state.updateKey || capacity.available !== state.available || events.length > 0;
    state.updateKey = progress?.key;
    state.available = capacity.available;

    // Pods that come and go are the doing of a loop, and of a size that flaps.
    const hasEnded = (cycle: Cycle): boolean =>
      secondsBetween(cycle.last, at) >= thresholds.loopQuietSeconds ||
      (disturbed && cycle.kind !== 'resize' && !isLoop(cycle, thresholds));
    close(state, hasEnded, context);
    if (events.some((event) => event.type === 'action')) close(state, () => true, context);
    for (const write of loopWritesIn(frame)) count(state.open, write, frame, context);
  },
  tick: ({ open }, now, context) => reportLoop(open, now, context),
};

function count(open: Cycle[], { kind, name, value }: LoopWrite, frame: Frame, context: RuleContext): void {
  const { at, ref, progress, routes } = frame;
  let cycle = open.find((each) => each.kind === kind && each.name === name);
  if (!cycle) {
    const began = originOf(frame);
    const triggers = context.triggers(frame);
    cycle = { kind, name, began, values: [], repeats: 0, last: at, harmless: true, triggers, shown: [], progress };
    open.push(cycle);
  }
  if (cycle.values.includes(value)) cycle.repeats++;
  if (cycle.values.push(value) > 4) cycle.values.shift();
  cycle.last = at;
  cycle.harmless = kind === 'traffic' && routes.find((route) => route.name === 'canary')?.share === 0;
  keepFew(cycle.shown, { ref, at, value }, MOST_CITED - cycle.triggers.length);
}

function close(state: Cycles, hasEnded: (cycle: Cycle) => boolean, context: RuleContext): void {
  if (!state.open.some(hasEnded)) return;
  reportLoop(state.open.filter(hasEnded), null, context);
  state.open = state.open.filter((cycle) => !hasEnded(cycle));
}

/** What flaps together is one loop, and the idle syncs in between are part of it. */
function reportLoop(cycles: readonly Cycle[], now: Instant | null, { report, config }: RuleContext): void {
  const loops = cycles.filter((cycle) => isLoop(cycle, config.thresholds));
  const loop = loops.find(({ kind }) => kind !== 'idle') ?? loops[0];
  if (loop) report(findingOf(loop, now !== null && isStillTurning(loop, now)));
}

function isLoop({ kind, began, repeats, last }: Cycle, thresholds: Thresholds): boolean {
  if (kind !== 'idle') return repeats >= thresholds.loopWrites;
  return (
    repeats >= thresholds.idleSyncs &&
    last !== null &&
    repeats >= thresholds.idleSyncsPerSecond * secondsBetween(began.at, last)
  );
}

/** The record ends within a few turns of its last one; a second more allows for the clock. */
const isStillTurning = ({ began, last, repeats }: Cycle, end: Instant): boolean =>
  secondsBetween(last, end) <= 1 + (3 * secondsBetween(began.at, last)) / repeats;

function findingOf(loop: Cycle, ongoing: boolean): RawFinding {
  const { kind, began, values, repeats, last, harmless, triggers, shown, progress } = loop;
  const seconds = secondsBetween(began.at, last);
  const perSecond = Number((repeats / Math.max(seconds, 1)).toPrecision(2));
  const rate = `${plural(repeats, 'time')}${seconds ? ` in ${formatDuration(seconds)} (${perSecond} a second)` : ''}`;
  const idle = kind === 'idle';
  const target = describeTarget(loop);
  const cycle = values.slice(-3).join(' → ');
  const what = idle
    ? 'The controller synced it without changing anything'
    : `The controller flapped ${target} (${cycle})`;
  return {
    began,
    key: target,
    severity: ongoing && !harmless && !idle ? 'error' : 'warning',
    cause: 'controller',
    message: `${what} ${rate}${ongoing ? ', and had not stopped when the record ends' : ''}.`,
    why: idle
      ? 'Something keeps putting it back in the controller’s queue.'
      : 'Each write sets off the sync that undoes it, unless another writer does.',
    advice: idle
      ? 'Look in an audit log for what keeps writing to it, or to its ReplicaSets and Services.'
      : 'Look in an audit log for a second writer, such as a GitOps tool that heals the field.',
    from: began.at,
    to: ongoing ? null : last,
    ongoing,
    facts: { target, cycle: idle ? null : cycle, writes: repeats, seconds, perSecond },
    evidence: triggers.concat(
      shown.map(({ ref, at, value }) =>
        cite('symptom', { ref, at, text: idle ? 'a sync changes nothing' : `${target}: ${value}` }),
      ),
    ),
    tags: [kind, ...values, `${progress?.strategy}`, `${progress?.outcome}`],
  };
}
