// Parts of a report in words, the same in every format.
import { sum } from '../core/collections.js';
import { DECISION_KINDS } from '../core/decisions.js';
import { isObject } from '../core/json.js';
import type {
  Controller,
  Evidence,
  Finding,
  Input,
  KnownFault,
  Outcome,
  Report,
  Setting,
  Tally,
  Update,
  Workload,
} from '../core/report.js';
import { SEVERITIES } from '../core/verdict.js';
import { grouped, listed, plural } from '../core/words.js';

export interface WorkloadFinding {
  finding: Finding;
  workload: Workload | null;
}

const depth = ({ facts: { floor, lowest } }: Finding): number => (floor ? 1 - Number(lowest) / Number(floor) : 0);
const rank = ({ severity, ignored }: Finding): number =>
  ignored === null ? SEVERITIES.indexOf(severity) : SEVERITIES.length;

/** Every finding, worst first: by severity, then by the share of pods lost, then the controller's own doing, then ongoing. */
export const worstFirst = ({ workloads, findings }: Report): WorkloadFinding[] =>
  [
    ...workloads.flatMap((workload) => workload.findings.map((finding) => ({ finding, workload }))),
    ...findings.map((finding) => ({ finding, workload: null })),
  ].sort(
    ({ finding: a }, { finding: b }) =>
      rank(a) - rank(b) ||
      depth(b) - depth(a) ||
      Number(b.cause === 'controller') - Number(a.cause === 'controller') ||
      Number(b.ongoing) - Number(a.ongoing),
  );

/** Worth a line of its own, and not only a count. */
export const matters = ({ severity, ignored }: Pick<Finding, 'severity' | 'ignored'>): boolean =>
  severity !== 'note' && ignored === null;

/** Zero available pods are always mentioned, even where the spec allows them. */
export const isDowntime = ({ rule, ignored }: Pick<Finding, 'rule' | 'ignored'>): boolean =>
  rule === 'downtime' && ignored === null;

export const recordsIn = (inputs: readonly Input[]): number => sum(inputs, ({ records }) => records);

type Course = Pick<Update, 'outcome' | 'beganAs'>;

const OUTCOMES: Partial<Record<Outcome, string>> = {
  'in-progress': 'in progress',
  'rolled-back': 'rolled back',
  unknown: 'outcome not recorded',
};

/** `next` is the update after it. A rollback that worked has the outcome rolled-back, which reads as its failure. */
export function outcomeInWords({ outcome, beganAs }: Course, next?: Course): string {
  const words = OUTCOMES[outcome] ?? outcome;
  if (beganAs === 'rollback') return `rollback ${outcome === 'rolled-back' ? 'completed' : words}`;
  if (next?.beganAs !== 'rollback' || outcome === 'rolled-back') return words;
  return outcome === 'superseded' || outcome === 'unknown' ? 'rolled back' : `${words}, then rolled back`;
}

/** Among its workload's `updates`, it tells whether a rollback undid it. */
export function updateInWords<T extends Course & Pick<Update, 'revision' | 'strategy'>>(
  update: T,
  updates: readonly T[] = [],
): string {
  const { revision, strategy } = update;
  const outcome = outcomeInWords(update, updates[updates.indexOf(update) + 1]);
  return [revision && `revision ${revision}`, strategy, outcome].filter(Boolean).join(', ');
}

export function countsInWords(findings: readonly Finding[]): string {
  const counted = findings.filter(({ ignored }) => ignored === null);
  const counts = SEVERITIES.map((name) => [counted.filter(({ severity }) => severity === name).length, name] as const);
  const parts = counts.filter(([count]) => count).map(([count, name]) => plural(count, name));
  if (counted.length < findings.length) parts.push(`${findings.length - counted.length} ignored`);
  return parts.join(', ') || 'No findings';
}

export function replayInWords(workloads: readonly Workload[]): string | null {
  const nouns = { resize: 'resize', step: 'step', traffic: 'traffic change', status: 'status change' } as const;
  const count = (kind: keyof typeof nouns, result: keyof Tally): number =>
    sum(workloads, ({ replay }) => replay[kind][result]);
  const checked = DECISION_KINDS.flatMap((kind) => {
    const total = count(kind, 'reproduced') + count(kind, 'diverged');
    return total ? `${grouped(count(kind, 'reproduced'))} of ${plural(total, nouns[kind])}` : [];
  });
  const unchecked = DECISION_KINDS.flatMap((kind) =>
    count(kind, 'undetermined') ? plural(count(kind, 'undetermined'), nouns[kind]) : [],
  );
  const diverged = sum(DECISION_KINDS, (kind) => count(kind, 'diverged'));
  const parts = [
    checked.length && `${checked.join(', ')} reproduced`,
    diverged && `${diverged} differed from the model`,
    unchecked.length && `${listed(unchecked)} could not be checked`,
  ];
  return parts.filter(Boolean).join('; ') || null;
}

function rangeInWords({ value, min, max }: Setting): string {
  if (value !== null) return `${value}`;
  return max === null ? `${min} or more` : `${min} to ${max}`;
}

export const settingsInWords = ({ settings }: Update, source: Setting['source']): string =>
  Object.entries(settings)
    .filter(([, setting]) => setting.source === source)
    .map(([name, setting]) => `${name} ${rangeInWords(setting)}`)
    .join(', ');

