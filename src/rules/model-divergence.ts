import { describeDecision } from '../core/describe.js';
import { listed, plural } from '../core/words.js';
import { type RawFinding, type Rule, cite, keepFew } from './rule.js';

/** A decision differs from the model under every setting that the evidence allows. One finding for each update. */
export const modelDivergence: Rule = {
  id: 'model-divergence',
  watch(report) {
    const found = new Map<number | null, RawFinding & { facts: { decisions: number } }>();
    return {
      next(moment) {
        const { at, decisions } = moment.frame;
        for (const { seen, expected, result, ref } of decisions) {
          if (result !== 'diverged') continue;
          const text = `${describeDecision(seen)}, where the model ${expected.length ? `gives ${listed(expected.map((decision) => describeDecision(decision)))}` : 'holds still'}`;
          const finding = found.get(moment.update) ?? {
            began: moment,
            severity: 'warning',
            cause: 'unknown',
            message: '',
            advice:
              'Check the version and the spec that the replay was given, and whether something else writes to this workload.',
            from: at,
            to: at,
            facts: { decisions: 0 },
            evidence: [],
          };
          keepFew(finding.evidence, cite('symptom', { ref, at, text }));
          finding.facts.decisions++;
          finding.to = at;
          finding.message = `The model does not explain ${plural(finding.facts.decisions, 'decision')}: ${finding.evidence[0]?.text}.`;
          found.set(moment.update, finding);
        }
      },
      end: () => found.forEach((finding) => report(finding)),
    };
  },
};
