// No error rests on damage. This is the one place that sees to it, for every rule.
import { damageTo } from '../core/damage.js';
import { type RawFinding, type Rule, cite } from './rule.js';

export function weighDoubt({ restsOn = [] }: Rule, finding: RawFinding): RawFinding {
  const { began, severity, facts, evidence, doubt = damageTo(began.damage, restsOn) } = finding;
  if (!doubt) return finding;
  return {
    ...finding,
    severity: severity === 'error' ? 'warning' : 'note',
    cause: 'unknown',
    why: `It may not have happened, since the record is incomplete there: ${doubt.text}.`,
    advice: doubt.advice,
    facts: { ...facts, unproven: severity },
    evidence: [...evidence, cite('cause', doubt)],
  };
}
