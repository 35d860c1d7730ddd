import { sum } from '../../core/collections.js';
import type { Finding, Report, Update, Workload } from '../../core/report.js';
import { SEVERITIES } from '../../core/verdict.js';
import { plural } from '../../core/words.js';
import { findingsOf } from '../citations.js';
import { besideDiagnosis, diagnosisOf, healthCounts, isUnhealthy, passInWords, reasonBeside } from '../health.js';
import {
  COUNTED_FROM,
  type WorkloadFinding,
  countsInWords,
  inputTroubles,
  isDowntime,
  isOfEmptyRun,
  matters,
  nameOf,
  replayInWords,
  settingsInWords,
  unjudgedInWords,
  updateInWords,
  versionInWords,
  worstFirst,
} from '../phrases.js';
import { wavesIn, workloadCount } from '../waves.js';
import { findingInFull } from './finding.js';
import { healthOfMany, healthOfOne } from './health.js';
import { FEW, type Paint, WIDTH, blocks, clip, headline, labelled, painter, wrap } from './layout.js';
import { seenLines } from './seen.js';
import { verifiedAsText } from './verify.js';

export interface TextOptions {
  colour: boolean;
  all: boolean;
}

/** Health, and then the verdict: the worst finding in full, the next few in a line each, and counts of the rest. */
export function reportAsText(report: Report, { colour, all }: TextOptions): string {
  if (report.workloads.some(({ search }) => search !== undefined)) return verifiedAsText(report, { colour, all });
  const paint = painter(colour);
  const findings = worstFirst(report);
  const [only] = report.workloads.length === 1 ? report.workloads : [];
  const full = all
    ? findings
    : findings
        .slice(0, 1)
        .filter((placed) => !isAboutInput(placed))
        .filter(({ finding }) => matters(finding) || (only && isDowntime(finding)) || !report.workloads.length);
  const rest = findings.slice(full.length);
  const focus = only ?? full[0]?.workload;

  const fullFindings = full.map(({ finding, workload }, i) => {
    const repeats = i > 0 && workload === full[i - 1]?.workload && finding.update === full[i - 1]?.finding.update;
    // These have their diagnosis at the top, whatever the number of workloads.
    const isDiagnosed = workload && (workload === only || workload.health.blocker !== null);
    return blocks(
      repeats ? [] : heading(workload, finding, report, paint),
      findingInFull(isDiagnosed ? besideDiagnosis(finding, workload) : finding, report.inputs.length > 1, paint),
    );
  });
  const update = updateOf(focus, full[0] && full[0].workload === focus ? full[0].finding : null);
  const isOfNoWorkload =
    !report.workloads.length && (report.latest !== undefined || full.some((placed) => !isAboutInput(placed)));
  const outcome = focus ? reasonBeside(focus.health, update) : null;
  const details = [
    ...labelled('Trigger', [update?.trigger ?? null], paint),
    ...(only && (all || !full.length)
      ? updateLines(only, all, paint)
      : labelled('Outcome', [only ? newsOf(only, update) : outcome], paint)),
    ...labelled('Seen', seenLines(report, only, full), paint),
    ...otherFindings(rest, focus, paint),
    ...labelled('Replay', [replayInWords(report.workloads)], paint),
    ...(focus ? knowledge(focus, update ?? focus.updates.at(-1), paint) : []),
    ...labelled(
      'Unjudged',
      isOfEmptyRun(report)
        ? []
        : [isOfNoWorkload ? 'No line is about a workload.' : unjudgedInWords(report.workloads, all)],
      paint,
    ),
    ...labelled('Input', inputTroubles(report.inputs, all), paint),
  ];
  const health = only ? healthOfOne(only, paint) : healthOfMany(report, all, focus, paint);
  const [first = only ? heading(only, null, report, paint) : [], ...others] = fullFindings;
  const verdict = others.length ? blocks(first, ...others, details) : [...first, ...details];
  return `${blocks(health, verdict, footer(report, paint)).join('\n')}\n`;
}

/** An update's reason, unless the diagnosis above has given it. */
function newsOf(workload: Workload, update: Update | undefined): string | null {
  const reason = reasonBeside(workload.health, update);
  return diagnosisOf(workload).some(([, told]) => told === reason) ? null : reason;
}

