import { sum } from '../../core/collections.js';
import type { Finding, Input, Report, Update, Verdict, Workload } from '../../core/report.js';
import { SEVERITIES } from '../../core/verdict.js';
import { plural } from '../../core/words.js';
import {
  type WorkloadFinding,
  countsInWords,
  inputTroubles,
  matters,
  nameOf,
  recordsIn,
  replayInWords,
  settingsInWords,
  unjudgedInWords,
  updateInWords,
  versionInWords,
  worstFirst,
} from '../phrases.js';
import { printable } from '../printable.js';
import { wavesIn, workloadCount } from '../waves.js';
import { findingInFull } from './finding.js';
import { type Paint, WIDTH, blocks, clip, labelled, painter, wrap } from './layout.js';

/** How many findings, workloads or updates get a line each, so that the report fits a screen. */
const FEW = 10;

export interface TextOptions {
  colour: boolean;
  all: boolean;
}

/** The worst finding in full, the next few in a line each, and counts of the rest. */
export function reportAsText(report: Report, { colour, all }: TextOptions): string {
  const paint = painter(colour);
  const findings = worstFirst(report);
  const full = all
    ? findings
    : findings
        .slice(0, 1)
        .filter((placed) => !isAboutInput(placed))
        .filter(({ finding }) => matters(finding) || !report.workloads.length);
  const rest = findings.slice(full.length);
  const manyInputs = report.inputs.length > 1;
  const [only] = report.workloads.length === 1 ? report.workloads : [];
  const focus = only ?? full[0]?.workload;

  const fullFindings = full.map(({ finding, workload }, i) => {
    const repeats = i > 0 && workload === full[i - 1]?.workload && finding.update === full[i - 1]?.finding.update;
    return blocks(
      repeats ? [] : heading(workload, finding, report.verdict, paint),
      findingInFull(finding, manyInputs, paint),
    );
  });
  const update = updateOf(focus, full[0] && full[0].workload === focus ? full[0].finding : null);
  const isOfNoWorkload =
    !report.workloads.length && (report.latest !== undefined || full.some((placed) => !isAboutInput(placed)));
  const details = [
    ...labelled('Trigger', [update?.trigger ?? null], paint),
    ...(only && (all || !full.length)
      ? updateLines(only, all, paint)
      : labelled('Outcome', [update?.reason ?? null], paint)),
    ...labelled('Seen', seenLines(report, only, full), paint),
    ...otherFindings(rest, focus, paint),
    ...labelled('Replay', [replayInWords(report.workloads)], paint),
    ...(focus ? knowledge(focus, update ?? focus.updates.at(-1), paint) : []),
    ...labelled(
      'Unjudged',
      [isOfNoWorkload ? 'No line is about a workload.' : unjudgedInWords(report.workloads, all)],
      paint,
    ),
    ...labelled('Input', inputTroubles(report.inputs, all), paint),
  ];
  const overview = only || (full.length && !all) ? [] : workloadLines(report, all, paint);
  const body =
    fullFindings.length === 1 && !overview.length
      ? [...(fullFindings[0] ?? []), ...details]
      : blocks(
          ...fullFindings,
          only && !fullFindings.length ? heading(only, null, report.verdict, paint) : overview,
          details,
        );
  return `${blocks(body, footer(report, findings, paint)).join('\n')}\n`;
}

/** The `Input` line tells of it, and the heading stays with the workload. */
const isAboutInput = ({ finding, workload }: WorkloadFinding): boolean => !workload && finding.rule === 'record-gap';

/** What a record lacks is no event of the rest between updates, so the last update is told with it. */
function updateOf(workload: Workload | null | undefined, finding: Finding | null): Update | undefined {
  const own = workload?.updates[finding?.update ?? -1];
  return own ?? (!finding || finding.rule === 'record-gap' ? workload?.updates.at(-1) : undefined);
}

