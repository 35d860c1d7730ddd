import type { Evidence, Finding } from '../../core/report.js';
import { parseTime, secondsBetween } from '../../core/time.js';
import { explanationWithRule } from '../phrases.js';
import { printable } from '../printable.js';
import { type Paint, WIDTH, barOf, blocks, labelled, wrap } from './layout.js';

/** The fraction digits that tell apart the moments within so many seconds. */
function digitsFor(seconds: number): number {
  if (seconds >= 0.1 || !seconds) return 1;
  return seconds >= 0.005 ? 3 : 6;
}

function sparkline({ profile }: Finding['facts'], paint: Paint): string[] {
  if (!Array.isArray(profile)) return [];
  const levels = profile.map(Number);
  const [top = 0] = levels;
  const bar = (level: number): string => (level >= top ? '█' : paint('error', barOf(level, top)));
  return [`  available  ${top} ${levels.map(bar).join('')} ${levels.at(-1)}`];
}

/** Enough of the time to tell the lines apart: tenths, or finer if all fall within a tenth of a second. */
function clockFor(evidence: readonly Evidence[]): (time: string | null) => string {
  const times = evidence.flatMap(({ time }) => time ?? []);
  const span = secondsBetween(parseTime(times[0]), parseTime(times.at(-1)));
  const digits = times.some((time) => time.includes('.')) ? digitsFor(span) : 0;
  const start = times[0]?.slice(0, 10) === times.at(-1)?.slice(0, 10) ? 11 : 5;
  return (time) => {
    if (time === null) return '';
    const fraction = time.slice(20, -1).padEnd(digits, '0').slice(0, digits);
    return time.slice(start, 19).replace('T', ' ') + (digits ? `.${fraction}` : '');
  };
}

/** With several inputs, each line number carries a letter that a legend explains. */
function evidenceTable(evidence: readonly Evidence[], manyInputs: boolean, paint: Paint): string[] {
  const paths = [...new Set(evidence.map(({ path }) => path))];
  const letter = (path: string): string => (paths.length > 1 ? String.fromCharCode(65 + paths.indexOf(path)) : 'L');
  const clock = clockFor(evidence);
  const rows = evidence.map((row) => ({ ...row, when: clock(row.time), where: `${letter(row.path)}${row.line}` }));
  const whenWidth = Math.max(...rows.map(({ when }) => when.length));
  const whereWidth = Math.max(...rows.map(({ where }) => where.length));
  const lines = rows.flatMap(({ when, where, shows, role }) => {
    const margin = `  ${whenWidth ? `${when.padEnd(whenWidth)}  ` : ''}${where.padEnd(whereWidth)}  `;
    const room = WIDTH - margin.length - 9;
    const [first = '', ...rest] = wrap(shows, room);
    const head =
      role === 'symptom' ? first : `${first.padEnd(room)}  ${paint(role === 'cause' ? 'error' : 'warning', role)}`;
    return [paint('faint', margin) + head, ...rest.map((line) => ' '.repeat(margin.length) + line)];
  });
  return [
    ...lines,
    ...(manyInputs ? paths.map((path) => paint('faint', `  ${letter(path)}: lines of ${printable(path)}`)) : []),
  ];
}

/** One finding in full. */
export const findingInFull = (finding: Finding, manyInputs: boolean, paint: Paint): string[] =>
  blocks(
    wrap(finding.message, WIDTH).map((line) => paint('strong', line)),
    sparkline(finding.facts, paint),
    evidenceTable(finding.evidence, manyInputs, paint),
    explanationWithRule(finding).flatMap(([label, text]) => labelled(label, [text], paint)),
  );
