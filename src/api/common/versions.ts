import { InputError } from '../../core/errors.js';
import type { Range } from '../../core/range.js';
import { parseVersion, releases } from '../../core/release.js';

export interface VersionOptions {
  /** Override what is inferred: `1.6.4`, or `1.34` for any of its patches. */
  argoVersion?: string;
  kubernetesVersion?: string;
}

function rangeOf(text: string | undefined, of: string): Range | undefined {
  if (text === undefined) return undefined;
  if (parseVersion(text) === null)
    throw new InputError(`"${text}" is not a version of ${of}: write it as 1.9 or 1.9.1.`);
  return releases(text, text);
}

export const givenVersions = (options: VersionOptions): { argoVersion?: Range; kubernetesVersion?: Range } => ({
  argoVersion: rangeOf(options.argoVersion, 'Argo Rollouts'),
  kubernetesVersion: rangeOf(options.kubernetesVersion, 'Kubernetes'),
});
