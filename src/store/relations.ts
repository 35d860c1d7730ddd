// The relations that are derived from the replay. They are rebuilt from the records, so they may change freely.
import { sum } from '../domain/collections.js';
import type { Controller, Evidence, Finding, Update, Workload } from '../domain/report.js';
import type { Segment } from '../domain/segment.js';
import { partsOf } from '../domain/observation.js';
import { parseTime } from '../domain/time.js';
import { CLUSTER } from './schema.js';
import { type Column, column, type Table } from './table.js';

/** A workload as judged, or with no workload, the findings that are about none. */
export interface Judgement {
  workload: Workload | null;
  segments: readonly Segment[];
  findings: readonly Finding[];
}

/** Rows are kept by workload and segment, as that is the unit of replay. */
interface Placed<T> {
  workload: string | null;
  segment: number | null;
  it: T;
}

export interface Relation extends Table<unknown> {
  /** The items that its columns take. */
  itemsOf(judgement: Judgement): unknown[];
}

const relation = <T>(table: Table<Placed<T>> & { itemsOf(judgement: Judgement): Placed<T>[] }): Relation =>
  ({
    ...table,
    columns: [
      column('workload', 'VARCHAR', "The workload's id: Kind/namespace/name.", (row: Placed<T>) => row.workload),
      CLUSTER,
      column('segment', 'BIGINT', null, (row: Placed<T>) => row.segment),
      ...table.columns,
    ],
  }) as Relation;

const controllerColumns = <T extends { controller: Controller }>(): Column<Placed<T>>[] => [
  column('controller', 'VARCHAR', 'The controller that ran it.', ({ it }) => it.controller.name),
  column('min_version', 'VARCHAR', 'Its oldest possible version; null if open.', ({ it }) => it.controller.minVersion),
  column('max_version', 'VARCHAR', 'Its newest possible version; null if open.', ({ it }) => it.controller.maxVersion),
];

const spanColumns = <T extends Update | Finding>(): Column<Placed<T>>[] => [
  column('started_at', 'TIMESTAMP_NS', 'When it began, in UTC.', ({ it }) => parseTime(it.from)),
  column('ended_at', 'TIMESTAMP_NS', 'When it ended, in UTC.', ({ it }) => parseTime(it.to)),
];

const settingColumns = (name: string, key: keyof Update['settings']): Column<Placed<Update>>[] => [
  column(name, 'BIGINT', `${key} in pods as it began; null unless exact.`, ({ it }) => it.settings[key].value),
  column(`${name}_source`, 'VARCHAR', 'given, inferred, default or unknown.', ({ it }) => it.settings[key].source),
];

const tallyColumn = (result: keyof Workload['replay']['resize'], comment: string): Column<Placed<Workload>> =>
  column(result, 'BIGINT', comment, ({ it }) => sum(Object.values(it.replay), (tally) => tally[result]));

function findingsOf({ workload, segments, findings }: Judgement): Placed<Finding>[] {
  const segmentOf = new Map(segments.flatMap((segment, index) => segment.findings.map(({ id }) => [id, index])));
  return findings.map((it) => ({ workload: workload?.id ?? null, segment: segmentOf.get(it.id) ?? null, it }));
}

const workloads = relation<Workload>({
  name: 'workloads',
  comment: 'One row for each Rollout, Job or other workload.',
  itemsOf: ({ workload }) => (workload ? [{ workload: workload.id, segment: null, it: workload }] : []),
  columns: [
    column('kind', 'VARCHAR', 'Such as Rollout or Job.', ({ it }) => partsOf(it.id).kind),
    column('namespace', 'VARCHAR', 'Its namespace.', ({ it }) => partsOf(it.id).namespace),
    column('name', 'VARCHAR', 'Its name.', ({ it }) => partsOf(it.id).name),
    column('verdict', 'VARCHAR', 'pass, fail or unknown.', ({ it }) => it.verdict),
    ...controllerColumns<Workload>(),
    column(
      'availability_from',
      'VARCHAR',
      'What its available pods were counted from.',
      ({ it }) => it.availabilityFrom,
    ),
    tallyColumn('reproduced', "The controller's decisions that the model also makes."),
    tallyColumn('diverged', 'Decisions that differ from the model.'),
    tallyColumn('undetermined', 'Decisions whose inputs the record does not show.'),
  ],
});

