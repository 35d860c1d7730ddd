// A report for a merge request's comment or a job's summary.
import type { Finding, Report, Verdict, Workload } from '../core/report.js';
import { plural } from '../core/words.js';
import {
  besideDiagnosis,
  byUnhealthy,
  diagnosisOf,
  healthInWords,
  isUnhealthy,
  passInWords,
  verdictInWords,
} from './health.js';
import { markdownTable, markdownTerms, markdownText } from './markdown-text.js';
import {
  type WorkloadFinding,
  countsInWords,
  explanationWithRule,
  inputTroubles,
  nameOf,
  recordsIn,
  replayInWords,
  subjectInWords,
  unjudgedIn,
  updateInWords,
  worstFirst,
} from './phrases.js';
import { ACTORS, searchInWords, stepsOf } from './search.js';

/** How many findings and workloads are told, so that the whole fits into a comment. */
const MOST = { findings: 10, workloads: 50 };

const WORST_FIRST: readonly Verdict[] = ['fail', 'unknown', 'pass'];

const searchOverview = (workloads: readonly Workload[]): string =>
  markdownTable([
    ['Workload', 'Verdict', 'Findings', 'Worst'],
    ...workloads.map((workload) => [
      nameOf(workload),
      workload.verdict,
      countsInWords(workload.findings),
      searchInWords(workload)[0]?.[1] ?? '',
    ]),
  ]);

function stepTable(finding: Finding): string {
  const rows = stepsOf(finding).map(({ actor, action, replicaSets }, i) => [
    String(i + 1),
    ACTORS[actor],
    action,
    replicaSets.map(({ name, available, size }) => `${name}: ${available}/${size}`).join(', '),
  ]);
  return rows.length ? markdownTable([['Step', 'Who', 'Does', 'Revision: available/size'], ...rows]) : '';
}

function overview(workloads: readonly Workload[]): string {
  if (workloads.some(({ search }) => search !== undefined)) return searchOverview(workloads);
  const rows = workloads.map((workload) => {
    const update = workload.updates.at(-1);
    const { health, verdict, findings } = workload;
    const judged = verdict === 'pass' && isUnhealthy(workload) ? passInWords(findings) : verdict;
    return [
      nameOf(workload),
      healthInWords(health),
      judged,
      update ? updateInWords(update) : '',
      countsInWords(findings),
    ];
  });
  return markdownTable([['Workload', 'Health', 'Verdict', 'Latest update', 'Findings'], ...rows]);
}

const diagnosis = (workload: Workload): string[] => [
  `### ${markdownText(`${workload.health.status}: ${nameOf(workload)}`)}`,
  markdownTerms(diagnosisOf(workload)),
];

function section({ finding, workload }: WorkloadFinding, isDiagnosed: boolean): string[] {
  const { severity, ignored, message, evidence } = finding;
  const rows = evidence.map(({ time, path, line, role, shows }) => [time ?? '', `${path}:${line}`, role, shows]);
  return [
    `### ${markdownText(`${ignored === null ? severity : 'ignored'}: ${finding.rule} in ${subjectInWords(workload)}`)}`,
    markdownText(message),
    stepTable(finding),
    rows.length ? markdownTable([['Time', 'Source', 'Role', 'Shows'], ...rows]) : '',
    markdownTerms(explanationWithRule(workload && isDiagnosed ? besideDiagnosis(finding, workload) : finding)),
  ];
}

const more = (count: number, noun: string): string =>
  count > 0 ? `And ${plural(count, `more ${noun}`)}; \`--all\` shows them.` : '';

function blocksOf(report: Report, all: boolean): string[] {
  const findings = worstFirst(report);
  const workloads = report.workloads.toSorted(
    (a, b) => byUnhealthy(a, b) || WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict),
  );
  const listed = all ? workloads : workloads.slice(0, MOST.workloads);
  const diagnosed = listed.filter(isUnhealthy);
  const told = all ? findings : findings.slice(0, MOST.findings);
  const replay = replayInWords(workloads);
  const read = plural(recordsIn(report.inputs), 'record');
  const blocks = [
    `## rollout-replay: ${verdictInWords(report)}`,
    listed.length ? overview(listed) : '',
    more(workloads.length - listed.length, 'workload'),
    ...diagnosed.flatMap(diagnosis),
    ...told.flatMap((placed) =>
      section(
        placed,
        diagnosed.some((workload) => workload === placed.workload),
      ),
    ),
    more(findings.length - told.length, 'finding'),
    ...[unjudgedIn(report, all) ?? '', ...inputTroubles(report.inputs, all)].map(markdownText),
    `${read} read${replay ? `; ${replay}` : ''}.`,
  ];
  return blocks.filter(Boolean);
}

export const reportAsMarkdown = (report: Report, { all }: { all: boolean }): string =>
  `${blocksOf(report, all).join('\n\n')}\n`;

const CUT = 'The rest does not fit into a summary. `--output markdown=FILE` writes all of it.\n\n';

/** As much of the report as fits into so many bytes. */
export function reportAsSummary(report: Report, { all, room }: { all: boolean; room: number }): string {
  let summary = '';
  let left = room - CUT.length;
  for (const block of blocksOf(report, all)) {
    left -= Buffer.byteLength(block) + 2;
    if (left < 0) return summary && summary + CUT;
    summary += `${block}\n\n`;
  }
  return summary;
}
