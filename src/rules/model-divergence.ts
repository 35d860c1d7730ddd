import { describeDecision } from '../domain/telling.js';
import { listed, plural } from '../domain/words.js';
import { type Draft, type Rule, cite, keepFew } from './rule.js';

/** A decision differs from the model under every setting that the evidence allows. One finding for each update. */
export const modelDivergence: Rule = {
  id: 'model-divergence',
  watch(report) {
    const found = new Map<number | null, Draft & { facts: { decisions: number } }>();
    return {
      next(moment) {
        const { at, decisions } = moment.frame;
        for (const { seen, expected, result, ref } of decisions) {
          if (result !== 'diverged') continue;
          const text = `${describeDecision(seen)}, where the model ${expected.length ? `gives ${listed(expected.map((decision) => describeDecision(decision)))}` : 'holds still'}`;
          const draft = found.get(moment.update) ?? {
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
          keepFew(draft.evidence, cite('symptom', { ref, at, text }));
          draft.facts.decisions++;
          draft.to = at;
          draft.message = `The model does not explain ${plural(draft.facts.decisions, 'decision')}: ${draft.evidence[0]?.text}.`;
          found.set(moment.update, draft);
        }
      },
      end: () => found.forEach((draft) => report(draft)),
    };
  },
};
