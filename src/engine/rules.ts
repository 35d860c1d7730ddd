// Drives every rule over a workload's frames.
import type { Frame } from '../core/frame.js';
import type { RuleConfig } from '../core/policy.js';
import type { TracedUpdate } from '../core/segment.js';
import type { Instant } from '../core/time.js';
import { weighDoubt } from '../rules/doubt.js';
import { RULES } from '../rules/index.js';
import type { RawFinding, RuleContext, TrackedUpdate } from '../rules/rule.js';
import { type Triggers, noTriggers, noteTriggers, triggersBefore } from '../rules/triggers.js';
import { type HealthTracker, initHealth, trackHealth } from './health.js';
import { type UpdateTracker, initUpdates, trackUpdate } from './updates.js';

/** All that the rules remember of a workload. */
export interface RulesState {
  updates: UpdateTracker;
  health: HealthTracker;
  triggers: Triggers;
  /** In the order of `RULES`. */
  rules: unknown[];
}

export interface RuleFinding {
  rule: string;
  finding: RawFinding;
}

export interface RuleResults {
  updates: TracedUpdate[];
  findings: RuleFinding[];
}

const ALL = [...RULES.keys()];
const REPEAT_READERS = ALL.filter((i) => RULES[i]?.readsRepeats);

export const initRules = (): RulesState => ({
  updates: initUpdates(),
  health: initHealth(),
  triggers: noTriggers(),
  rules: RULES.map((rule) => rule.init()),
});

/** One context for each rule, which reports into `findings`. */
export const contextsFor = (config: RuleConfig, findings: RuleFinding[], triggers = noTriggers()): RuleContext[] =>
  RULES.map((rule) => ({
    config,
    report: (finding) => void findings.push({ rule: rule.id, finding: weighDoubt(rule, finding) }),
    triggers: (frame) => triggersBefore(triggers, frame),
  }));

function endUpdate(
  tracked: TrackedUpdate,
  now: Instant | null,
  contexts: readonly RuleContext[],
  results: RuleResults,
): void {
  results.updates.push(tracked);
  RULES.forEach((rule, i) => rule.update?.(tracked, now, contexts[i] as RuleContext));
}

/** Advances the state, and returns the updates and findings that these frames close. */
export function runRules(state: RulesState, frames: readonly Frame[], config: RuleConfig): RuleResults {
  const results: RuleResults = { updates: [], findings: [] };
  const contexts = contextsFor(config, results.findings, state.triggers);
  let now: Instant | null = null;
  const onEnd = (tracked: TrackedUpdate): void => endUpdate(tracked, now, contexts, results);
  for (const frame of frames) {
    now = frame.at;
    trackUpdate(state.updates, frame, onEnd);
    trackHealth(state.health, frame);
    noteTriggers(state.triggers, frame);
    for (const i of frame.sync?.repeat ? REPEAT_READERS : ALL)
      RULES[i]?.frame(state.rules[i], frame, contexts[i] as RuleContext);
  }
  return results;
}

/** The update and the findings that are still open at `now`. The state does not change. */
export function tickRules(state: RulesState, now: Instant | null, config: RuleConfig): RuleResults {
  const results: RuleResults = { updates: [], findings: [] };
  const contexts = contextsFor(config, results.findings, state.triggers);
  RULES.forEach((rule, i) => rule.tick(state.rules[i], now, contexts[i] as RuleContext));
  if (state.updates.open) endUpdate(state.updates.open, now, contexts, results);
  return results;
}
