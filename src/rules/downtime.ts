// No pod is available, and the spec allows that. Where it does not, that is a dip.
import type { Frame } from '../core/frame.js';
import type { Cause } from '../core/report.js';
import { type Instant, formatDuration, secondsBetween } from '../core/time.js';
import { plural } from '../core/words.js';
import { explainLosses } from './losses.js';
import { type Origin, type RawEvidence, type RawFinding, type Rule, cite, originOf } from './rule.js';

interface Outage {
  began: Origin;
  desired: number | null;
  /** The spec's own doing, unless the last pod was lost from outside. */
  cause: Cause;
  why: string;
  advice: string | undefined;
  evidence: RawEvidence[];
}

function explain({ capacity, progress, losses }: Frame): Pick<Outage, 'cause' | 'why' | 'advice'> {
  if (capacity.desired === 0) return { cause: 'configuration', why: 'It was scaled to 0.', advice: undefined };
  if (losses.some(({ cause }) => cause === 'external')) return explainLosses(losses);
  return {
    cause: 'configuration',
    why:
      progress?.strategy === 'recreate'
        ? 'The Recreate strategy stops every old pod before it starts a new one.'
        : 'Its maxUnavailable lets every pod go at once.',
    advice: 'To keep serving through an update, use a rolling update with maxUnavailable below the replicas.',
  };
}

export const downtime: Rule<{ available: number; outage: Outage | null }> = {
  id: 'downtime',
  restsOn: ['pods'],
  init: () => ({ available: 0, outage: null }),

  frame(state, frame, { report, triggers }) {
    const { ref, at, capacity } = frame;
    const { available, floor, desired } = capacity;
    if (available === null) return;
    if (state.outage && available > 0) {
      const evidence = [
        ...state.outage.evidence,
        cite('symptom', { ref, at, text: `${plural(available, 'pod')} available` }),
      ];
      report(findingOf({ ...state.outage, evidence }, at, false));
      state.outage = null;
    } else if (state.available > 0 && available === 0 && floor?.max === 0) {
      const evidence = [...triggers(frame), cite('symptom', { ref, at, text: 'the last available pod goes' })];
      state.outage = { began: originOf(frame), desired, ...explain(frame), evidence };
    }
    state.available = available;
  },

  tick({ outage }, now, { report }) {
    if (outage) report(findingOf(outage, now, true));
  },
};

function findingOf(
  { began, desired, cause, why, advice, evidence }: Outage,
  end: Instant | null,
  ongoing: boolean,
): RawFinding {
  const seconds = secondsBetween(began.at, end);
  const length = seconds ? formatDuration(seconds) : 'a moment';
  const none = desired ? `0 of ${plural(desired, 'pod')} ${desired === 1 ? 'was' : 'were'}` : 'No pod was';
  return {
    began,
    severity: cause === 'configuration' ? 'note' : 'warning',
    cause,
    message: `${none} available for ${length}${ongoing ? ', until the record ends' : ''}${cause === 'configuration' ? ', as the spec allows' : ''}.`,
    why,
    advice,
    from: began.at,
    to: ongoing ? null : end,
    ongoing,
    facts: { desired, seconds },
    evidence,
  };
}
