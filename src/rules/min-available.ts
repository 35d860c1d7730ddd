// The part of `policy` that holds a workload to the user's own floor.
import type { Frame, Loss } from '../core/frame.js';
import type { Range } from '../core/range.js';
import type { Moment } from '../core/segment.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { explainLosses } from './losses.js';
import { type RawEvidence, type RawFinding, type Watcher, cite } from './rule.js';

interface Shortfall {
  began: Moment;
  required: number;
  lowest: RawEvidence & { available: number };
  losses: Loss[];
}

/** A share rounds up. It is a range where the replicas are. */
function podsRequired(minAvailable: number | string, { progress }: Frame): Range {
  const amount = parseFloat(String(minAvailable));
  if (!String(minAvailable).endsWith('%') || !amount) return { min: amount, max: amount };
  const { min = 0, max = Infinity } = progress?.settings.replicas ?? {};
  return { min: Math.ceil((min * amount) / 100), max: Math.ceil((max * amount) / 100) };
}

function shortfallAt(began: Moment, available: number, required: number): Shortfall {
  const { ref, at } = began.frame;
  const lowest = {
    ...cite('symptom', { ref, at, text: `${available} available, of ${required} required` }),
    available,
  };
  return { began, required, lowest, losses: [] };
}

/** As in `availability-dip`, the bar follows the pods up after a first deploy or a scale-up. They must get there. */
export function watchMinAvailable(report: (finding: RawFinding) => void, minAvailable: number | string): Watcher {
  let [bar, lastRequired] = [0, 0];
  /** The record opened below the floor, for a reason that it does not show. */
  let openedShort: boolean | null = null;
  let lastUpdate: number | null = null;
  let shortfall: Shortfall | null = null;
  let climbing: Shortfall | null = null;
  /** By update: the first moment that leaves the answer open, and whether any moment was counted. */
  const updates = new Map<number, { began: Moment; counted: boolean; doubt: Moment | null }>();

  return {
    next(moment) {
      const { frame, update } = moment;
      const { progress, ref, at } = frame;
      const { available } = frame.capacity;
      if (progress?.strategy === 'job') return;
      const { min: required, max } = podsRequired(minAvailable, frame);
      const isFirstDeploy = update !== null && progress?.beganAs === 'first-deploy';
      if (update !== null && !isFirstDeploy && (updates.has(update) || !progress?.settled)) {
        const seen = updates.get(update) ?? { began: moment, counted: false, doubt: null };
        seen.counted ||= available !== null;
        if (available !== null && available >= required && available < max) seen.doubt ??= moment;
        updates.set(update, seen);
      }
      if (available === null) return;

      const begins = update !== null && update !== lastUpdate;
      if (begins && isFirstDeploy) bar = 0;
      else if (begins && openedShort) bar = lastRequired;
      openedShort = (openedShort ?? !isFirstDeploy) && available < required;
      bar = Math.min(required, Math.max(bar, available));
      [lastUpdate, lastRequired] = [update, required];

      const now = available < required ? shortfallAt(moment, available, required) : null;
      climbing = now && (climbing ?? now);
      if (now && available < bar) {
        shortfall ??= now;
        if (available < shortfall.lowest.available) shortfall.lowest = now.lowest;
        shortfall.losses.push(...frame.losses);
      } else if (shortfall) {
        report(findingOf(shortfall, minAvailable, at, cite('symptom', { ref, at, text: `${available} available` })));
        shortfall = null;
      }
    },
    end(at) {
      const open = shortfall ?? climbing;
      if (open) report(findingOf(open, minAvailable, at, null));
      for (const { began, counted, doubt } of updates.values()) {
        if (!counted) report(unknowable(began, minAvailable, 'the available pods during this update'));
        else if (doubt) report(unknowable(doubt, minAvailable, 'how many replicas were wanted'));
      }
    },
  };
}

function findingOf(
  { began, required, lowest, losses }: Shortfall,
  minAvailable: number | string,
  end: Instant | null,
  recovery: RawEvidence | null,
): RawFinding {
  const seconds = secondsBetween(began.frame.at, end);
  const share = String(minAvailable).endsWith('%') ? ` (${minAvailable})` : '';
  const lasted = recovery ? `for ${seconds ? formatDuration(seconds) : 'a moment'}` : 'until the record ends';
  const { cause, why, advice } = explainLosses(losses);
  const byController = cause === 'controller';
  return {
    began,
    key: 'minAvailable',
    severity: 'error',
    cause,
    message: `Availability was as low as ${lowest.available}, and under the policy’s ${required}${share} ${lasted}.`,
    why: losses.length ? (byController ? 'The controller scaled pods away.' : why) : undefined,
    advice: byController ? 'Check that maxUnavailable keeps as many pods as the policy requires.' : advice,
    from: began.frame.at,
    to: recovery && end,
    ongoing: recovery === null,
    facts: { requirement: 'minAvailable', floor: required, lowest: lowest.available, seconds },
    evidence: [...losses.slice(0, 1).map((loss) => cite('cause', loss)), lowest, ...(recovery ? [recovery] : [])],
  };
}

function unknowable(began: Moment, minAvailable: number | string, what: string): RawFinding {
  const { ref, at } = began.frame;
  return {
    began,
    key: 'minAvailable unknown',
    severity: 'error',
    cause: 'unknown',
    message: `The policy requires ${minAvailable} available, and the record does not show ${what}.`,
    advice: 'Give the manifest with --spec, or add a watch or an audit log.',
    from: at,
    to: at,
    facts: { requirement: 'minAvailable' },
    evidence: [cite('symptom', { ref, at, text: 'the update is under way' })],
  };
}