function whatIfInWords({ facts: { simulated } }: Finding): string | null {
  return isObject(simulated)
    ? `Simulated as ${String(simulated.version)}: never below ${plural(Number(simulated.lowest), 'pod')}.`
    : null;
}

const release = (version: string): string => version.replace(/\.999$/, '.x');

export function versionInWords({ minVersion: min, maxVersion: max }: Controller): string | null {
  if (min === null) return max && `${release(max)} or earlier`;
  if (max === null) return `${min} or later`;
  return min === max ? min : `${min} to ${release(max)}`;
}

export const controllerInWords = (controller: Controller): string =>
  `${controller.name} ${versionInWords(controller) ?? ''}`.trim();

export const nameOf = ({ id, cluster }: Workload): string => (cluster === null ? id : `${id} in ${cluster}`);

export const subjectInWords = (workload: Workload | null): string => (workload ? nameOf(workload) : 'the records');

export function unjudgedInWords(workloads: readonly Workload[], all: boolean): string | null {
  if (!workloads.length)
    return 'No workload was found. Check the filters, or give the controller’s log, an audit log or a watch.';
  const unjudged = workloads.filter(({ verdict }) => verdict === 'unknown');
  const names = unjudged.map(nameOf);
  if (!names.length) return null;
  const shown = all || names.length <= 3 ? names : [...names.slice(0, 2), `${names.length - 2} more`];
  if (unjudged.every(({ search }) => search !== undefined))
    return unjudged.some(({ search }) => search)
      ? `Not all of ${listed(shown)} could be searched.`
      : `verify does not cover ${listed(shown).replaceAll('//', '/')}.`;
  if (unjudged.every(({ findings }) => findings.some(({ facts }) => facts.unproven === 'error')))
    return `Only a whole record can tell whether ${listed(shown)} failed.`;
  const what = unjudged.some(({ health }) => health.status === 'unknown') ? '' : 'the update of ';
  return `Too little is recorded to judge ${what}${listed(shown)}. Collect the records from before the update began until it settled.`;
}

/** A gate failed with no update to judge, whatever workloads its recording has. */
export const isOfEmptyRun = ({ workloads, findings }: Report): boolean =>
  !workloads.length && findings.some(({ facts }) => facts.requirement === 'recording');

export const unjudgedIn = (report: Report, all: boolean): string | null =>
  isOfEmptyRun(report) ? null : unjudgedInWords(report.workloads, all);

/** A heading or two above a log is not worth a word; anything more may have held a record. */
export function inputTroubles(inputs: readonly Input[], all: boolean): string[] {
  const troubles = inputs.flatMap(({ path, records, skipped, skippedAt, truncated }) => [
    ...(truncated ? [`${path} is cut short: the verdict covers only what came before.`] : []),
    ...(skipped > (all ? 0 : records / 100)
      ? [`${path}: ${plural(skipped, 'line')} skipped, first at line ${skippedAt[0]?.line} (${skippedAt[0]?.why}).`]
      : []),
  ]);
  return all || troubles.length <= 3
    ? troubles
    : [...troubles.slice(0, 2), `and ${troubles.length - 2} more; --all shows them`];
}

export type Labelled = [label: string, text: string];

/** Leaves out the labels that have no text. */
export const stated = (texts: Record<string, string | null | undefined>): Labelled[] =>
  Object.entries(texts).flatMap(([label, text]): Labelled[] => (text ? [[label, text]] : []));

/** Why it happened and what to do. The caller words a known fault, at the length that it has room for. */
export const explanationOf = (finding: Finding, tell: (fault: KnownFault) => Labelled): Labelled[] => [
  ...stated({ Why: finding.why }),
  ...(finding.knownFault ? [tell(finding.knownFault)] : []),
  ...stated({ 'What if': whatIfInWords(finding), Do: finding.advice, Ignored: finding.ignored }),
];

export const titleOf = (project: string): string =>
  project.replace(/(^|-)(\w)/g, (_, dash: string, letter: string) => (dash && ' ') + letter.toUpperCase());

const matches = ({ project, affects, fixedIn, upstream }: KnownFault): Labelled => [
  'Matches',
  `A fault of ${titleOf(project)} ${affects}, ${fixedIn ? `fixed in ${fixedIn}` : 'with no fix released'} (#${upstream}).`,
];

/** What is told of a finding after its message and evidence. */
export const explanationWithRule = (finding: Finding): Labelled[] => [
  ...explanationOf(finding, matches),
  ['Rule', `${finding.rule} (${finding.severity}), finding ${finding.id}`],
];

export const explanationInLines = (finding: Finding): string[] =>
  explanationWithRule(finding).map((pair) => pair.join(': '));

/** The line to point at, where there is room for only one. */
export const keyEvidence = <E extends Evidence>({ evidence }: { evidence: readonly E[] }): E | undefined =>
  evidence.find(({ role }) => role === 'cause') ?? evidence.find(({ role }) => role === 'symptom') ?? evidence[0];

/** A finding in full, with no layout. */
export const findingInLines = (finding: Finding): string[] => [
  finding.message,
  ...finding.evidence.map(({ path, line, role, shows }) => `  ${path}:${line} ${role}: ${shows}`),
  ...explanationInLines(finding),
];

export const COUNTED_FROM: Record<NonNullable<Workload['availabilityFrom']>, string> = {
  pods: 'their own statuses',
  'replica-sets': 'the ReplicaSets',
  status: 'its status',
  log: 'the log',
  tasks: 'the tasks',
};
