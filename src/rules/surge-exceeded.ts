import { sum } from '../core/collections.js';
import { type RawFinding, type Rule, cite, keepFew } from './rule.js';

/** The controller asks for more pods than the ceiling. Only growing counts: lowering the ceiling breaks nothing. */
export const surgeExceeded: Rule = {
  id: 'surge-exceeded',
  watch(report) {
    let open: (RawFinding & { facts: { ceiling: number; highest: number } }) | null = null;
    return {
      next(moment) {
        const { at, capacity, decisions } = moment.frame;
        const ceiling = capacity.ceiling?.max ?? Infinity;
        const total = sum(capacity.groups, ({ size }) => size ?? 0);
        if (total <= ceiling) {
          if (open) report({ ...open, to: at, ongoing: false });
          open = null;
          return;
        }
        const growth = decisions.find(({ seen }) => seen.kind === 'resize' && Number(seen.to) > Number(seen.from ?? 0));
        if (!growth) return;
        // A model that gives this very size has its reason: a stale cache, or pods that are still counted as available.
        const excused = growth.stale === true || (growth.result === 'reproduced' && capacity.from !== 'tasks');
        const highest = Math.max(total, open?.facts.highest ?? 0);
        open = {
          began: open?.began ?? moment,
          severity: excused && open?.severity !== 'error' ? 'warning' : 'error',
          cause: 'controller',
          message: `The controller asked for ${highest} pods, above the ceiling of ${ceiling}.`,
          why: excused ? 'It acted on counts in its cache that were a moment out of date.' : undefined,
          advice: 'Look for something else that writes the sizes, and leave room in the namespace’s quota.',
          from: open?.from ?? at,
          to: null,
          ongoing: true,
          facts: { ceiling, highest },
          evidence: open?.evidence ?? [],
        };
        const { target, from, to } = growth.seen;
        keepFew(
          open.evidence,
          cite('cause', { ref: growth.ref, at, text: `${target} ${from ?? 0}→${to}: ${total} in all` }),
        );
      },
      end() {
        if (open) report(open);
      },
    };
  },
};
