import { parseVersion } from '../core/release.js';
import type { Moment } from '../core/segment.js';
import { faultBehind } from '../rules/known-faults.js';
import { simulable, whatIf } from '../simulate/what-if.js';
import type { RuleFinding } from './findings.js';

/** Runs a dip that a known fault caused again as the release that fixed it, and says so if the floor then holds. */
export function withWhatIf(workload: string, { rule, finding }: RuleFinding, moments: readonly Moment[]): RuleFinding {
  const fixedIn = rule === 'availability-dip' ? faultBehind(rule, finding)?.fixedIn : null;
  const began = fixedIn ? moments.indexOf(finding.began) : -1;
  if (!fixedIn || began < 0) return { rule, finding };

  // From the last rest before the dip, until the next update after it.
  const rest = moments.findLastIndex(
    ({ frame }, i) => i < began && frame.progress?.settled && frame.capacity.groups.length === 1,
  );
  const key = finding.began.frame.progress?.key;
  const next = moments.findIndex(({ frame }, i) => i > began && frame.progress?.key !== key);
  const frames = simulable(moments.slice(Math.max(0, rest), next < 0 ? undefined : next).map(({ frame }) => frame));
  if (!frames.includes(finding.began.frame)) return { rule, finding };

  const lowestAs = (version?: number): number => whatIf(workload, frames, { version }).simulated.lowestAvailable;
  const [lowest, floor] = [lowestAs(parseVersion(fixedIn) ?? undefined), Number(finding.facts?.floor)];
  // A simulation that does not show the dip on the recorded release shows nothing by lacking it on another.
  if (lowest < floor || lowestAs() >= floor) return { rule, finding };
  return { rule, finding: { ...finding, facts: { ...finding.facts, simulated: { version: fixedIn, lowest } } } };
}
