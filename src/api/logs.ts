import { controllerLineOf } from '../../parsers/decode.js';
import type { Item } from '../../parsers/read.js';
import { controllerOf } from '../controllers/registry.js';
import { flatten, groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { type ControllerLine, LEVELS, type LogLevel } from '../core/log-line.js';
import { orderLog } from '../core/log-order.js';
import { type Observation, ofType } from '../core/observation.js';
import { refOf } from '../core/record.js';
import type { Report } from '../core/report.js';
import { SECOND, byTime, compareTimes, parseTime, timeOrNull } from '../core/time.js';
import { namesWorkload, partsIn, relatedTo } from '../engine/subjects.js';
import { isListed } from '../kubernetes/facts.js';
import { order } from '../kubernetes/order/order.js';
import { placeOf } from '../kubernetes/order/responses.js';
import { citationsIn, findingsOf } from '../output/citations.js';
import { recordDescriber } from '../output/logs/api-lines.js';
import { lineDescriber } from '../output/logs/controller-lines.js';
import type { DescribedRecord, LogLine } from '../output/logs/line.js';
import type { CheckOptions } from './check.js';
import { replayCluster } from './common/histories.js';
import { streamOnceWaiting } from './common/log-stream.js';
import { type Scope, duringScope, inScope } from './common/scope.js';

export interface LogOptions extends CheckOptions {
  /** Keeps chatter and duplicates. */
  all?: boolean;
  /** The lowest that is shown. */
  level?: LogLevel;
  /** A finding's id, or its first characters. */
  around?: string;
  /** For a pipe. If it keeps the reader waiting, its lines go here as they arrive, and none is returned. */
  live?: { interrupt: AbortSignal; onLines: (lines: LogLine[]) => void };
}

const MARGIN = 5n * SECOND;
/** Stands in for that margin where the records have no times. */
const MARGIN_LINES = 50;

/** Any supported input as one log, oldest first, and how many lines were folded away. */
export async function readableLog(
  inputs: readonly string[],
  options: LogOptions,
): Promise<{ lines: LogLine[] | null; folded: number; report: Report }> {
  const { live } = options;
  const items: Item[] = [];
  const isWanted = lineFilter(options);
  const stream =
    live &&
    streamOnceWaiting(items, (lines) => {
      const wanted = lines.filter((line) => isWanted(line) && reaches(options.level)(line));
      live.onLines(options.all ? wanted : fold(wanted));
    });
  const follow = live && { stop: live.interrupt, onBatch: () => undefined };
  const { report, pathOf } = await replayCluster(inputs, { ...options, follow }, (item) => items.push(item)).finally(
    stream?.end,
  );
  if (stream?.hasBegun()) return { lines: null, folded: 0, report };

  const logged: ControllerLine[] = [];
  const recorded: Observation[] = [];
  for (const { record, observations } of items) {
    const line = controllerLineOf(record, observations);
    if (line) logged.push(line);
    else recorded.push(...observations);
  }
  const workloadOf = ownersIn(flatten(items.map(({ observations }) => observations)));
  const citations = citationsIn(report);
  const byWorkload = [...groupBy(recorded, ({ subject }) => workloadOf(subject) ?? subject)];

  const lines = byTime([
    inOrder(logged).map(lineDescriber()),
    ...byWorkload.map(([id, records]) => describeRecords(id, records)),
  ])
    .map((said): LogLine => {
      const path = pathOf(said.source);
      return { ...said, path, workload: workloadOf(said.subject), findings: citations({ ...said, path }), count: 1 };
    })
    .filter(isWanted);
  const chosen = (options.around === undefined ? lines : around(lines, options.around, report)).filter(
    reaches(options.level),
  );
  const shown = options.all ? chosen : fold(chosen);
  return { lines: shown, folded: chosen.length - shown.length, report };
}

function lineFilter(scope: Scope): (line: LogLine) => boolean {
  const during = duringScope(scope);
  const scoped = scope.workload?.length || scope.namespace?.length;
  return ({ workload, at }) =>
    (!scoped || (workload !== null && inScope(workload, scope))) &&
    during({ from: timeOrNull(at), to: timeOrNull(at) });
}

const reaches =
  (lowest: LogLevel = 'trace') =>
  ({ level }: LogLine): boolean =>
    LEVELS[level] >= LEVELS[lowest];

/** The order of replay. That tells a log's direction from one workload's syncs, so the other lines pass as mere text. */
function inOrder(lines: readonly ControllerLine[]): ControllerLine[] {
  const decoded = groupBy(
    lines.filter(({ fact, subject }) => fact && namesWorkload(subject)),
    ({ subject }) => subject,
  );
  const [busiest = ''] = [...decoded].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const observations = lines.map((whole) => {
    const fact = (whole.subject === busiest && whole.fact) || ({ type: 'text', text: whole.message } as const);
    return { subject: whole.subject, at: whole.at, fact, whole, ...refOf(whole) };
  });
  return orderLog(observations, controllerOf(busiest)?.logDirection).map(({ whole }) => whole);
}

/** The workload that a subject is, or in whose history it is: a Service, an AnalysisRun. */
function ownersIn(observations: readonly Observation[]): (subject: string) => string | null {
  const bySubject = groupBy(observations, ({ subject }) => subject);
  const history = { about: (subject: string) => bySubject.get(subject) ?? [] };
  const owners = new Map<string, string>();
  // A workload with parts comes last, and so takes over their subjects.
  const ids = [...bySubject.keys()]
    .filter(namesWorkload)
    .sort((a, b) => Number(!controllerOf(b)?.parts) - Number(!controllerOf(a)?.parts));
  for (const id of ids) for (const subject of relatedTo(id, history, history.about(id))) owners.set(subject, id);
  const parts = new Set([...bySubject.keys()].flatMap((id) => partsIn(id, history)));
  return (subject) => (namesWorkload(subject) && !parts.has(subject) ? subject : (owners.get(subject) ?? null));
}

/** In the order that replay finds. What it leaves out is a duplicate, or has no place in a sequence. */
function describeRecords(id: string, records: readonly Observation[]): DescribedRecord[] {
  const controller = controllerOf(id);
  const ordered: readonly Observation[] = controller?.describe ? controller.order(records) : order(records);
  const describer = (): ReturnType<typeof recordDescriber> => recordDescriber(controller?.describe);
  const placed = new Set(ordered.map(placeOf));
  const rest = records.filter((each) => !placed.has(placeOf(each)));
  // A review also holds the version that it would replace, which is no line of its own.
  const writes = new Set(ordered.filter((each) => !isListed(each)).map(placeOf));
  const told = ordered.filter((each) => !isListed(each) || !writes.has(placeOf(each)));
  // A refusal or an answer that has no place in the order is still worth a line.
  const standsAlone = ofType('manifest', 'response', 'refusal');
  const describe = describer();
  const leftOut = rest.map((each) => ({ ...describe(each), ...(!standsAlone(each) && { routine: true }) }));
  return byTime([told.map(describer()), ...leftOut.map((said) => [said])]);
}

/** From a little before a finding and its evidence to a little after, in its workload and the controller itself. */
function around(lines: readonly LogLine[], prefix: string, report: Report): LogLine[] {
  const findings = findingsOf(report);
  const [finding, other] = findings.filter(({ id }) => id.startsWith(prefix));
  if (!finding || other) {
    const choice = findings.slice(0, 20).map(({ id, severity, rule }) => `\n  ${id}  ${rule} (${severity})`);
    throw new InputError(
      `--around ${prefix} names ${other ? 'several findings' : 'no finding'}. ${choice.length ? `Choose from:${choice.join('')}` : 'These inputs give none.'}`,
    );
  }
  const id = report.workloads.find((workload) => workload.findings.includes(finding))?.id;
  const own = lines.filter(({ workload }) => !id || (workload ?? id) === id);
  const times = [finding.from, finding.to, ...finding.evidence.map(({ time }) => time)]
    .flatMap((time) => parseTime(time) ?? [])
    .sort(compareTimes);
  const from = times[0];
  const to = times.at(-1);
  const isCited = (line: LogLine): boolean => line.findings.some((citation) => citation.id === finding.id);
  if (from === undefined || to === undefined)
    return own.slice(Math.max(0, own.findIndex(isCited) - MARGIN_LINES), own.findLastIndex(isCited) + MARGIN_LINES + 1);
  return own.filter(
    (line) => isCited(line) || (line.at !== null && line.at >= from - MARGIN && line.at <= to + MARGIN),
  );
}

/** Drops routine lines, and counts a subject's repeats on the first of them. A cited line always stays. */
function fold(lines: readonly LogLine[]): LogLine[] {
  const shown: LogLine[] = [];
  const latest = new Map<string, LogLine>();
  for (const line of lines) {
    const cited = line.findings.length > 0;
    if (line.routine && !cited) continue;
    const last = latest.get(line.subject);
    if (!cited && last?.message === line.message && last.level === line.level) last.count++;
    else {
      const copy = { ...line };
      shown.push(copy);
      latest.set(line.subject, copy);
    }
  }
  return shown;
}
