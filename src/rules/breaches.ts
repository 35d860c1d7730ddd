import type { Breach } from '../domain/frame.js';
import type { Severity } from '../domain/report.js';
import { type Draft, type Rule, cite, keepFew } from './rule.js';

interface Grading {
  severity(breach: Breach): Severity;
  message?(breach: Breach): string;
}

/** A rule whose checks are in the controllers' own tables: it folds their repeated breaches into one finding. */
export const ruleOfBreaches = (id: Breach['rule'], grading: Grading): Rule => ({
  id,
  watch(report) {
    const found = new Map<string, Draft & { facts: { times: number } }>();
    return {
      next(moment) {
        const { at, breaches } = moment.frame;
        for (const breach of breaches) {
          if (breach.rule !== id) continue;
          const { key, cause, advice, ref, basis, signs } = breach;
          // What a record lacks, it lacks for every update.
          const occasion = `${id === 'record-gap' ? '' : moment.frame.progress?.key} ${key} ${basis}`;
          const draft = found.get(occasion) ?? {
            began: moment,
            key,
            severity: breach.severity ?? grading.severity(breach),
            cause,
            message: grading.message?.(breach) ?? breach.message,
            advice,
            from: at,
            to: at,
            facts: { check: key, write: basis, times: 0 },
            evidence: [],
            signs,
          };
          if (!draft.facts.times++) draft.evidence.push(...(breach.because ?? []).map((told) => cite('trigger', told)));
          else if (breach.repeated) draft.message = breach.repeated.replace('{times}', String(draft.facts.times));
          keepFew(
            draft.evidence,
            cite('symptom', {
              ref,
              at,
              text: breach.shows ?? (id === 'record-gap' ? 'the record from here on' : 'the write in question'),
            }),
            4,
          );
          draft.to = at;
          found.set(occasion, draft);
        }
      },
      end: () => found.forEach((draft) => report(draft)),
    };
  },
});