const updates = relation<Update & { index: number }>({
  name: 'updates',
  comment: "One row for each workload's move to a revision.",
  itemsOf({ workload, segments }) {
    const segmentOf = segments.flatMap((segment, index) => segment.updates.map(() => index));
    return (workload?.updates ?? []).map((update, index) => ({
      workload: workload?.id ?? null,
      segment: segmentOf[index] ?? null,
      it: { ...update, index },
    }));
  },
  columns: [
    column('update_index', 'BIGINT', "Its place among the workload's updates, from 0.", ({ it }) => it.index),
    column('revision', 'VARCHAR', 'The revision that it moves to.', ({ it }) => it.revision),
    column(
      'strategy',
      'VARCHAR',
      'canary, routed-canary, blue-green, rolling, recreate or job.',
      ({ it }) => it.strategy,
    ),
    column(
      'outcome',
      'VARCHAR',
      'completed, aborted, failed, rolled-back, superseded, paused, in-progress or unknown.',
      ({ it }) => it.outcome,
    ),
    column('reason', 'VARCHAR', 'Why it ended so, or what it is waiting for.', ({ it }) => it.reason),
    ...spanColumns<Update>(),
    ...settingColumns('replicas', 'replicas'),
    ...settingColumns('max_surge', 'maxSurge'),
    ...settingColumns('max_unavailable', 'maxUnavailable'),
    column('lowest_available', 'BIGINT', 'The fewest available pods during it.', ({ it }) => it.lowestAvailable),
    ...controllerColumns<Update>(),
  ],
});

const findings = relation<Finding>({
  name: 'findings',
  comment: 'One row for each finding. Its workload is null if it is about no one workload.',
  itemsOf: findingsOf,
  columns: [
    column('finding', 'VARCHAR', 'Its id, which is stable across runs.', ({ it }) => it.id),
    column('update_index', 'BIGINT', 'The update during which it happened; null at rest.', ({ it }) => it.update),
    column('rule', 'VARCHAR', 'The rule that reports it.', ({ it }) => it.rule),
    column('severity', 'VARCHAR', 'error, warning or note.', ({ it }) => it.severity),
    column('cause', 'VARCHAR', 'controller, configuration, external or unknown.', ({ it }) => it.cause),
    column('message', 'VARCHAR', 'What happened.', ({ it }) => it.message),
    column('why', 'VARCHAR', 'How it came about, where that is known.', ({ it }) => it.why),
    column('advice', 'VARCHAR', 'What to do.', ({ it }) => it.advice),
    ...spanColumns<Finding>(),
    column('ongoing', 'BOOLEAN', 'Still so when the record ends.', ({ it }) => it.ongoing),
    column('facts', 'JSON', "The rule's figures, such as floor and lowest for a dip.", ({ it }) => it.facts),
    column('known_fault', 'JSON', 'The upstream fault that it matches, if any.', ({ it }) => it.knownFault),
    column('ignored', 'VARCHAR', 'The reason that the policy gives for ignoring it.', ({ it }) => it.ignored),
  ],
});

const evidence = relation<Evidence & { finding: string }>({
  name: 'evidence',
  comment: 'One row for each line that a finding cites.',
  itemsOf: (judgement) =>
    findingsOf(judgement).flatMap(({ it: finding, ...place }) =>
      finding.evidence.map((cited) => ({ ...place, it: { ...cited, finding: finding.id } })),
    ),
  columns: [
    column('finding', 'VARCHAR', 'The finding that cites it, in findings.', ({ it }) => it.finding),
    column('role', 'VARCHAR', 'trigger, cause or symptom.', ({ it }) => it.role),
    column('path', 'VARCHAR', 'The file, as in sources.', ({ it }) => it.path),
    column('line', 'BIGINT', 'The line, from 1.', ({ it }) => it.line),
    column('record', 'BIGINT', "The record's number in the file, from 1.", ({ it }) => it.record),
    column('time', 'TIMESTAMP_NS', 'When it happened, in UTC.', ({ it }) => parseTime(it.time)),
    column('shows', 'VARCHAR', 'What the line shows, in a few words.', ({ it }) => it.shows),
  ],
});

export const DERIVED: readonly Relation[] = [workloads, updates, findings, evidence];
