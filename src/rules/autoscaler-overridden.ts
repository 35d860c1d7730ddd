import { type Repeats, closeQuiet, foldViolation, reportAll } from './repeats.js';
import type { Rule } from './rule.js';

/** Something other than the autoscaler cuts the replicas that it had set. */
export const autoscalerOverridden: Rule<Repeats> = {
  id: 'autoscaler-overridden',
  init: () => new Map(),

  frame(open, frame, context) {
    closeQuiet(open, frame, context);
    for (const event of frame.events) {
      if (event.type !== 'action' || !event.overridesAutoscaler) continue;
      const from = Number(event.changes?.[0]?.from ?? 1);
      const to = Number(event.changes?.[0]?.to ?? 1);
      if (to >= from) continue;
      const cut = `${event.actor} cut the replicas ${from} → ${to}`;
      const violation = {
        key: 'replicas',
        message: `${cut}, although an autoscaler sets them.`,
        repeated: `${cut}, although an autoscaler sets them. That happened {times} times.`,
        shows: event.text,
        advice:
          'If a manifest holds spec.replicas, each apply resets them. Remove it with kubectl apply edit-last-applied, and then from the manifest.',
        cause: 'configuration',
        basis: 'stored',
        ref: event.ref,
      } as const;
      foldViolation(open, cut, frame, violation, { severity: 'warning', message: violation.message });
    }
  },

  tick: reportAll,
};
