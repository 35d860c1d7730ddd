// Where a pipeline's server can show a finding: it knows files only by their paths from the repository's root.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Evidence, Finding } from '../core/report.js';
import { keyEvidence } from './phrases.js';

export interface Checkout {
  /** The folder that holds the repository. */
  root: string;
}

/** With forward slashes. Null for stdin, and for a file elsewhere. */
export function pathInRepository(path: string, { root }: Checkout): string | null {
  const parts = relative(root, resolve(path)).split(sep);
  return path === '-' || parts[0] === '..' || isAbsolute(parts.join(sep)) ? null : parts.join('/');
}

/** The line to point at: a manifest's if one is cited, since a recording is seldom committed. */
export function placeOf(finding: Finding, checkout: Checkout): Evidence | undefined {
  const within = finding.evidence.filter(({ path }) => pathInRepository(path, checkout) !== null);
  // A manifest's lines have no time.
  const manifests = within.filter(({ path }) => within.every((cited) => cited.path !== path || cited.time === null));
  const evidence = [manifests, within].find(({ length }) => length) ?? finding.evidence;
  return keyEvidence({ ...finding, evidence });
}
