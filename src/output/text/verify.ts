// The report of `verify`: for each workload its worst finding with the steps that lead to it, and the bounds.
import { groupBy } from '../../core/collections.js';
import type { CounterexampleStep, Finding, Report, Workload } from '../../core/report.js';
import { verdictInWords } from '../health.js';
import {
  type Labelled,
  countsInWords,
  explanationWithRule,
  isDowntime,
  matters,
  unjudgedInWords,
  worstFirst,
} from '../phrases.js';
import { ACTORS, searchInWords, isUncovered, searchedInWords, stepsOf } from '../search.js';
import { type Paint, WIDTH, blocks, headline, labelled, painter, wrap } from './layout.js';
import type { TextOptions } from './report.js';

/** A longer run of pods that turn ready, and of the controller's answers, is told in one row. */
const MOST_ROUTINE = 4;

/** Each row has the numbers of its steps. The last two of a run stay, as they are what the next step meets. */
function rowsOf(steps: readonly CounterexampleStep[], all: boolean): { label: string; step: CounterexampleStep }[] {
  const rows: { label: string; step: CounterexampleStep }[] = [];
  for (let i = 0; i < steps.length; i++) {
    const step = steps[i] as CounterexampleStep;
    const run = [...steps.slice(i).map(({ routine }) => routine), false].indexOf(false);
    const last = i + run - 3;
    if (all || step.actor !== 'pod' || run <= MOST_ROUTINE) rows.push({ label: `${i + 1}`, step });
    else {
      const action = 'more turn ready, and the controller goes on';
      rows.push({
        label: `${i + 1}–${last + 1}`,
        step: { ...(steps[last] as CounterexampleStep), actor: 'pod', action },
      });
      i = last;
    }
  }
  return rows;
}

function stepTable(steps: readonly CounterexampleStep[], all: boolean, paint: Paint): string[] {
  if (!steps.length) return [];
  const rows = rowsOf(steps, all);
  const names = [...new Set(steps.flatMap(({ replicaSets }) => replicaSets.map(({ name }) => name)))];
  const cellsOf = ({ replicaSets }: CounterexampleStep): string[] =>
    names
      .map((name) => replicaSets.find((each) => each.name === name))
      .map((set) => (set ? `${set.available}/${set.size}` : ''));
  const heads = names.map((name) => name.replace(/^\d+$/, 'rev $&').replace(/^(\w{3})\w+ /, '$1 '));
  const width = 2 + Math.max(...[heads, ...steps.map(cellsOf)].flat().map(({ length }) => length));
  const columns = (cells: string[]): string => cells.map((cell) => cell.padStart(width)).join('');
  const labelWidth = 2 + Math.max(...rows.map(({ label }) => label.length));
  const margin = labelWidth + 14;
  const room = Math.max(24, WIDTH - margin - width * names.length);
  return [
    paint('faint', 'available/size:'.padStart(margin + room) + columns(heads)),
    ...rows.flatMap(({ label, step }) => {
      const [first = '', ...rest] = wrap(step.action, room);
      const head = `${label.padStart(labelWidth)}  ${ACTORS[step.actor].padEnd(12)}${first.padEnd(room)}`;
      return [(head + columns(cellsOf(step))).trimEnd(), ...rest.map((line) => ' '.repeat(margin) + line)];
    }),
  ];
}

const terms = (pairs: readonly Labelled[], paint: Paint): string[] =>
  pairs.flatMap(([label, text]) => labelled(label, [text], paint));

function inFull(finding: Finding, all: boolean, paint: Paint): string[] {
  const steps = stepsOf(finding);
  const places = finding.evidence.map(
    ({ path, line, shows }) => `${path === '-' ? 'line ' : `${path}:`}${line}: ${shows}`,
  );
  return blocks(
    wrap(finding.message, WIDTH).map((line) => paint('strong', line)),
    stepTable(steps, all, paint),
    [
      ...terms(explanationWithRule(steps.length ? { ...finding, why: null } : finding).slice(0, -1), paint),
      ...labelled('Where', places, paint),
      ...terms(explanationWithRule(finding).slice(-1), paint),
    ],
  );
}

function inBrief({ severity, ignored, message, why, knownFault }: Finding): string {
  return [`${ignored === null ? severity : 'ignored'}: ${message}`, why, knownFault && `(#${knownFault.upstream})`]
    .filter(Boolean)
    .join(' ');
}

function section(
  workload: Workload | null,
  findings: readonly Finding[],
  report: Report,
  { all }: TextOptions,
  paint: Paint,
): string[] {
  const verdict = workload?.verdict ?? report.verdict;
  const name = workload ? workload.id.replace('//', '/') : 'The manifests';
  const state = workload?.search ? searchedInWords(workload.search) : '';
  const full = all
    ? findings
    : findings.filter((finding, i) => matters(finding) && (i === 0 || !stepsOf(finding).length));
  const rest = findings.filter((finding) => !full.includes(finding));
  const told = rest.filter((finding) => matters(finding) || isDowntime(finding));
  const hidden = rest.filter((finding) => !told.includes(finding));
  const more = rest.length
    ? `${hidden.length ? `${told.length ? 'and ' : ''}${countsInWords(hidden)}; ` : ''}--all shows ${hidden.length ? 'them' : 'the steps'}`
    : null;
  const head = headline({ word: verdict.toUpperCase(), tone: verdict, name, state, time: null }, paint);
  const tail = [
    ...labelled('Also', [...told.map(inBrief), more], paint),
    ...terms(workload ? searchInWords(workload) : [], paint),
  ];
  return full.length
    ? [...blocks(head, ...full.map((finding) => inFull(finding, all, paint))), ...tail]
    : [...head, ...tail];
}

export function verifiedAsText(report: Report, options: TextOptions): string {
  const paint = painter(options.colour);
  const placed = groupBy(worstFirst(report), ({ workload }) => workload);
  const covered = report.workloads.filter((workload) => !isUncovered(workload));
  const sections = [...new Set([...placed.keys(), ...covered])].map((workload) =>
    section(workload, placed.get(workload)?.map(({ finding }) => finding) ?? [], report, options, paint),
  );
  const footer = [
    ...labelled('Unjudged', [report.workloads.length ? unjudgedInWords(report.workloads, options.all) : null], paint),
    ...(sections.length === 1 && covered.length === report.workloads.length
      ? []
      : [paint(report.verdict, verdictInWords(report))]),
  ];
  return `${blocks(...sections, footer).join('\n')}\n`;
}
