// Parts of a report in words, the same in every format.
import { sum } from '../domain/collections.js';
import { isObject } from '../domain/json.js';
import type { Controller, Finding, Report, Setting, Update, Workload } from '../domain/report.js';
import { SEVERITIES } from '../domain/verdict.js';
import { plural } from '../domain/words.js';

export interface Placed {
  finding: Finding;
  workload: Workload | null;
}

const depth = ({ facts: { floor, lowest } }: Finding): number => (floor ? 1 - Number(lowest) / Number(floor) : 0);
const rank = ({ severity, ignored }: Finding): number =>
  ignored === null ? SEVERITIES.indexOf(severity) : SEVERITIES.length;

/** Every finding, worst first: by severity, then by the share of pods lost, then the controller's own doing. */
export const worstFirst = ({ workloads, findings }: Report): Placed[] =>
  [
    ...workloads.flatMap((workload) => workload.findings.map((finding) => ({ finding, workload }))),
    ...findings.map((finding) => ({ finding, workload: null })),
  ].sort(
    ({ finding: a }, { finding: b }) =>
      rank(a) - rank(b) || depth(b) - depth(a) || Number(b.cause === 'controller') - Number(a.cause === 'controller'),
  );

export const updateInWords = ({ revision, strategy, outcome }: Update): string =>
  [revision && `revision ${revision}`, strategy, outcome].filter(Boolean).join(', ');

export function countsInWords(findings: readonly Finding[]): string {
  const counted = findings.filter(({ ignored }) => ignored === null);
  const counts = SEVERITIES.map((name) => [counted.filter(({ severity }) => severity === name).length, name] as const);
  const parts = counts.filter(([count]) => count).map(([count, name]) => plural(count, name));
  if (counted.length < findings.length) parts.push(`${findings.length - counted.length} ignored`);
  return parts.join(', ') || 'No findings';
}

export function replayInWords(workloads: readonly Workload[]): string | null {
  const nouns = { resize: 'resize', step: 'step', traffic: 'traffic change' } as const;
  const parts = (['resize', 'step', 'traffic'] as const).flatMap((kind) => {
    const reproduced = sum(workloads, ({ replay }) => replay[kind].reproduced);
    const total = reproduced + sum(workloads, ({ replay }) => replay[kind].diverged + replay[kind].undetermined);
    return total ? `${reproduced} of ${plural(total, nouns[kind])}` : [];
  });
  const diverged = sum(workloads, ({ replay }) => sum(Object.values(replay), (tally) => tally.diverged));
  return parts.length ? `${parts.join(', ')} reproduced${diverged ? `; ${diverged} diverged` : ''}` : null;
}

const rangeInWords = ({ value, min, max }: Setting): string =>
  value !== null ? `${value}` : max === null ? `${min} or more` : `${min} to ${max}`;

export const settingsInWords = ({ settings }: Update, source: Setting['source']): string =>
  Object.entries(settings)
    .filter(([, setting]) => setting.source === source)
    .map(([name, setting]) => `${name} ${rangeInWords(setting)}`)
    .join(', ');

export function whatIfInWords({ facts: { simulated } }: Finding): string | null {
  return isObject(simulated)
    ? `Simulated as ${String(simulated.version)}: never below ${String(simulated.lowest)}.`
    : null;
}

const release = (version: string): string => version.replace(/\.999$/, '.x');

export function versionInWords({ minVersion: min, maxVersion: max }: Controller): string | null {
  if (min === null) return max && `${release(max)} or earlier`;
  if (max === null) return `${min} or later`;
  return min === max ? min : `${min} to ${release(max)}`;
}
