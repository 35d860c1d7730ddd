import { groupBy } from '../core/collections.js';
import type { Evidence, Finding, Report } from '../core/report.js';

export type Citation = Pick<Finding, 'id' | 'rule'> & Pick<Evidence, 'role'>;
export type Place = Pick<Evidence, 'path' | 'line' | 'record'>;

export const keyOf = ({ path, record }: Place): string => `${record}:${path}`;

export const findingsOf = ({ workloads, findings }: Report): Finding[] => [
  ...workloads.flatMap((workload) => workload.findings),
  ...findings,
];

/** Looks up the findings that cite a record. */
export function citationsIn(report: Report): (place: Place) => Citation[] {
  const cited = groupBy(
    findingsOf(report).flatMap(({ id, rule, evidence }) => evidence.map((place) => ({ id, rule, place }))),
    ({ place }) => keyOf(place),
  );
  return (at) => (cited.get(keyOf(at)) ?? []).map(({ id, rule, place: { role } }) => ({ id, rule, role }));
}

export const citationsInWords = (citations: readonly Citation[]): string =>
  [...new Set(citations.map(({ rule, role }) => `◀ ${role} of ${rule}`))].join(' ');
