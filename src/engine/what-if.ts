import type { WorkloadController } from '../core/controller.js';
import type { Frame } from '../core/frame.js';
import { isSameRecord } from '../core/record.js';
import { parseVersion } from '../core/release.js';
import { simulable, simulator } from '../simulate/what-if.js';
import { faultBehind } from './known-faults.js';
import type { RuleFinding } from './rules.js';

/** Runs a dip that a known fault caused again as the release that fixed it, and says so if the floor then holds. */
export function withFixSimulated(
  { faults, closedLoop }: WorkloadController,

  found: RuleFinding,
  frames: readonly Frame[],
): RuleFinding {
  const { rule, finding } = found;
  const fixedIn = rule === 'availability-dip' && faults && faultBehind(faults, rule, finding)?.fixedIn;
  if (!fixedIn || !closedLoop) return found;
  const began = frames.findLastIndex(({ ref, at }) => at === finding.began.at && isSameRecord(ref, finding.began.ref));

  // From the last rest before the dip, until the next update after it.
  const rest = frames.findLastIndex(
    ({ progress, capacity }, i) => i < began && progress?.settled && capacity.groups.length === 1,
  );
  const next = frames.findIndex(({ progress }, i) => i > began && progress?.key !== finding.began.updateKey);
  const stretch = simulable(frames.slice(Math.max(0, rest), next < 0 ? undefined : next));
  if (!stretch.includes(frames[began] as Frame)) return found;

  const simulate = simulator(closedLoop, stretch);
  const lowestAs = (version?: number): number => simulate({ version }).lowestAvailable;
  const lowest = lowestAs(parseVersion(fixedIn) ?? undefined);
  const floor = Number(finding.facts?.floor);
  // A simulation that does not show the dip on the recorded release shows nothing by lacking it on another.
  if (lowest < floor || lowestAs() >= floor) return found;
  return { rule, finding: { ...finding, facts: { ...finding.facts, simulated: { version: fixedIn, lowest } } } };
}
