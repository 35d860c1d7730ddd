// One log, as it comes out of different tools and hands.
import { compact, indented } from './fixtures.js';

export interface Row {
  line: string;
  iso: string;
}
export type Form = (rows: Row[]) => string[];

/** Each line with a collector's time: its own second, and a fraction that rises within that second. */
export function stamped(lines: readonly string[]): Row[] {
  let [second, nth] = ['', 0];
  return lines.map((line) => {
    const own = /time"?[=:]"(.{19})/.exec(line)?.[1] ?? second;
    [second, nth] = own > second ? [own, 1] : [second, nth + 1];
    return { line, iso: `${second}.${String(nth).padStart(3, '0')}Z` };
  });
}

export const cell = (text: string): string => `"${text.replaceAll('"', '""')}"`;

const each =
  (render: (row: Row, index: number) => string | string[], ...head: string[]): Form =>
  (rows) => [...head, ...rows.flatMap(render)];

const chopped = (text: string, width: number): string[] => text.match(new RegExp(`.{1,${width}}`, 'g')) ?? [];
const folded = (text: string, width: number): string[] =>
  text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'g')) ?? [];

export const TABLES: Record<string, Form> = {
  commas: each(({ line, iso }) => `${iso},${cell(line)}`, '"Time","Line"'),
  semicolons: each(({ line, iso }) => `${iso};${cell(line)}`, '@TIMESTAMP;@MESSAGE'),
  tabs: each(({ line, iso }) => `${cell(line)}\t${iso}`, 'message\ttime'),
  'tabs without quoting': each(({ line, iso }) => `${iso}\t${line}`, 'time\tmessage'),
  'sep=': each(({ line, iso }) => `${iso}|${cell(line)}`, 'sep=|', 'Time|Line'),
  'a title and empty rows': each(
    ({ line, iso }) => [`${iso},n1,${cell(line)}`, ',,'],
    'Logs, March',
    '',
    'Date,Host,Content',
  ),
  'no header': each(({ line, iso }) => `"${iso}","""n1""",${cell(line)}`),
  'one column': each(({ line }) => cell(line), 'Line'),
  'line breaks in cells': each(({ line }) => `1,${cell(indented({ log: line }))}`, 'id,record'),
};

export const PASTES: Record<string, Form> = {
  fences: (rows) => ['We saw this:', '```ini', ...rows.map(({ line }) => `${line}  `), '```', 'Any ideas?'],
  'a table in a fence': (rows) => ['Export:', '```', ...TABLES.commas!(rows), '```'],
  'YAML in a fence': (rows) => ['See', '```yaml', ...rows.map(({ line }) => `- log: ${compact(line)}`), '```'],
  colours: each(({ line }) => `\x1b[36m${line}\x1b[0m`),
  'typed colours': each(({ line }) => `^[[36m${line}^[[0m`),
  grep: each(({ line }, index) => (index % 2 ? `a.log:${index}:${line}` : [`a.log-${index}-${line}`, '--'])),
  k9s: each(({ line }) => `│ ar-0 main ${line}    │`),
  quoting: each(({ line }) => `> > ${line}`),
  'hard wraps': each(({ line }) => chopped(line, 100)),
  'trimmed hard wraps with a prefix': each(({ line }) =>
    chopped(`ar-0 main ${line}`, 80).map((piece) => piece.trimEnd()),
  ),
  'wraps in k9s': each(({ line }) => chopped(line, 120).map((piece) => `│ ${piece.padEnd(120)} │`)),
  'wraps between words': each(({ line }) => folded(line, 130)),
  'smart quotes': each(({ line }) => line.replace(/"([^"]*)"/g, '“$1”')),
  entities: each(({ line }) => line.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('>', '&gt;')),
  'no-break spaces': each(({ line }) => line.replaceAll(' ', '\u00a0')),
  'doubled quotes': each(({ line, iso }) => `${iso} n1 ${cell(line).slice(0, -1)}`),
  'stray commas': each(({ line }) => `${compact({ log: line })},`),
  'indented JSON behind prefixes': each(({ line, iso }) =>
    indented({ log: line })
      .split('\n')
      .map((text) => `[pod/ar-0/main] ${iso} ${text}`),
  ),
  'Splunk previews': each(({ line }) => [true, false].map((preview) => compact({ preview, result: { _raw: line } }))),
  'journald bytes': each(({ line }) => compact({ MESSAGE: [...Buffer.from(line)] })),
};

export const ENVELOPES = {
  plain: each(({ line }) => line),
  kubectl: each(({ line, iso }) => `[pod/ar-0/main] ${iso} ${line}`),
  docker: each(({ line, iso }) => compact({ log: `${line}\n`, stream: 'stderr', time: iso })),
  loki: (rows) => [compact({ result: [{ values: rows.map(({ line, iso }) => [`${Date.parse(iso)}000000`, line]) }] })],
} satisfies Record<string, Form>;

/** A container runtime's log, which splits lines at this length. */
export const cri = (length: number): Form =>
  each(({ line, iso }) =>
    chopped(line, length).map((piece, index, { length }) => `${iso} stderr ${index + 1 < length ? 'P' : 'F'} ${piece}`),
  );
