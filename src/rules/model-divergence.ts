// A decision differs from the model under every setting that the evidence allows. One finding for each update.
import { describeDecision } from '../core/describe.js';
import type { CheckedDecision, Frame } from '../core/frame.js';
import { listed, plural } from '../core/words.js';
import { closeQuiet, reportAll } from './repeats.js';
import { type RawFinding, type Rule, cite, keepFew, originOf } from './rule.js';

type Divergence = RawFinding & { facts: { decisions: number } };

export const modelDivergence: Rule<Map<string, Divergence>> = {
  id: 'model-divergence',
  init: () => new Map(),
  frame(open, frame, context) {
    closeQuiet(open, frame, context);
    const { at, update, decisions } = frame;
    for (const decision of decisions) {
      if (decision.result !== 'diverged') continue;
      const finding = open.get(String(update)) ?? begin(frame);
      keepFew(finding.evidence, cite('symptom', { ref: decision.ref, at, text: describeDivergence(decision) }));
      finding.facts.decisions++;
      finding.to = at;
      finding.message = `The model does not explain ${plural(finding.facts.decisions, 'decision')}: ${finding.evidence[0]?.text}.`;
      open.set(String(update), finding);
    }
  },
  tick: reportAll,
};

function describeDivergence({ seen, expected }: CheckedDecision): string {
  const wanted = expected.map((decision) => describeDecision(decision));
  return `${describeDecision(seen)}, where the model ${wanted.length ? `gives ${listed(wanted)}` : 'holds still'}`;
}

const begin = (frame: Frame): Divergence => ({
  began: originOf(frame),
  severity: 'warning',
  cause: 'unknown',
  message: '',
  advice:
    'Check the version and the spec that the replay was given, and whether something else writes to this workload.',
  from: frame.at,
  to: frame.at,
  facts: { decisions: 0 },
  evidence: [],
});
