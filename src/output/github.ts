// Workflow commands, which GitHub Actions turns into annotations.
import type { Report } from '../core/report.js';
import { healthInLines, unhealthyIn, verdictInWords } from './health.js';
import {
  type WorkloadFinding,
  findingInLines,
  inputTroubles,
  nameOf,
  subjectInWords,
  unjudgedIn,
  worstFirst,
} from './phrases.js';
import { printable } from './printable.js';
import { type Checkout, pathInRepository, placeOf } from './repository.js';

const TOOL = { title: 'rollout-replay' };
const LEVELS = { error: 'error', warning: 'warning', note: 'notice' } as const;

/** A command is one line, so text that holds no line break cannot begin another. */
const asData = (text: string): string => printable(text).replaceAll('%', '%25');
const asProperty = (text: string): string => asData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

function command(level: string, properties: Record<string, string | number>, lines: readonly string[]): string {
  const pairs = Object.entries(properties).map(([name, value]) => `${name}=${asProperty(String(value))}`);
  return `::${level} ${pairs.join(',')}::${lines.map(asData).join('%0A')}`;
}

function annotation({ finding, workload }: WorkloadFinding, checkout: Checkout): string {
  const place = placeOf(finding, checkout);
  return command(
    LEVELS[finding.severity],
    {
      ...(place &&
        place.path !== '-' && { file: pathInRepository(place.path, checkout) ?? place.path, line: place.line }),
      title: `${finding.rule} in ${subjectInWords(workload)}`,
    },
    findingInLines(finding),
  );
}

/** Worst first, since GitHub shows only a step's first few. */
export function reportAsAnnotations(report: Report, checkout: Checkout): string {
  const unjudged = unjudgedIn(report, false);
  const lines = [
    // Warnings, since health fails no run.
    ...unhealthyIn(report.workloads).map((workload) =>
      command('warning', { title: `${nameOf(workload)} is ${workload.health.status}` }, healthInLines(workload)),
    ),
    ...worstFirst(report)
      .filter(({ finding }) => finding.ignored === null)
      .map((placed) => annotation(placed, checkout)),
    ...(unjudged ? [command(report.verdict === 'unknown' ? 'error' : 'notice', TOOL, [unjudged])] : []),
    ...inputTroubles(report.inputs, false).map((trouble) => command('warning', TOOL, [trouble])),
    verdictInWords(report),
  ];
  return `${lines.join('\n')}\n`;
}

/** For a run that ended with no report. */
export const errorAsAnnotation = (message: string): string => `${command('error', TOOL, message.split('\n'))}\n`;
