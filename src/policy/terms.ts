// The layers of a policy: its own terms, then the overrides in order, then the flags.
import { lookUp } from '../core/collections.js';
import { matchesWorkload } from '../core/pattern.js';
import { DEFAULT_THRESHOLDS, type Policy, type RuleConfig, type RuleLevel, type Terms } from '../core/policy.js';
import type { Finding } from '../core/report.js';

export type Flags = Pick<Policy, 'failOn' | 'minAvailable' | 'requireOutcome' | 'requireWorkload'>;

const defined = <T extends object>(values: T): Partial<T> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;

/** The flags that are set, among other options. */
export const flagsIn = ({ failOn, minAvailable, requireOutcome, requireWorkload }: Flags): Flags =>
  defined({ failOn, minAvailable, requireOutcome, requireWorkload });

export function withFlags(policy: Policy, flags: Flags): Policy {
  const terms = flagsIn({ ...flags, requireWorkload: undefined });
  return { ...policy, ...flags, overrides: policy.overrides?.map((override) => ({ ...override, ...terms })) };
}

/** No override applies to what is about no one workload. */
const layersOf = (policy: Policy, workload: string | null): Terms[] => [
  policy,
  ...(policy.overrides ?? []).filter(
    ({ workloads }) => workload !== null && workloads.some((pattern) => matchesWorkload(pattern, workload)),
  ),
];

export const termsFor = (policy: Policy, workload: string | null): Omit<Terms, 'rules'> & RuleConfig =>
  layersOf(policy, workload).reduce<RuleConfig>(
    (terms, layer) => ({
      ...terms,
      ...defined(layer),
      thresholds: { ...terms.thresholds, ...defined(layer.thresholds ?? {}) },
    }),
    { thresholds: DEFAULT_THRESHOLDS },
  );

export const levelFor = (policy: Policy, workload: string | null, { rule, cause, severity }: Finding): RuleLevel =>
  layersOf(policy, workload).reduce<RuleLevel>((level, { rules }) => {
    const set = lookUp(rules, rule);
    return (typeof set === 'object' ? (set[cause] ?? set.default) : set) ?? level;
  }, severity);