/** The `Input` line tells of it, and the heading stays with the workload. */
const isAboutInput = ({ finding, workload }: WorkloadFinding): boolean => !workload && finding.rule === 'record-gap';

/** What a record lacks is no event of the rest between updates, so the last update is told with it. */
function updateOf(workload: Workload | null | undefined, finding: Finding | null): Update | undefined {
  const own = workload?.updates[finding?.update ?? -1];
  return own ?? (!finding || finding.rule === 'record-gap' ? workload?.updates.at(-1) : undefined);
}

function heading(workload: Workload | null, finding: Finding | null, report: Report, paint: Paint): string[] {
  const verdict = workload?.verdict ?? report.verdict;
  const update = updateOf(workload, finding);
  const atRest = finding && workload?.updates.length && workload.verdict !== 'unknown' ? 'at rest' : '';
  const state = update ? updateInWords(update, workload?.updates) : atRest;
  const general = finding?.rule === 'controller-error' ? 'The controller' : 'The records';
  // The line above has named a lone workload, and the day on which its records end.
  const isAlone = workload !== null && report.workloads.length === 1;
  const subject = workload ? nameOf(workload) : general;
  const name = isAlone ? null : subject;
  const when = finding?.from ?? workload?.to ?? null;
  const time = isAlone && when?.slice(0, 10) === workload.to?.slice(0, 10) ? null : when;

  if (verdict !== 'pass' || !(workload ? [workload] : report.workloads).some(isUnhealthy))
    return headline({ word: verdict.toUpperCase(), tone: verdict, name, state, time }, paint);
  const passed = [passInWords((workload ?? report).findings), state].filter(Boolean).join('; ');
  return headline({ word: isAlone ? 'Verdict' : 'Verdict on', tone: 'strong', name, state: passed, time }, paint);
}

function updateLines(workload: Workload, all: boolean, paint: Paint): string[] {
  const { updates } = workload;
  if (!updates.length) return labelled('Outcome', ['The records show no update.'], paint);
  if (updates.length === 1) return labelled('Outcome', [newsOf(workload, updates[0])], paint);
  const shown = all ? updates : updates.slice(-FEW / 2);
  const told = shown.map((update) => `${updateInWords(update, updates)}. ${newsOf(workload, update) ?? ''}`);
  const earlier =
    shown.length < updates.length ? `${plural(updates.length - shown.length, 'earlier update')}, then:` : null;
  return labelled('Updates', [earlier, ...told], paint);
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
  const downtimes = single.filter(({ finding }) => isDowntime(finding));
  const shown = new Set([
    ...single.filter(({ finding }) => matters(finding)).slice(0, FEW - waves.length),
    // The latest of each workload.
    ...new Map(downtimes.map((placed) => [placed.workload, placed])).values(),
  ]);
  const hidden = single.filter((placed) => !shown.has(placed)).map(({ finding }) => finding);
  const lines = [...[...shown].map((placed) => findingLine(placed, focus)), ...waves.map(waveLine)];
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
    availabilityFrom && `pods counted from ${COUNTED_FROM[availabilityFrom]}`,
  ];
  const confirm = availabilityFrom === 'tasks' ? '' : '; confirm with --spec';
  return [
    ...labelled('Settings', [stated.filter(Boolean).join('; ')], paint),
    ...labelled('Inferred', [inferred && inferred + confirm], paint),
    ...labelled('Basis', [basis.filter(Boolean).join('; ')], paint),
  ];
}

function footer(report: Report, paint: Paint): string[] {
  const { verdict, inputs, workloads } = report;
  const findings = findingsOf(report);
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
  const totals = wrap(`${read.filter(Boolean).join(', ')}. ${countsInWords(findings)}.`, WIDTH);
  if (workloads.length === 1 || isOfEmptyRun(report)) return totals;
  const unjudged = workloads.filter((workload) => workload.verdict === 'unknown').length;
  const judged = `${plural(workloads.length, 'workload')}${tally.length ? `: ${tally.join(', ')}` : ''}.`;
  return [
    ...labelled('Health', [healthCounts(workloads)], paint),
    ...(verdict === 'pass' && workloads.some(isUnhealthy)
      ? labelled(
          'Verdict',
          [[passInWords(findings), unjudged && `${unjudged} not judged`].filter(Boolean).join('; ')],
          paint,
        )
      : [`${paint(verdict, verdict.toUpperCase())} ${judged}`]),
    ...totals,
  ];
}
