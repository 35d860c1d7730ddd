import type { Moment } from './domain/segment.js';
import { parseVersion } from './domain/version.js';
import type { RuleDraft } from './findings.js';
import { faultBehind } from './rules/known-faults.js';
import { simulable, whatIf } from './simulate/what-if.js';

/** Runs a dip that a known fault caused again as the release that fixed it, and says so if the floor then holds. */
export function withWhatIf(workload: string, { rule, draft }: RuleDraft, moments: readonly Moment[]): RuleDraft {
  const fixedIn = rule === 'availability-dip' ? faultBehind(rule, draft)?.fixedIn : null;
  const began = fixedIn ? moments.indexOf(draft.began) : -1;
  if (!fixedIn || began < 0) return { rule, draft };

  // From the last rest before the dip, until the next update after it.
  const rest = moments.findLastIndex(
    ({ frame }, i) => i < began && frame.progress?.settled && frame.capacity.groups.length === 1,
  );
  const key = draft.began.frame.progress?.key;
  const next = moments.findIndex(({ frame }, i) => i > began && frame.progress?.key !== key);
  const frames = simulable(moments.slice(Math.max(0, rest), next < 0 ? undefined : next).map(({ frame }) => frame));
  if (!frames.includes(draft.began.frame)) return { rule, draft };

  const lowestAs = (version?: number): number => whatIf(workload, frames, { version }).simulated.lowestAvailable;
  const [lowest, floor] = [lowestAs(parseVersion(fixedIn) ?? undefined), Number(draft.facts?.floor)];
  // A simulation that does not show the dip on the recorded release shows nothing by lacking it on another.
  if (lowest < floor || lowestAs() >= floor) return { rule, draft };
  return { rule, draft: { ...draft, facts: { ...draft.facts, simulated: { version: fixedIn, lowest } } } };
}
