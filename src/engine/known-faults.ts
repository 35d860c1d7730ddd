import type { Fault, KnownFaults } from '../core/controller.js';
import { intersect } from '../core/range.js';
import { parseVersion } from '../core/release.js';
import type { KnownFault } from '../core/report.js';
import type { Origin, RawFinding } from '../rules/rule.js';

export const versionsOf = ({ since, fixedIn }: Fault): { min: number; max: number } => ({
  min: parseVersion(since ?? '') ?? 0,
  max: (parseVersion(fixedIn ?? '') ?? Infinity) - 1,
});

/** The known fault behind a finding that a general rule made: by its behaviour, if the version allows. */
export function faultBehind(
  { list }: KnownFaults,
  rule: string,
  { began, cause, tags = [] }: Pick<RawFinding, 'cause' | 'tags'> & { began: Pick<Origin, 'versions'> },
): Fault | undefined {
  if (cause !== 'controller') return undefined;
  return list.find(
    (fault) => fault.shows[rule]?.every((tag) => tags.includes(tag)) && intersect(versionsOf(fault), began.versions),
  );
}

export const describeFault = (
  { project, url }: KnownFaults,
  { upstream, title, affects, fixedIn }: Fault,
): KnownFault => ({
  project,
  upstream,
  title,
  affects,
  fixedIn,
  url: `${url}${upstream}`,
});
