// The rules' pages, and the known faults.
import { readFile } from 'node:fs/promises';
import { CONTROLLERS } from '../controllers/registry.js';
import type { KnownFaults } from '../core/controller.js';
import { InputError } from '../core/errors.js';
import { intersect } from '../core/range.js';
import type { KnownFault } from '../core/report.js';
import { describeFault, versionsOf } from '../engine/known-faults.js';
import { RULES } from '../rules/index.js';
import { packageFile } from './common/package-files.js';
import { givenVersions } from './common/versions.js';

const IDS = RULES.map(({ id }) => id);

/** A rule's page, in Markdown. */
export async function pageOf(rule: string): Promise<string> {
  if (!IDS.includes(rule)) throw new InputError(`There is no rule named “${rule}”. The rules are ${IDS.join(', ')}.`);
  return readFile(packageFile('docs/rules', `${rule}.md`), 'utf8');
}

/** Each rule, with its page and the paragraph that opens it. */
export const summaries = (): Promise<{ id: string; summary: string; page: string }[]> =>
  Promise.all(
    IDS.map(async (id) => {
      const page = await pageOf(id);
      return { id, summary: page.split(/\r?\n/)[2] ?? '', page };
    }),
  );

export type ExplainedFault = KnownFault & { rules: string[]; workaround: string };

/** Those with this upstream number, or those of Argo Rollouts that affect any of these releases. */
export function faultsMatching(wanted: { upstream: number } | { argoVersion: string }): ExplainedFault[] {
  const versions = 'argoVersion' in wanted ? givenVersions(wanted).argoVersion : undefined;
  const found = CONTROLLERS.flatMap(({ faults, releaseOption }) =>
    (faults?.list ?? [])
      .filter((fault) =>
        'upstream' in wanted
          ? fault.upstream === wanted.upstream
          : releaseOption === 'argoVersion' && versions && intersect(versionsOf(fault), versions),
      )
      .map((fault) => ({
        ...describeFault(faults as KnownFaults, fault),
        rules: Object.keys(fault.shows),
        workaround: fault.workaround,
      })),
  );
  if ('upstream' in wanted && !found.length)
    throw new InputError(
      `No known fault has the number ${wanted.upstream}. explain --argo-version 1.6.4 lists those of a release.`,
    );
  return found;
}