function heading(workload: Workload | null, finding: Finding | null, overall: Verdict, paint: Paint): string[] {
  const verdict = workload?.verdict ?? overall;
  const update = updateOf(workload, finding);
  const general = finding?.rule === 'controller-error' ? 'The controller' : 'The records';
  const name = printable(workload ? nameOf(workload) : general);
  const day = (finding?.from ?? workload?.to)?.slice(0, 10);
  const title = `${paint(verdict, verdict.toUpperCase())} ${paint('strong', name)}`;
  const atRest = finding && workload?.updates.length && workload.verdict !== 'unknown' ? 'at rest' : '';
  const state = printable(update ? updateInWords(update) : atRest);
  const date = day ? `${day} UTC` : '';
  const room = WIDTH - verdict.length - 1 - name.length - 3 - state.length - date.length;
  if (room > 1) return [`${title}   ${state}${' '.repeat(room)}${paint('faint', date)}`.trimEnd()];
  return [
    title,
    `${' '.repeat(verdict.length + 1)}${[state, paint('faint', date)].filter(Boolean).join('   ')}`,
  ].filter((line) => line.trim());
}

/** A paste of a few lines may settle nothing, and still show what the controller was doing. */
const isGlimpse = (inputs: readonly Input[]): boolean => recordsIn(inputs) < 100;

const inLines = (latest: Workload['latest']): string[] => {
  const isOneFile = latest.every(({ path }) => path === latest[0]?.path);
  return (isOneFile ? latest.toSorted((a, b) => a.line - b.line) : latest).map(
    ({ line, shows }) => `L${line} ${shows}`,
  );
};

/** The last things that happened, but for those that a finding in full has cited. */
function seenLines({ inputs, latest }: Report, only: Workload | undefined, full: readonly WorkloadFinding[]): string[] {
  if (!only) return inLines(latest ?? []);
  const isUnjudged = only.verdict === 'unknown';
  if (!isGlimpse(inputs) && (!isUnjudged || full.length)) return [];
  const cited = full.flatMap(({ finding }) => (finding.rule === 'record-gap' ? [] : finding.evidence));
  return inLines(
    only.latest.filter(({ path, line }) => !cited.some((other) => other.path === path && other.line === line)),
  );
}

function updateLines({ updates }: Workload, all: boolean, paint: Paint): string[] {
  const shown = all ? updates : updates.slice(-FEW / 2);
  const told = shown.map((update) =>
    updates.length > 1 ? `${updateInWords(update)}. ${update.reason ?? ''}` : update.reason,
  );
  const earlier =
    shown.length < updates.length ? `${plural(updates.length - shown.length, 'earlier update')}, then:` : null;
  if (!updates.length) return labelled('Outcome', ['The records show no update.'], paint);
  return labelled(updates.length > 1 ? 'Updates' : 'Outcome', [earlier, ...told], paint);
}

function waveLine(wave: readonly WorkloadFinding[]): string {
  const findings = wave.map(({ finding }) => finding);
  const worst = SEVERITIES.find((name) => findings.some(({ severity }) => severity === name));
  const from = findings[0]?.from ?? '';
  const to = findings.at(-1)?.from ?? '';
  const when = `${from.slice(0, 10)} ${[...new Set([from.slice(11, 16), to.slice(11, 16)])].join('–')}`;
  return `${worst}: ${workloadCount(wave)} workloads lost pods from outside, ${when}`;
}

function findingLine({ finding, workload }: WorkloadFinding, focus: Workload | null | undefined): string {
  const lines = finding.evidence.map(({ line }) => `L${line}`);
  const where = lines.length ? ` (${[...new Set([lines[0], lines.at(-1)])].join('…')})` : '';
  const message = finding.message.replace(/\.$/, '');
  if (workload && workload !== focus)
    return clip(`${finding.severity}: ${workload.id.replace(/^\w+\//, '')}: ${message}`, WIDTH - 10);
  return `${finding.severity}: ${clip(message, 2 * WIDTH - 50)}${where}`;
}

