import { opensShortAtRest, promisedBy, raiseBar } from '../core/bar.js';
import { blockerAt, blockerNote } from '../core/blockers.js';
import { sum } from '../core/collections.js';
import { type Damage, damageTo } from '../core/damage.js';
import type { FrameEvent } from '../core/events.js';
import type { Frame, Loss } from '../core/frame.js';
import { isSameRecord } from '../core/record.js';
import type { Cause, Severity } from '../core/report.js';
import { type Instant, compareTimes, formatDuration, secondsBetween } from '../core/time.js';
import { plural } from '../core/words.js';
import { type Circumstances, explainLosses } from './losses.js';
import { type Origin, type RawEvidence, type RawFinding, type Rule, cite, keepFew, originOf } from './rule.js';

interface Dip extends Circumstances {
  began: Origin;
  floor: number;
  bar: number;
  desired: number | null;
  /** The floor is the default's, and the evidence allows a lower one. */
  guessed: boolean;
  fromLog: boolean;
  /** It is there when the record begins. */
  inherited: boolean;
  /** It is bad enough for an error under every floor that the evidence allows. */
  proven: boolean;
  /** The damage that it rests on; null once a whole stretch of the record has shown it as bad as it is. */
  doubt: Damage | null | undefined;
  lowest: RawEvidence & { available: number };
  triggers: RawEvidence[];
  losses: Loss[];
  levels: { at: Instant | null; available: number; short: number }[];
}

interface Availability {
  /** Null before the first count. */
  bar: number | null;
  dip: Dip | null;
  /** The record opens under the floor. It is a dip once something shows that the pods are not merely starting. */
  opening: (Dip & { atRest: boolean }) | null;
  /** What the last frame says holds the pods up, perhaps only from a later time. */
  held: Pick<Frame, 'blocker' | 'condition'>;
  /** Pods lost from outside since the last scale-down, which that could not have reckoned with. */
  lostSinceCut: Loss[];
  loweredAt: Instant | null;
}

const isDeep = (available: number, bar: number): boolean =>
  available < bar && (available === 0 || (bar - available > 1 && available <= bar / 2));

/** Available pods fall below the floor. */
export const availabilityDip: Rule<Availability> = {
  id: 'availability-dip',
  init: () => ({
    bar: null,
    dip: null,
    opening: null,
    held: { blocker: null, condition: null },
    lostSinceCut: [],
    loweredAt: null,
  }),

  frame(state, frame, context) {
    const { floor, available } = frame.capacity;
    if (frame.events.some(lowersReplicas)) state.loweredAt = frame.at;
    if (available === null) return;
    state.held = { blocker: frame.blocker, condition: frame.condition };
    const promised = promisedBy(frame.capacity);
    noteOpening(state, frame, available, promised);
    const beforeScaling = available + sum(frame.losses, ({ pods, cause }) => (cause === 'controller' ? pods : 0));
    const bar = raiseBar(state.bar ?? 0, beforeScaling, promised);
    const losses = blameFor(state, frame, bar - available);
    state.bar = bar;

    if (state.dip && beforeScaling >= bar) {
      context.report(findingOf(state.dip, frame.at, recoveryOf(state.dip, frame, beforeScaling, bar), beforeScaling));
      state.dip = null;
    }
    if (!floor || available >= bar) return;
    state.opening = null;
    state.dip ??= {
      ...beginDip(frame, available, bar),
      triggers: context.triggers(frame),
      rescaled: state.loweredAt !== null && secondsBetween(state.loweredAt, frame.at) <= RESCALE_SECONDS,
    };
    deepen(state.dip, frame, available, bar, losses);
  },

  tick({ dip, opening, held }, now, { report }) {
    const open = dip ?? opening;
    const blocker = blockerAt(held, now) ?? open?.blocker;
    if (!open || (!dip && !blocker && !opening?.atRest)) return;
    report(findingOf({ ...open, blocker, proven: open.proven && (dip !== null || Boolean(blocker)) }, now, null, null));
  },
};

/** A cut this soon after the replicas were lowered is part of that change. */
const RESCALE_SECONDS = 10;

const lowersReplicas = (event: FrameEvent): boolean =>
  event.type === 'action' &&
  event.action === 'scale' &&
  Number(event.changes?.[0]?.to) < Number(event.changes?.[0]?.from);

