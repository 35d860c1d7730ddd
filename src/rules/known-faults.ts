import { CATALOGUE, type Fault } from '../controllers/argo/faults.js';
import { intersect } from '../core/range.js';
import { parseVersion } from '../core/release.js';
import type { KnownFault } from '../core/report.js';
import type { RawFinding } from './rule.js';

const versionsOf = ({ since, fixedIn }: Fault): { min: number; max: number } => ({
  min: parseVersion(since ?? '') ?? 0,
  max: (parseVersion(fixedIn ?? '') ?? Infinity) - 1,
});

/** The catalogue's entry for a finding that a general rule made: by its behaviour, if the version allows. */
export function faultBehind(rule: string, { began, cause, tags = [] }: RawFinding): Fault | undefined {
  const { name, versions } = began.frame.controller;
  if (name !== 'argo-rollouts' || cause !== 'controller') return undefined;
  return CATALOGUE.find(
    (fault) => fault.shows[rule]?.every((sign) => tags.includes(sign)) && intersect(versionsOf(fault), versions),
  );
}

export const describeFault = ({ upstream, title, affects, fixedIn }: Fault): KnownFault => ({
  project: 'argo-rollouts',
  upstream,
  title,
  affects,
  fixedIn,
  url: `https://github.com/argoproj/argo-rollouts/issues/${upstream}`,
});
