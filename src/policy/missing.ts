// The part of the `policy` rule that is about what a report lacks. What cannot be known never meets a requirement.
import { matchesWorkload, namesOf } from '../core/pattern.js';
import type { Policy } from '../core/policy.js';
import type { Finding, Report, Workload } from '../core/report.js';
import { findingOf } from './finding.js';
import { termsFor } from './terms.js';

const COLLECT = 'Collect the records from before the update began until it settled.';

const unmet = (
  requirement: keyof Policy,
  occasion: readonly unknown[],
  message: string,
  rest?: Partial<Finding>,
): Finding =>
  findingOf([requirement, ...occasion], { rule: 'policy', message, advice: COLLECT, facts: { requirement }, ...rest });

export function missingFromWorkload(workload: Workload, judged: boolean, policy: Policy): Finding[] {
  const { id, cluster, availabilityFrom, findings } = workload;
  const missing: Finding[] = [];
  if (
    !judged &&
    policy.requireWorkload?.some((pattern) => namesOf(workload).some((each) => matchesWorkload(pattern, each)))
  )
    missing.push(unmet('requireWorkload', [cluster, id], `${id} is required, and too little is recorded to judge it.`));

  const { minAvailable } = termsFor(policy, id);
  if (minAvailable == null || workload.updates.some(({ strategy }) => strategy === 'job')) return missing;
  const required = `At least ${minAvailable} of its pods must be available`;
  if (availabilityFrom === null && !findings.some(({ facts }) => facts.requirement === 'minAvailable'))
    missing.push(unmet('minAvailable', [cluster, id], `${required}, and the record does not show the available pods.`));
  for (const gap of findings.filter(({ rule, severity }) => rule === 'record-gap' && severity !== 'note')) {
    const { update, from, to, evidence, message: why } = gap;
    const message = `${required}, and the record has a gap that could hide a dip.`;
    missing.push(unmet('minAvailable', [gap.id], message, { update, from, to, evidence, why }));
  }
  return missing;
}

export function missingFromReport({ workloads }: Report, { requireWorkload = [], requireOutcome }: Policy): Finding[] {
  const absent = [...new Set(requireWorkload)]
    .filter((pattern) => !workloads.flatMap(namesOf).some((id) => matchesWorkload(pattern, id)))
    .map((pattern) =>
      unmet('requireWorkload', [pattern], `A workload “${pattern}” is required, and the records show none.`, {
        advice: 'Check the name, the filters, and that the record covers its namespace.',
        facts: { requirement: 'requireWorkload', pattern },
      }),
    );
  if (!requireOutcome || workloads.some(({ updates }) => updates.length)) return absent;
  const message = `The records show no update, and one that ends as ${requireOutcome.join(' or ')} is required.`;
  return [...absent, unmet('requireOutcome', [], message)];
}
