// The part of `policy` that holds a workload to the user's own floor.
import { raiseBar } from '../core/bar.js';
import { damageTo } from '../core/damage.js';
import type { Frame, Loss } from '../core/frame.js';
import type { Range } from '../core/range.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { explainLosses } from './losses.js';
import { type Origin, type RawEvidence, type RawFinding, type RuleContext, cite, originOf } from './rule.js';

interface Shortfall {
  began: Origin;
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

function shortfallAt(frame: Frame, available: number, required: number): Shortfall {
  const { ref, at } = frame;
  const lowest = {
    ...cite('symptom', { ref, at, text: `${available} available, of ${required} required` }),
    available,
  };
  return { began: originOf(frame), required, lowest, losses: [] };
}

/** An update other than a first deploy, and how well the record shows its pods. */
interface Coverage {
  began: Origin;
  counted: boolean;
  /** The first frame that leaves the answer open. */
  doubt: Origin | null;
}

export interface MinAvailable {
  bar: number;
  lastRequired: number;
  lastUpdate: number | null;
  /** The record opened below the floor, for a reason that it does not show. Null before its first count. */
  openedShort: boolean | null;
  shortfall: Shortfall | null;
  /** The pods are on their way up to the floor, and must get there. */
  climbing: Shortfall | null;
  coverage: Coverage | null;
}

export const initMinAvailable = (): MinAvailable => ({
  bar: 0,
  lastRequired: 0,
  lastUpdate: null,
  openedShort: null,
  shortfall: null,
  climbing: null,
  coverage: null,
});

export function checkMinAvailable(
  state: MinAvailable,
  frame: Frame,
  minAvailable: number | string,
  { report }: RuleContext,
): void {
  const { progress, ref, at, update } = frame;
  const { available } = frame.capacity;
  if (progress?.strategy === 'job') return;
  const { min: required, max } = podsRequired(minAvailable, frame);
  const isFirstDeploy = update !== null && progress?.beganAs === 'first-deploy';

  if (state.coverage && state.coverage.began.update !== update) {
    unknowable(state.coverage, minAvailable).forEach(report);
    state.coverage = null;
  }
  if (update !== null && !isFirstDeploy && (state.coverage || !progress?.settled)) {
    state.coverage ??= { began: originOf(frame), counted: false, doubt: null };
    state.coverage.counted ||= available !== null;
    if (available !== null && available >= required && available < max) state.coverage.doubt ??= originOf(frame);
  }
  if (available === null) return;

  const begins = update !== null && update !== state.lastUpdate;
  if (begins && isFirstDeploy) state.bar = 0;
  else if (begins && state.openedShort) state.bar = state.lastRequired;
  state.openedShort = (state.openedShort ?? !isFirstDeploy) && available < required;
  state.bar = raiseBar(state.bar, available, required);
  state.lastUpdate = update;
  state.lastRequired = required;

  const now = available < required ? shortfallAt(frame, available, required) : null;
  state.climbing = now && (state.climbing ?? now);
  if (now && available < state.bar) {
    state.shortfall ??= now;
    if (available < state.shortfall.lowest.available) state.shortfall.lowest = now.lowest;
    state.shortfall.losses.push(...frame.losses);
  } else if (state.shortfall) {
    report(findingOf(state.shortfall, minAvailable, at, cite('symptom', { ref, at, text: `${available} available` })));
    state.shortfall = null;
  }
}

export function tickMinAvailable(
  { shortfall, climbing, coverage }: MinAvailable,
  now: Instant | null,
  minAvailable: number | string,
  { report }: RuleContext,
): void {
  const open = shortfall ?? climbing;
  if (open) report(findingOf(open, minAvailable, now, null));
  if (coverage) unknowable(coverage, minAvailable).forEach(report);
}

function findingOf(
  { began, required, lowest, losses }: Shortfall,
  minAvailable: number | string,
  end: Instant | null,
  recovery: RawEvidence | null,
): RawFinding {
  const seconds = secondsBetween(began.at, end);
  const share = String(minAvailable).endsWith('%') ? ` (${minAvailable})` : '';
  const lasted = recovery ? `for ${seconds ? formatDuration(seconds) : 'a moment'}` : 'until the record ends';
  const { cause, why, advice } = explainLosses(losses);
  const byController = cause === 'controller';
  const how = byController ? 'The controller scaled pods away.' : why;
  return {
    began,
    key: 'minAvailable',
    doubt: damageTo(began.damage, ['pods']),
    severity: 'error',
    cause,
    message: `Availability was as low as ${lowest.available}, and under the policy’s ${required}${share} ${lasted}.`,
    why: losses.length ? how : undefined,
    advice: byController ? 'Check that maxUnavailable keeps as many pods as the policy requires.' : advice,
    from: began.at,
    to: recovery && end,
    ongoing: recovery === null,
    facts: { requirement: 'minAvailable', floor: required, lowest: lowest.available, seconds },
    evidence: [...losses.slice(0, 1).map((loss) => cite('cause', loss)), lowest, ...(recovery ? [recovery] : [])],
  };
}

function unknowable({ began: first, counted, doubt }: Coverage, minAvailable: number | string): RawFinding[] {
  const began = counted ? doubt : first;
  if (!began) return [];
  const { ref, at } = began;
  const what = counted ? 'how many replicas were wanted' : 'the available pods during this update';
  return [
    {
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
    },
  ];
}
