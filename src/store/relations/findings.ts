import type { Frame } from '../../core/frame.js';
import type { Blocker, Evidence, Finding } from '../../core/report.js';
import type { Segment } from '../../core/segment.js';
import { compareTimes, parseTime } from '../../core/time.js';
import { type Column, column } from '../table.js';
import {
  type Columns,
  type SegmentItem,
  type WorkloadResult,
  blockerColumns,
  bySegment,
  relation,
  updateColumn,
  versionColumns,
  versionsAt,
} from './relation.js';

const findingsOf = <T>(
  result: WorkloadResult,
  itemsOf: (finding: Finding, segment: Segment | null) => T[],
): SegmentItem<T>[] =>
  result.workload
    ? bySegment((segment) => segment.findings.flatMap((finding) => itemsOf(finding, segment)))(result)
    : result.findings.flatMap((finding) => itemsOf(finding, null)).map((it) => ({ workload: null, segment: null, it }));

function openingFrame({ from }: Finding, segment: Segment | null): Frame | undefined {
  const began = parseTime(from);
  return segment?.frames.find((frame) => compareTimes(frame.at, began) >= 0);
}

const findingColumns: Columns<Finding> = [
  column('finding', 'VARCHAR', 'Its id, which is stable across runs. Its lines are in evidence.', ({ it }) => it.id),
  updateColumn(),
  column('severity', 'VARCHAR', 'error, warning or note.', ({ it }) => it.severity),
  column('cause', 'VARCHAR', 'controller, configuration, external or unknown.', ({ it }) => it.cause),
  column('started_at', 'TIMESTAMP_NS', 'When it began.', ({ it }) => parseTime(it.from)),
  column('ended_at', 'TIMESTAMP_NS', 'When it ended.', ({ it }) => parseTime(it.to)),
  column('ongoing', 'BOOLEAN', 'Still so when the record ends.', ({ it }) => it.ongoing),
];

/** The rules that give a blocker. A custom rule's facts may hold anything under that name. */
const BLOCKED = ['availability-dip', 'stalled'];

type Framed = Finding & { frame: Frame | undefined };

export const findings = relation<Framed>({
  name: 'findings',
  comment: 'One row for each finding. Its workload is null if it is about no one workload.',
  itemsOf: (result) => findingsOf(result, (it, segment) => [{ ...it, frame: openingFrame(it, segment) }]),
  columns: [
    ...findingColumns,
    column('rule', 'VARCHAR', 'The rule that reports it.', ({ it }) => it.rule),
    column('message', 'VARCHAR', 'What happened.', ({ it }) => it.message),
    column('why', 'VARCHAR', 'How it came about, where that is known.', ({ it }) => it.why),
    column('advice', 'VARCHAR', 'What to do.', ({ it }) => it.advice),
    column('facts', 'JSON', "The rule's figures, such as floor and lowest for a dip.", ({ it }) => it.facts),
    column('known_fault', 'JSON', 'The upstream fault that it matches, if any.', ({ it }) => it.knownFault),
    column('ignored', 'VARCHAR', 'The reason that the policy gives for ignoring it.', ({ it }) => it.ignored),
    ...versionColumns<Framed>((it) => versionsAt(it.frame)),
    ...blockerColumns<Framed>('What kept pods from being ready in a dip or a stall', (it) =>
      BLOCKED.includes(it.rule) ? (it.facts.blocker as Blocker | undefined) : null,
    ),
  ],
});

const factColumn = (
  name: string,
  type: 'BIGINT' | 'DOUBLE',
  fact: string,
  comment: string,
): Column<SegmentItem<Finding>> => column(name, type, comment, ({ it }) => it.facts[fact] as number);

export const dips = relation<Finding>({
  name: 'dips',
  comment: 'One row for each finding of availability-dip, with its figures as columns.',
  itemsOf: (result) => findingsOf(result, (it) => (it.rule === 'availability-dip' ? [it] : [])),
  columns: [
    ...findingColumns,
    factColumn('floor', 'BIGINT', 'floor', 'The fewest available pods that its settings allow.'),
    factColumn('lowest_available', 'BIGINT', 'lowest', 'The fewest that there were.'),
    factColumn('seconds', 'DOUBLE', 'seconds', 'How long it lasted, or has lasted so far.'),
    factColumn('pod_seconds', 'DOUBLE', 'podSeconds', 'The missing pods, summed over that time.'),
  ],
});

export const evidence = relation<Evidence & { finding: string }>({
  name: 'evidence',
  comment: 'One row for each line that a finding cites.',
  itemsOf: (result) => findingsOf(result, ({ id, evidence }) => evidence.map((cited) => ({ ...cited, finding: id }))),
  columns: [
    column('finding', 'VARCHAR', 'The finding that cites it, in findings.', ({ it }) => it.finding),
    column('role', 'VARCHAR', 'trigger, cause or symptom.', ({ it }) => it.role),
    column('time', 'TIMESTAMP_NS', 'When it happened.', ({ it }) => parseTime(it.time)),
    column('shows', 'VARCHAR', 'What the line shows, in a few words.', ({ it }) => it.shows),
    column('path', 'VARCHAR', 'The file, as in sources.', ({ it }) => it.path),
    column('line', 'BIGINT', 'The line in that file, from 1.', ({ it }) => it.line),
    column('record', 'BIGINT', "The record's number in that file, from 1.", ({ it }) => it.record),
  ],
});
