import { sum } from '../core/collections.js';
import type { Frame, Loss } from '../core/frame.js';
import type { Severity } from '../core/report.js';
import type { Moment } from '../core/segment.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { explainLosses } from './losses.js';
import { type RawEvidence, type RawFinding, type Rule, cite, keepFew } from './rule.js';
import { trackTriggers } from './triggers.js';

interface Dip {
  began: Moment;
  floor: number;
  bar: number;
  /** The floor is the default's, and the evidence allows a lower one. */
  guessed: boolean;
  /** It is bad enough for an error under every floor that the evidence allows. */
  proven: boolean;
  lowest: RawEvidence & { available: number };
  triggers: RawEvidence[];
  losses: Loss[];
  levels: { at: Instant | null; available: number; short: number }[];
}

const isDeep = (available: number, bar: number): boolean =>
  available < bar && (available === 0 || (bar - available > 1 && available <= bar / 2));

/** Available pods fall below the floor. The bar follows the pods up to the floor, so only losing ground counts. */
export const availabilityDip: Rule = {
  id: 'availability-dip',
  watch(report) {
    const triggers = trackTriggers();
    let bar = 0;
    let dip: Dip | null = null;

    function close({ ref, at }: Frame, available: number): void {
      if (!dip) return;
      const back = available > dip.bar ? `${available} available` : `${available} of ${dip.bar}`;
      const text = available >= dip.bar ? `${back} again` : `the floor falls to ${bar}`;
      report(findingOf(dip, at, cite('symptom', { ref, at, text }), available));
      dip = null;
    }

    return {
      next(moment) {
        const { frame } = moment;
        const { floor, likelyFloor, available } = frame.capacity;
        triggers.next(frame);
        if (available === null) return;
        const promised = floor ? (likelyFloor ?? floor.min) : 0;
        const cuts = frame.losses.filter(({ cause }) => cause === 'controller');
        const beforeCuts = available + sum(cuts, ({ pods }) => pods);
        bar = Math.min(promised, Math.max(bar, beforeCuts));
        if (dip && beforeCuts >= bar) close(frame, beforeCuts);
        if (!floor || available >= bar) return;

        const lowest = {
          role: 'symptom' as const,
          ref: frame.ref,
          at: frame.at,
          text: `${available} of ${bar} available`,
          available,
        };
        dip ??= {
          began: moment,
          floor: promised,
          bar,
          guessed: floor.min < promised,
          proven: false,
          lowest,
          triggers: triggers.before(frame),
          losses: [],
          levels: [],
        };
        if (available < dip.lowest.available) dip.lowest = lowest;
        if (dip.levels.at(-1)?.short !== bar - available)
          dip.levels.push({ at: frame.at, available, short: bar - available });
        for (const loss of frame.losses) addLoss(dip.losses, loss);
        // Without a sign of it, no budget is presumed that lets every pod go.
        const certainBar = Math.min(bar, Math.max(floor.min, 1));
        dip.proven ||= isDeep(available, certainBar) || (cuts.length > 0 && available < certainBar);
      },
      end(at) {
        if (dip) report(findingOf(dip, at, null, null));
      },
    };
  },
};

/** The pods that one cut takes go one by one, and are one loss. */
function addLoss(losses: Loss[], loss: Loss): void {
  const last = losses.at(-1);
  if (last?.ref.source !== loss.ref.source || last.ref.record !== loss.ref.record) losses.push(loss);
  else losses[losses.length - 1] = { ...loss, pods: last.pods + loss.pods };
}

const doubtAbout = ({ controller }: Frame): string =>
  controller.name === 'argo-rollouts'
    ? 'The floor assumes the default maxUnavailable: --spec would settle it.'
    : 'The floor is a guess, since the record does not state maxUnavailable.';

function findingOf(dip: Dip, end: Instant | null, recovery: RawEvidence | null, recovered: number | null): RawFinding {
  const { began, bar, lowest, losses } = dip;
  const from = began.frame.at;
  const spans = dip.levels.map((level, i) => ({
    ...level,
    seconds: secondsBetween(level.at, dip.levels[i + 1]?.at ?? end),
  }));
  const seconds = secondsBetween(from, end);
  const atLowest = sum(spans, (span) => (span.available === lowest.available ? span.seconds : 0));
  const { cause, why, advice } = explainLosses(losses);
  const byController = cause === 'controller';
  const severity: Severity = dip.proven ? 'error' : began.update !== null || byController ? 'warning' : 'note';
  const doubt = dip.guessed && !dip.proven ? ` ${doubtAbout(began.frame)}` : '';
  const cited: RawEvidence[] = [];
  const telling = byController && losses.length > 6 ? losses.filter(({ cause }) => cause === 'controller') : losses;
  for (const loss of telling) keepFew(cited, cite('cause', loss));
  const isCited = cited.some(
    ({ ref, at }) => at === lowest.at || (ref.source === lowest.ref.source && ref.line === lowest.ref.line),
  );
  return {
    began,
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
  const [low, whole] = [formatDuration(atLowest), formatDuration(seconds)];
  if (low === whole) return `${fell} for ${whole}.`;
  return `${fell}${atLowest ? ` for ${low}` : ''}, and was under ${bar} for ${whole}.`;
}

const round = (value: number): number => Math.round(value * 1e6) / 1e6;

/** The fewest available pods in each of 20 equal parts of the dip. */
function profileOf(spans: { available: number; seconds: number }[], seconds: number): number[] {
  const parts = 20;
  const profile = Array<number>(parts).fill(Infinity);
  const [total, lengthOf] = seconds ? [seconds, (span: number) => span] : [spans.length, () => 1];
  let start = 0;
  for (const span of spans) {
    const first = Math.min(parts - 1, Math.floor((start / total) * parts));
    start += lengthOf(span.seconds);
    const last = Math.min(parts, Math.max(first + 1, Math.ceil((start / total) * parts)));
    for (let i = first; i < last; i++) profile[i] = Math.min(profile[i] ?? Infinity, span.available);
  }
  return profile;
}
