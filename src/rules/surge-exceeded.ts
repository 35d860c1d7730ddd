import { sum } from '../core/collections.js';
import { type RawFinding, type Rule, cite, keepFew, originOf } from './rule.js';

type Overshoot = RawFinding & { facts: { ceiling: number; highest: number } };

/** The controller asks for more pods than the ceiling. Only growing counts: lowering the ceiling breaks nothing. */
export const surgeExceeded: Rule<{ open: Overshoot | null }> = {
  id: 'surge-exceeded',
  restsOn: ['sizes'],
  init: () => ({ open: null }),
  frame(state, frame, { report }) {
    const { at, capacity, decisions } = frame;
    const { open } = state;
    const ceiling = capacity.ceiling?.max ?? Infinity;
    const total = sum(capacity.groups, ({ size }) => size ?? 0);
    if (total <= ceiling) {
      if (open) report({ ...open, to: at, ongoing: false });
      state.open = null;
      return;
    }
    const growth = decisions.find(({ seen }) => seen.kind === 'resize' && Number(seen.to) > Number(seen.from ?? 0));
    if (!growth) return;

    // A model that gives this very size has its reason: a stale cache, or pods that are still counted as available.
    const excused = growth.stale === true || (growth.result === 'reproduced' && capacity.from !== 'tasks');
    const highest = Math.max(total, open?.facts.highest ?? 0);
    const { target, from, to } = growth.seen;
    const evidence = open?.evidence ?? [];
    keepFew(evidence, cite('cause', { ref: growth.ref, at, text: `${target} ${from ?? 0}→${to}: ${total} in all` }));
    state.open = {
      began: open?.began ?? originOf(frame),
      severity: excused && open?.severity !== 'error' ? 'warning' : 'error',
      cause: 'controller',
      message: `The controller asked for ${highest} pods, above the ceiling of ${ceiling}.`,
      why: excused ? 'It acted on counts in its cache that were a moment out of date.' : undefined,
      advice: 'Look for something else that writes the sizes, and leave room in the namespace’s quota.',
      from: open?.from ?? at,
      to: null,
      ongoing: true,
      facts: { ceiling, highest },
      evidence,
    };
  },
  tick({ open }, _now, { report }) {
    if (open) report(open);
  },
};