/** A log is left out: it opens on counters that it has not shown yet. */
function noteOpening(state: Availability, frame: Frame, available: number, floor: number): void {
  const mayBeDip = state.bar === null && frame.capacity.from !== 'log' && frame.progress?.beganAs !== 'first-deploy';
  if (mayBeDip)
    state.opening = { ...beginDip(frame, available, floor), inherited: true, atRest: opensShortAtRest(frame) };
  if (available >= floor) state.opening = null;
  if (!state.opening) return;
  if (blockerAt(frame, frame.at) || frame.condition === 'failed')
    Object.assign(state, { bar: floor, dip: state.opening, opening: null });
  else deepen(state.opening, frame, available, floor, []);
}

/** The losses that count against the floor. A cut that was sound when it was made is not to blame for what came after. */
function blameFor(state: Availability, { losses, decisions }: Frame, short: number): readonly Loss[] {
  if (decisions.some(({ seen }) => seen.kind === 'resize' && Number(seen.to) < Number(seen.from)))
    state.lostSinceCut = [];
  if (!losses.length) return losses;
  const outside = losses.filter(({ cause }) => cause === 'external');
  const earlier = state.lostSinceCut.filter(({ at }) =>
    losses.some((loss) => loss.how === 'scaled-down' && compareTimes(loss.at, at) <= 0),
  );
  state.lostSinceCut = [...state.lostSinceCut, ...outside].slice(-MOST_LOSSES);
  if (sum(earlier, ({ pods }) => pods) < short) return losses;
  return state.dip ? outside : [...earlier, ...outside];
}

const MOST_LOSSES = 50;

const countAt = ({ ref, at, capacity: { desired } }: Frame, available: number): Dip['lowest'] => ({
  ...cite('symptom', { ref, at, text: `${outOf(available, desired)} available` }),
  available,
});

const outOf = (available: number, desired: number | null): string =>
  desired === null ? plural(available, 'pod') : `${available} of ${plural(desired, 'pod')}`;

function beginDip(frame: Frame, available: number, bar: number): Dip {
  const { capacity } = frame;
  const floor = promisedBy(capacity);
  return {
    began: originOf(frame),
    floor,
    bar,
    desired: capacity.desired,
    guessed: (capacity.floor?.min ?? 0) < floor,
    fromLog: capacity.from === 'log',
    inherited: false,
    proven: false,
    doubt: undefined,
    lowest: countAt(frame, available),
    triggers: [],
    losses: [],
    levels: [],
  };
}

function deepen(dip: Dip, frame: Frame, available: number, bar: number, losses: readonly Loss[]): void {
  if (available < dip.lowest.available) dip.lowest = countAt(frame, available);
  if (dip.levels.at(-1)?.short !== bar - available)
    dip.levels.push({ at: frame.at, available, short: bar - available });
  for (const loss of losses) addLoss(dip.losses, loss);
  const seen = blockerAt(frame, frame.at);
  if (seen && (seen.blocker.reason !== dip.blocker?.blocker.reason || seen.blocker.pods >= dip.blocker.blocker.pods))
    dip.blocker = seen;

  // Without evidence of it, no budget is presumed that lets every pod go.
  const certainBar = Math.min(bar, Math.max(frame.capacity.floor?.min ?? 0, 1));
  const byController = losses.some(({ cause }) => cause === 'controller');
  const proves = isDeep(available, certainBar) || (byController && available < certainBar);
  const doubt = damageTo(frame.damage, ['pods']) ?? null;
  if (dip.doubt === undefined || (proves && !dip.proven) || (!doubt && proves === dip.proven)) dip.doubt = doubt;
  dip.proven ||= proves;
  // The resizes that a damaged record lacks would have given the budget.
  const budgetUnseen = !dip.proven && isDeep(available, bar) && damageTo(frame.damage, ['sizes']);
  if (budgetUnseen) Object.assign(dip, { proven: true, doubt: budgetUnseen });
}

function recoveryOf(dip: Dip, { ref, at, capacity }: Frame, available: number, bar: number): RawEvidence {
  const back = `${outOf(available, available > (capacity.desired ?? 0) ? null : capacity.desired)} available again`;
  return cite('symptom', { ref, at, text: available >= dip.bar ? back : `the minimum falls to ${bar}` });
}

function severityOf({ proven, began, inherited }: Dip, cause: Cause): Severity {
  if (proven) return 'error';
  return began.update !== null || inherited || cause === 'controller' ? 'warning' : 'note';
}

/** The pods that one cut takes go one by one, and are one loss. */
function addLoss(losses: Loss[], loss: Loss): void {
  const last = losses.at(-1);
  if (!last || !isSameRecord(last.ref, loss.ref)) losses.push(loss);
  else losses[losses.length - 1] = { ...loss, pods: last.pods + loss.pods };
}