function otherFindings(rest: readonly WorkloadFinding[], focus: Workload | null | undefined, paint: Paint): string[] {
  const waves = wavesIn(rest).slice(-FEW / 2);
  const folded = new Set(waves.flat());
  const single = rest.filter((placed) => !folded.has(placed));
  const shown = single.filter(({ finding }) => matters(finding)).slice(0, FEW - waves.length);
  const hidden = single.slice(shown.length).map(({ finding }) => finding);
  const lines = [...shown.map((placed) => findingLine(placed, focus)), ...waves.map(waveLine)];
  const more = hidden.length ? `${lines.length ? 'and ' : ''}${countsInWords(hidden)}; --all shows them` : null;
  return labelled('Also', [...lines, more], paint);
}

function knowledge({ controller, availabilityFrom }: Workload, update: Update | undefined, paint: Paint): string[] {
  const inferred = update ? settingsInWords(update, 'inferred') : '';
  const stated = update
    ? [settingsInWords(update, 'given'), settingsInWords(update, 'default').replace(/.+/, '$& by default')]
    : [];
  const version = versionInWords(controller);
  const basis = [
    version && `${controller.name} ${version}`,
    availabilityFrom && `availability from the ${availabilityFrom.replace('-', ' ')}`,
  ];
  const confirm = availabilityFrom === 'tasks' ? '' : '; confirm with --spec';
  return [
    ...labelled('Settings', [stated.filter(Boolean).join('; ')], paint),
    ...labelled('Inferred', [inferred && inferred + confirm], paint),
    ...labelled('Basis', [basis.filter(Boolean).join('; ')], paint),
  ];
}

function workloadLines({ workloads, inputs }: Report, all: boolean, paint: Paint): string[] {
  const isTold = ({ updates, latest }: Workload): boolean => isGlimpse(inputs) && updates.length + latest.length > 0;
  const judged = workloads.filter((workload) => workload.verdict !== 'unknown' || isTold(workload));
  // Those that did not simply complete are the ones to look at.
  const done = ({ updates }: Workload): number => Number(updates.at(-1)?.outcome === 'completed');
  const shown = all ? judged : judged.toSorted((a, b) => done(a) - done(b)).slice(0, FEW);
  const lines = shown.flatMap((workload) => [
    ...heading(workload, null, workload.verdict, paint),
    ...[
      ...(done(workload) && !all ? [] : [workload.updates.at(-1)?.reason ?? '']),
      ...(workload.verdict === 'unknown' ? inLines(workload.latest).slice(-3) : []),
    ]
      .filter(Boolean)
      .map((line) => `     ${clip(line, all ? Infinity : WIDTH - 5)}`),
  ]);
  return shown.length < judged.length
    ? [...lines, `and ${judged.length - shown.length} more that pass; --all shows them`]
    : lines;
}

function footer({ verdict, inputs, workloads }: Report, findings: readonly WorkloadFinding[], paint: Paint): string[] {
  const count = (field: 'lines' | 'records' | 'skipped' | 'unrelated'): number => sum(inputs, (input) => input[field]);
  const read = [
    plural(count('lines'), 'line'),
    plural(count('records'), 'record'),
    count('skipped') && plural(count('skipped'), 'skipped', 'skipped'),
    count('unrelated') && plural(count('unrelated'), 'unrelated', 'unrelated'),
  ];
  const tally = (['fail', 'pass', 'unknown'] as const)
    .map((name) => [workloads.filter((workload) => workload.verdict === name).length, name] as const)
    .flatMap(([many, name]) => (many ? `${many} ${name}` : []));
  const totals = wrap(
    `${read.filter(Boolean).join(', ')}. ${countsInWords(findings.map(({ finding }) => finding))}.`,
    WIDTH,
  );
  if (workloads.length === 1) return totals;
  return [
    `${paint(verdict, verdict.toUpperCase())} ${plural(workloads.length, 'workload')}${tally.length ? `: ${tally.join(', ')}` : ''}.`,
    ...totals,
  ];
}
