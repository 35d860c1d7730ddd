import { raiseBar } from '../core/bar.js';
import { sum } from '../core/collections.js';
import { type Damage, damageTo } from '../core/damage.js';
import type { Frame, Loss } from '../core/frame.js';
import { isSameRecord } from '../core/record.js';
import type { Cause, Severity } from '../core/report.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { explainLosses } from './losses.js';
import { type Origin, type RawEvidence, type RawFinding, type Rule, cite, keepFew, originOf } from './rule.js';

interface Dip {
  began: Origin;
  floor: number;
  bar: number;
  /** The floor is the default's, and the evidence allows a lower one. */
  guessed: boolean;
  fromLog: boolean;
  /** It is bad enough for an error under every floor that the evidence allows. */
  proven: boolean;
  /** The damage that it rests on; null once a whole stretch of the record has shown it as bad as it is. */
  doubt: Damage | null | undefined;
  lowest: RawEvidence & { available: number };
  triggers: RawEvidence[];
  losses: Loss[];
  levels: { at: Instant | null; available: number; short: number }[];
}

const isDeep = (available: number, bar: number): boolean =>
  available < bar && (available === 0 || (bar - available > 1 && available <= bar / 2));

interface Availability {
  bar: number;
  dip: Dip | null;
}

/** Available pods fall below the floor. */
export const availabilityDip: Rule<Availability> = {
  id: 'availability-dip',
  init: () => ({ bar: 0, dip: null }),
  frame(state, frame, context) {
    const { floor, likelyFloor, available } = frame.capacity;
    if (available === null) return;
    const promised = floor ? (likelyFloor ?? floor.min) : 0;
    const scaledAway = sum(frame.losses, ({ pods, cause }) => (cause === 'controller' ? pods : 0));
    const beforeScaling = available + scaledAway;
    state.bar = raiseBar(state.bar, beforeScaling, promised);
    const { bar } = state;
    if (state.dip && beforeScaling >= bar) {
      context.report(findingOf(state.dip, frame.at, recoveryOf(state.dip, frame, beforeScaling, bar), beforeScaling));
      state.dip = null;
    }
    if (!floor || available >= bar) return;

    const lowest = {
      ...cite('symptom', { ref: frame.ref, at: frame.at, text: `${available} of ${bar} available` }),
      available,
    };
    state.dip ??= {
      began: originOf(frame),
      floor: promised,
      bar,
      guessed: floor.min < promised,
      fromLog: frame.capacity.from === 'log',
      proven: false,
      doubt: undefined,
      lowest,
      triggers: context.triggers(frame),
      losses: [],
      levels: [],
    };
    const { dip } = state;
    if (available < dip.lowest.available) dip.lowest = lowest;
    if (dip.levels.at(-1)?.short !== bar - available)
      dip.levels.push({ at: frame.at, available, short: bar - available });
    for (const loss of frame.losses) addLoss(dip.losses, loss);
    // Without evidence of it, no budget is presumed that lets every pod go.
    const certainBar = Math.min(bar, Math.max(floor.min, 1));
    const byController = frame.losses.some(({ cause }) => cause === 'controller');
    const proves = isDeep(available, certainBar) || (byController && available < certainBar);
    const doubt = damageTo(frame.damage, ['pods']) ?? null;
    if (dip.doubt === undefined || (proves && !dip.proven) || (!doubt && proves === dip.proven)) dip.doubt = doubt;
    dip.proven ||= proves;
    // The resizes that a damaged record lacks would have given the budget.
    const budgetUnseen = !dip.proven && isDeep(available, bar) && damageTo(frame.damage, ['sizes']);
    if (budgetUnseen) Object.assign(dip, { proven: true, doubt: budgetUnseen });
  },
  tick({ dip }, now, { report }) {
    if (dip) report(findingOf(dip, now, null, null));
  },
};

function recoveryOf(dip: Dip, { ref, at }: Frame, available: number, bar: number): RawEvidence {
  const back = available > dip.bar ? `${available} available` : `${available} of ${dip.bar}`;
  return cite('symptom', { ref, at, text: available >= dip.bar ? `${back} again` : `the floor falls to ${bar}` });
}

function severityOf({ proven, began }: Dip, cause: Cause): Severity {
  if (proven) return 'error';
  return began.update !== null || cause === 'controller' ? 'warning' : 'note';
}

/** The pods that one cut takes go one by one, and are one loss. */
function addLoss(losses: Loss[], loss: Loss): void {
  const last = losses.at(-1);
  if (!last || !isSameRecord(last.ref, loss.ref)) losses.push(loss);
  else losses[losses.length - 1] = { ...loss, pods: last.pods + loss.pods };
}

const doubtAbout = ({ fromLog }: Dip): string =>
  fromLog
    ? 'The floor assumes the default maxUnavailable: --spec would settle it.'
    : 'The floor is a guess, since the record does not state maxUnavailable.';

function findingOf(dip: Dip, end: Instant | null, recovery: RawEvidence | null, recovered: number | null): RawFinding {
  const { began, bar, lowest, losses } = dip;
  const from = began.at;
  const spans = dip.levels.map((level, i) => ({
    ...level,
    seconds: secondsBetween(level.at, dip.levels[i + 1]?.at ?? end),
  }));
  const seconds = secondsBetween(from, end);
  const atLowest = sum(spans, (span) => (span.available === lowest.available ? span.seconds : 0));
  const { cause, why, advice } = explainLosses(losses);
  const byController = cause === 'controller';
  const severity = severityOf(dip, cause);
  const doubt = dip.guessed && !dip.proven ? ` ${doubtAbout(dip)}` : '';
  const cited: RawEvidence[] = [];
  const decisive = byController && losses.length > 6 ? losses.filter(({ cause }) => cause === 'controller') : losses;
  for (const loss of decisive) keepFew(cited, cite('cause', loss));
  const isCited = cited.some(
    ({ ref, at }) => at === lowest.at || (ref.source === lowest.ref.source && ref.line === lowest.ref.line),
  );
  return {
    began,
    doubt: dip.doubt,
    severity,
    cause,
    message: describe(lowest.available, bar, atLowest, seconds, recovery === null),
    why: why + doubt,
    advice,
    from,
    to: recovery && end,
    ongoing: recovery === null,
    facts: {
      floor: dip.floor,
      lowest: lowest.available,
      seconds: round(seconds),
      podSeconds: round(sum(spans, (span) => span.short * span.seconds)),
      profile: [bar, ...profileOf(spans, seconds), ...(recovered === null ? [] : [recovered])],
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

function describe(lowest: number, bar: number, atLowest: number, seconds: number, ongoing: boolean): string {
  const fell = `Availability fell to ${lowest} of ${bar}`;
  if (ongoing)
    return `${fell}, and is still under ${bar} when the record ends${seconds ? `, ${formatDuration(seconds)} later` : ''}.`;
  if (!seconds) return `${fell} for a moment.`;
  const low = formatDuration(atLowest);
  const whole = formatDuration(seconds);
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
