// A stretch, a kind of line or a part of an input that is missing, and that the verdict would have needed.
import type { Damage } from '../core/damage.js';
import type { Frame } from '../core/frame.js';
import { DAMAGE } from '../core/limits.js';
import { type Source, type SourceRef, isSameRecord } from '../core/record.js';
import { plural } from '../core/words.js';
import { type Repeats, closeQuiet, foldViolation, reportAll } from './repeats.js';
import { type RawFinding, type Rule, cite, originAt } from './rule.js';

interface Gaps {
  open: Repeats;
  /** The damage of the frame before, which has been counted. */
  counted: readonly Damage[];
}

export const recordGap: Rule<Gaps> = {
  id: 'record-gap',
  init: () => ({ open: new Map(), counted: [] }),
  frame(state, frame, context) {
    const { open, counted } = state;
    closeQuiet(open, frame, context);
    for (const damage of frame.damage)
      if (!counted.some((other) => isSameDamage(other, damage))) countDamage(open, damage, frame);
    state.counted = frame.damage;
    for (const violation of frame.violations) {
      if (violation.rule !== 'record-gap') continue;
      const { key, basis, severity = 'warning', message, shows = 'the record from here on' } = violation;
      // What a record lacks, it lacks for every update.
      foldViolation(open, `${key} ${basis}`, frame, { ...violation, shows }, { severity, message });
    }
  },
  tick: ({ open }, now, context) => reportAll(open, now, context),
  input(source, { report }) {
    if (source.role === 'records' && (source.truncated || lostMuch(source))) report(unreadPart(source));
  },
};

const isSameDamage = (a: Damage, b: Damage): boolean => a.text === b.text && isSameRecord(a.ref, b.ref);

/** All the damage that one fetch would mend is one finding. It is a note if all of it could be repaired. */
function countDamage(open: Repeats, { text, advice, ref, touches }: Damage, frame: Frame): void {
  const violation = {
    key: 'damage',
    message: '',
    shows: text,
    advice,
    cause: 'unknown',
    basis: 'stored',
    ref,
  } as const;
  const finding = foldViolation(open, advice, frame, violation, { severity: 'note', message: '' });
  if (touches.length) finding.severity = 'warning';
  const { times } = finding.facts;
  const places = times > 1 ? ` in ${plural(times, 'place')}, the first` : '';
  const result = finding.severity === 'note' ? 'The replay could make up for it.' : 'What that hides was not judged.';
  finding.message = `The record is incomplete${places}: ${finding.evidence[0]?.text}. ${result}`;
}

/** A heading or two above a log hides nothing. */
const HARMLESS_LINES = 5;
const HARMLESS_SHARE = 0.01;

const DAMAGED_RECORD = new Set(Object.values(DAMAGE));

const lostMuch = ({ skipped, skippedAt, records }: Source): boolean =>
  skipped > records * HARMLESS_SHARE &&
  (skipped > HARMLESS_LINES || skippedAt.some(({ why }) => DAMAGED_RECORD.has(why)));

function unreadPart(source: Source): RawFinding {
  const { id, lines, records, skipped, skippedAt, truncated } = source;
  const refAt = (line: number): SourceRef => ({ source: id, line, record: Math.max(1, records) });
  const places = truncated ? [{ line: Math.max(1, lines), why: 'the input breaks off' }] : skippedAt;
  return {
    began: originAt(refAt(1), null),
    // By content, so that the finding keeps its id when the file is moved.
    key: [truncated ? 'cut' : 'skipped', records, skipped, source.end].join('/'),
    severity: 'warning',
    cause: 'unknown',
    message: truncated
      ? `An input is cut short after ${plural(records, 'record')}: the verdict covers only what came before.`
      : `${plural(skipped, 'line')} of an input could not be read, beside ${plural(records, 'record')} that could: the verdict may have missed something.`,
    advice: truncated
      ? 'Fetch or copy it again, in full.'
      : 'Look at the lines cited. If they are records, export them again, raw and with no limit on their length.',
    from: null,
    to: null,
    facts: { kind: truncated ? 'truncated' : 'skipped', records, skipped },
    evidence: places.map(({ line, why }) => cite('symptom', { ref: refAt(line), at: null, text: why })),
  };
}
