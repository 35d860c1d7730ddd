// The findings of a search: one for each rule and mechanism, as grave as the user's power to remove it.
import { uniqueBy } from '../../core/collections.js';
import type { Fault, KnownFaults } from '../../core/controller.js';
import { UNKNOWN, exactly } from '../../core/range.js';
import type { Release } from '../../core/release.js';
import type { CounterexampleStep, Evidence, Finding, Severity } from '../../core/report.js';
import type { FieldPath } from '../../core/search.js';
import { plural, sentence } from '../../core/words.js';
import { findingOf } from '../../policy/finding.js';
import { counterexampleOf } from '../../simulate/search/counterexample.js';
import { ASSUMPTIONS } from '../../simulate/search/events.js';
import { type Explored, type Witness, isPlainer } from '../../simulate/search/explore.js';
import type { Space } from '../../simulate/search/world.js';
import { describeFault, faultBehind } from '../known-faults.js';
import { type Change, changesRemoving, recurs } from './remedies.js';

export interface Verified {
  id: string;
  space: Space;
  faults: KnownFaults | undefined;
  release: Release | undefined;
  changes: readonly Change[];
  /** Cites a field of its spec, or with no path the manifest itself. */
  cite: (path: FieldPath | null, role: Evidence['role'], shows: string) => Evidence;
}

/** The plainest witness of each mechanism, and of each known fault. */
function distinct(witnesses: readonly Witness[], faultOf: (witness: Witness) => Fault | undefined): Witness[] {
  const plainest = witnesses.toSorted((a, b) => Number(isPlainer(b, a)) - Number(isPlainer(a, b)));
  const named = uniqueBy(
    plainest.filter(faultOf),
    (witness) => `${witness.symptom.rule} ${faultOf(witness)?.upstream}`,
  );
  const others = plainest.filter(
    (witness) => !faultOf(witness) && !plainest.some((other) => faultOf(other) && recurs(witness, other)),
  );
  return [...named, ...uniqueBy(others, ({ symptom }) => `${symptom.rule} ${symptom.mechanism}`)];
}

/** A rescale, a forced promote or a lost pod that nothing in the manifests suggests fails no pipeline, unless it meets a known fault. */
function severityOf({ symptom: { severity }, assumes }: Witness, isRemovable: boolean, isKnown: boolean): Severity {
  if (!isRemovable) return 'note';
  return severity === 'error' && assumes && !isKnown ? 'warning' : severity;
}

function outline(steps: readonly CounterexampleStep[]): string {
  const actions = steps.flatMap(({ action, routine }) => (routine ? [] : action));
  const once = actions.filter((action, i) => action !== actions[i - 1]);
  return once.length ? `It takes: ${once.join('; ')}.` : 'It comes about as the controller takes the workload over.';
}

const NO_REMEDY = 'No change that was tried removes it.';

export function findingsIn(
  { witnesses }: Explored,
  { id, space, faults, release, changes, cite }: Verified,
): Finding[] {
  const versions = release === undefined ? UNKNOWN : exactly(release);
  const faultOf = ({ symptom: { rule, cause, tags } }: Witness): Fault | undefined =>
    faults && faultBehind(faults, rule, { cause, tags, began: { versions } });

  return [...changesRemoving(distinct(witnesses, faultOf), changes)].map(([witness, removing]) => {
    const { rule, mechanism, cause, message, facts } = witness.symptom;
    const counterexample = counterexampleOf(space, witness.node, witness);
    const matched = faultOf(witness);
    // What a later release still does is not the fault that it fixed.
    const fault = matched && (!matched.fixedIn || removing.some(({ path }) => !path)) ? matched : undefined;
    const causes = removing.flatMap(({ path, text }) => (path ? cite(path, 'cause', text) : []));
    const fixes = removing.map(({ text }) => text);
    return findingOf([id, mechanism, fault?.upstream], {
      rule,
      severity: severityOf(witness, removing.length > 0, fault !== undefined),
      cause,
      message,
      why: outline(counterexample),
      advice: fixes.length
        ? `${sentence(fixes.join(', or '))} ${fixes.length > 1 ? 'Each' : 'That'} was verified.`
        : [NO_REMEDY, fault?.workaround].filter(Boolean).join(' '),
      facts: { ...facts, counterexample, assumes: ASSUMPTIONS[witness.assumes], fixes },
      evidence: causes.length ? causes : [cite(['strategy'], 'cause', 'its strategy')],
      knownFault: faults && fault ? describeFault(faults, fault) : null,
    });
  });
}

/** The policy's own floor. */
export function belowMinimum(
  { lowest, lowestAvailable }: Explored,
  { id, space, cite }: Verified,
  minAvailable: number | string,
): Finding[] {
  const amount = parseFloat(String(minAvailable));
  const required = String(minAvailable).endsWith('%') ? Math.ceil((space.replicas * amount) / 100) : amount;
  if (lowestAvailable >= required) return [];
  const counterexample = counterexampleOf(space, lowest);
  return [
    findingOf([id, 'minAvailable'], {
      rule: 'policy',
      cause: 'configuration',
      message: `Availability can be as low as ${plural(lowestAvailable, 'pod')}, and the policy requires ${required}.`,
      why: counterexample.length ? outline(counterexample) : null,
      advice: 'Lower maxUnavailable, or raise the replicas.',
      facts: { requirement: 'minAvailable', required, lowest: lowestAvailable, counterexample },
      evidence: [cite([counterexample.length ? 'strategy' : 'replicas'], 'cause', 'what allows it')],
    }),
  ];
}
