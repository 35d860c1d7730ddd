// Folds what happens again and again into one finding.
import type { Frame, Violation } from '../core/frame.js';
import { type Instant, secondsBetween } from '../core/time.js';
import { type RawFinding, type RuleContext, cite, keepFew, originOf } from './rule.js';

export interface Repeated extends RawFinding {
  facts: { times: number } & Record<string, unknown>;
}

/** The open findings, by occasion. */
export type Repeats = Map<string, Repeated>;

/** What comes again after this long is a new finding. */
const QUIET_SECONDS = 86_400;

export function closeQuiet<F extends RawFinding>(open: Map<string, F>, { at }: Frame, { report }: RuleContext): void {
  if (!open.size) return;
  for (const [occasion, finding] of open) {
    if (secondsBetween(finding.to, at) <= QUIET_SECONDS) continue;
    report(finding);
    open.delete(occasion);
  }
}

export function reportAll<F extends RawFinding>(
  open: Map<string, F>,
  _now: Instant | null,
  { report }: RuleContext,
): void {
  for (const finding of open.values()) report(finding);
}

/** Counts a violation towards the finding of its occasion. `wording` is used if that is the first. */
export function foldViolation(
  open: Repeats,
  occasion: string,
  frame: Frame,
  violation: Omit<Violation, 'rule'>,
  wording: Pick<RawFinding, 'severity' | 'message'>,
): Repeated {
  const { key, cause, advice, ref, basis, tags, because = [], repeated, shows = 'the write in question' } = violation;
  const at = violation.at ?? frame.at;
  const finding = open.get(occasion) ?? {
    began: originOf(frame),
    key,
    cause,
    advice,
    from: at,
    to: at,
    tags,
    facts: { check: key, write: basis, times: 0 },
    evidence: because.map((note) => cite('trigger', note)),
    ...wording,
  };
  finding.facts.times++;
  finding.to = at;
  if (repeated && finding.facts.times > 1) finding.message = repeated.replace('{times}', String(finding.facts.times));
  keepFew(finding.evidence, cite('symptom', { ref, at, text: shows }), 4);
  open.set(occasion, finding);
  return finding;
}

/** One check that fails in one update is one finding. */
export const occasionOf = ({ progress }: Frame, { key, basis }: Pick<Violation, 'key' | 'basis'>): string =>
  `${progress?.key} ${key} ${basis}`;
