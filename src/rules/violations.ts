import type { Violation } from '../core/frame.js';
import type { Severity } from '../core/report.js';
import { type RawFinding, type Rule, cite, keepFew } from './rule.js';

interface Grading {
  severity(violation: Violation): Severity;
  message?(violation: Violation): string;
}

/** A rule whose checks are in the controllers' own tables: it folds their repeated violations into one finding. */
export const ruleOfViolations = (id: Violation['rule'], grading: Grading): Rule => ({
  id,
  watch(report) {
    const found = new Map<string, RawFinding & { facts: { times: number } }>();
    return {
      next(moment) {
        const { at, violations } = moment.frame;
        for (const violation of violations) {
          if (violation.rule !== id) continue;
          const { key, cause, advice, ref, basis, tags } = violation;
          // What a record lacks, it lacks for every update.
          const occasion = `${id === 'record-gap' ? '' : moment.frame.progress?.key} ${key} ${basis}`;
          const finding = found.get(occasion) ?? {
            began: moment,
            key,
            severity: violation.severity ?? grading.severity(violation),
            cause,
            message: grading.message?.(violation) ?? violation.message,
            advice,
            from: at,
            to: at,
            facts: { check: key, write: basis, times: 0 },
            evidence: [],
            tags,
          };
          if (!finding.facts.times++)
            finding.evidence.push(...(violation.because ?? []).map((told) => cite('trigger', told)));
          else if (violation.repeated)
            finding.message = violation.repeated.replace('{times}', String(finding.facts.times));
          keepFew(
            finding.evidence,
            cite('symptom', {
              ref,
              at,
              text: violation.shows ?? (id === 'record-gap' ? 'the record from here on' : 'the write in question'),
            }),
            4,
          );
          finding.to = at;
          found.set(occasion, finding);
        }
      },
      end: () => found.forEach((finding) => report(finding)),
    };
  },
});