const doubtAbout = ({ fromLog }: Dip): string =>
  fromLog
    ? 'The minimum assumes the default maxUnavailable: --spec would settle it.'
    : 'The minimum is a guess, since the record does not state maxUnavailable.';

const UNEXPLAINED_OPENING = {
  cause: 'unknown',
  why: 'The record does not show whether the missing pods are still starting.',
  advice: 'Add the pods and their Events: rollout-replay why fetches them.',
} as const;

function findingOf(dip: Dip, end: Instant | null, recovery: RawEvidence | null, recovered: number | null): RawFinding {
  const { began, bar, lowest, losses, blocker } = dip;
  const from = began.at;
  const spans = dip.levels.map((level, i) => ({
    ...level,
    seconds: secondsBetween(level.at, dip.levels[i + 1]?.at ?? end),
  }));
  const seconds = secondsBetween(from, end);
  const atLowest = sum(spans, (span) => (span.available === lowest.available ? span.seconds : 0));
  const { cause, why, advice } =
    dip.inherited && !blocker && !losses.length ? UNEXPLAINED_OPENING : explainLosses(losses, dip);
  const byController = cause === 'controller';
  const doubt = dip.guessed && !dip.proven ? ` ${doubtAbout(dip)}` : '';

  const cited: RawEvidence[] = [];
  const decisive = byController && losses.length > 6 ? losses.filter(({ cause }) => cause === 'controller') : losses;
  for (const loss of decisive) keepFew(cited, cite('cause', loss));
  if (blocker && !losses.length) cited.push(cite('cause', blockerNote(blocker)));
  const isCited =
    losses.length > 0 &&
    cited.some(({ ref, at }) => at === lowest.at || (ref.source === lowest.ref.source && ref.line === lowest.ref.line));

  return {
    began,
    doubt: dip.doubt,
    severity: severityOf(dip, cause),
    cause,
    message: describe(dip, atLowest, seconds, recovery === null),
    why: why + doubt,
    advice,
    from,
    to: recovery && end,
    ongoing: recovery === null,
    facts: {
      floor: dip.floor,
      desired: dip.desired,
      lowest: lowest.available,
      seconds: round(seconds),
      podSeconds: round(sum(spans, (span) => span.short * span.seconds)),
      ...(!(dip.inherited && !seconds) && {
        profile: [bar, ...profileOf(spans, seconds), ...(recovered === null ? [] : [recovered])],
      }),
      ...(blocker && !byController && { blocker: blocker.blocker }),
    },
    evidence: [
      ...(byController ? dip.triggers : []),
      ...cited,
      ...(isCited ? [] : [lowest]),
      ...(recovery ? [recovery] : []),
    ],
    tags: losses.flatMap(({ tags = [] }) => tags),
  };
}

function describe(
  { lowest: { available }, bar, desired, inherited }: Dip,
  atLowest: number,
  seconds: number,
  ongoing: boolean,
): string {
  const pods = outOf(available, desired);
  const minimum = bar === desired ? '' : ` (minimum ${bar})`;
  const whole = formatDuration(seconds);
  if (inherited && ongoing && atLowest === seconds)
    return `${pods} ${available === 1 ? 'is' : 'are'} available${minimum}.`;
  const fell = `Availability ${inherited ? 'was as low as' : 'fell to'} ${pods}${minimum}`;
  if (ongoing) return `${fell}, and is still under ${bar} when the record ends${seconds ? `, ${whole} later` : ''}.`;
  if (!seconds) return `${fell} for a moment.`;
  const low = formatDuration(atLowest);
  if (low === whole) return `${fell} for ${whole}.`;
  return `${fell}${atLowest ? ` for ${low}` : ''}, and was under ${bar} for ${whole}.`;
}

const round = (value: number): number => Math.round(value * 1e6) / 1e6;

/** The fewest available pods in each of 20 equal parts of the dip. */
function profileOf(spans: { available: number; seconds: number }[], seconds: number): number[] {
  const parts = 20;
  const profile = Array<number>(parts).fill(Infinity);
  const total = seconds || spans.length;
  let start = 0;
  for (const span of spans) {
    const first = Math.min(parts - 1, Math.floor((start / total) * parts));
    start += seconds ? span.seconds : 1;
    const last = Math.min(parts, Math.max(first + 1, Math.ceil((start / total) * parts)));
    for (let i = first; i < last; i++) profile[i] = Math.min(profile[i] ?? Infinity, span.available);
  }
  return profile;
}
