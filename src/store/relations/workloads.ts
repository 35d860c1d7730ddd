import { sum } from '../../core/collections.js';
import { partsOf } from '../../core/observation.js';
import type { Tally, Update, Workload } from '../../core/report.js';
import type { Segment, TracedUpdate } from '../../core/segment.js';
import { parseTime } from '../../core/time.js';
import { type ChangeResult, judgeChanges } from '../failures.js';
import { type Column, column } from '../table.js';
import {
  type Columns,
  HEALTH_STATUSES,
  type SegmentItem,
  type WorkloadResult,
  blockerColumns,
  lengthOf,
  refColumns,
  relation,
  versionColumns,
} from './relation.js';

type LabelledWorkload = Workload & Pick<Segment, 'labels'>;

const controllerColumns = <T extends Update | Workload>(): Columns<T> => [
  column('controller', 'VARCHAR', 'The controller that ran it.', ({ it }) => it.controller.name),
  ...versionColumns<T>((it) => it.controller),
];

const tallyColumn = (result: keyof Tally, comment: string): Column<SegmentItem<Workload>> =>
  column(result, 'BIGINT', comment, ({ it }) => sum(Object.values(it.replay), (tally) => tally[result]));

export const workloads = relation<LabelledWorkload>({
  name: 'workloads',
  comment: 'One row for each Rollout, Job or other workload, as last seen.',
  itemsOf({ workload, segments }) {
    const labels = segments.findLast((segment) => segment.labels)?.labels ?? null;
    return workload ? [{ workload: workload.id, segment: null, it: { ...workload, labels } }] : [];
  },
  columns: [
    column('kind', 'VARCHAR', 'Such as Rollout or Job.', ({ it }) => partsOf(it.id).kind),
    column('namespace', 'VARCHAR', 'Its namespace.', ({ it }) => partsOf(it.id).namespace),
    column('name', 'VARCHAR', 'Its name.', ({ it }) => partsOf(it.id).name),
    column(
      'labels',
      'MAP(VARCHAR, VARCHAR)',
      "Read one with labels['team']. Null if there is only a log and no manifest.",
      ({ it }) => it.labels,
    ),
    column('verdict', 'VARCHAR', 'pass, fail or unknown.', ({ it }) => it.verdict),
    column('first_seen_at', 'TIMESTAMP_NS', 'When its records begin.', ({ it }) => parseTime(it.from)),
    column('last_seen_at', 'TIMESTAMP_NS', 'When its records end.', ({ it }) => parseTime(it.to)),
    ...controllerColumns<Workload>(),
    column(
      'availability_from',
      'VARCHAR',
      'What its available pods were counted from: pods, replica-sets, status, log or tasks.',
      ({ it }) => it.availabilityFrom,
    ),
    tallyColumn('reproduced', "The controller's decisions that the model also makes."),
    tallyColumn('diverged', 'Decisions that differ from the model.'),
    tallyColumn('undetermined', 'Decisions whose inputs the record does not show.'),
    column('health', 'VARCHAR', `When its records end: ${HEALTH_STATUSES}.`, ({ it }) => it.health.status),
    column('available', 'BIGINT', 'Its available pods then.', ({ it }) => it.health.available),
    column('desired', 'BIGINT', 'The pods that its spec asked for then.', ({ it }) => it.health.desired),
    ...blockerColumns<Workload>('What kept its pods from being ready then', (it) => it.health.blocker),
    column('blocker_container', 'VARCHAR', "That pod's container.", ({ it }) => it.health.blocker?.container ?? null),
    column('blocker_exit_code', 'BIGINT', 'Its last exit code.', ({ it }) => it.health.blocker?.exitCode ?? null),
    column(
      'blocker_restarts',
      'BIGINT',
      'How often it had restarted.',
      ({ it }) => it.health.blocker?.restarts ?? null,
    ),
    column(
      'blocker_command',
      'VARCHAR',
      'The kubectl command to run next.',
      ({ it }) => it.health.blocker?.command ?? null,
    ),
  ],
});

type Traced = Update & Omit<TracedUpdate, 'update'> & ChangeResult;

/** What comes later can fail an update, so these rows belong to no segment, and every replay writes them all. */
function updatesOf({ workload, segments, findings }: WorkloadResult): SegmentItem<Traced>[] {
  const all = segments.flatMap(({ updates }) => updates);
  return judgeChanges(all, findings).map((result, index) => {
    const traced = all[index] as TracedUpdate;
    return { workload: workload?.id ?? null, segment: null, it: Object.assign(result, traced.update, traced) };
  });
}

const settingColumns = (name: string, key: keyof Update['settings']): Columns<Update> => [
  column(name, 'BIGINT', `${key} in pods as it began; null unless exact.`, ({ it }) => it.settings[key].value),
  column(`${name}_source`, 'VARCHAR', 'given, inferred, default or unknown.', ({ it }) => it.settings[key].source),
];

export const updates = relation<Traced>({
  name: 'updates',
  comment: "One row for each workload's move to a revision. A retry is an update of its own.",
  itemsOf: updatesOf,
  columns: [
    column('update_index', 'BIGINT', "Its place among the workload's updates, from 0.", ({ it }) => it.index),
    column('revision', 'VARCHAR', 'The revision that it moves to.', ({ it }) => it.revision),
    column('images', 'VARCHAR[]', "Its containers' images. A log does not tell.", ({ it }) => it.images ?? null),
    column(
      'strategy',
      'VARCHAR',
      'canary, routed-canary, blue-green, rolling, recreate or job.',
      ({ it }) => it.strategy,
    ),
    column(
      'began_as',
      'VARCHAR',
      'first-deploy, change, retry or rollback; null for a Job, or if it began before the record.',
      ({ it }) => it.beganAs,
    ),
    column('trigger', 'VARCHAR', 'What set it off, and who, where the record tells.', ({ it }) => it.trigger),
    column(
      'outcome',
      'VARCHAR',
      'completed, aborted, failed, rolled-back, superseded, paused, in-progress or unknown.',
      ({ it }) => it.outcome,
    ),
    column('reason', 'VARCHAR', 'Why it ended so, or what it is waiting for.', ({ it }) => it.reason),
    column('started_at', 'TIMESTAMP_NS', 'When it began; null if before the record.', ({ it }) => parseTime(it.from)),
    column('ended_at', 'TIMESTAMP_NS', 'When it settled or was superseded.', ({ it }) => parseTime(it.to)),
    column('seconds', 'DOUBLE', 'From started_at to ended_at.', ({ it }) =>
      lengthOf(parseTime(it.from), parseTime(it.to)),
    ),
    column('settled', 'BOOLEAN', 'It came to rest: it is finished, or aborted and restored.', ({ it }) => it.settled),
    column('deploy', 'BOOLEAN', 'It began as a change or a retry.', ({ it }) => it.deploy),
    column(
      'failed',
      'BOOLEAN',
      'A failed change. False for a rollback; null if it has not ended, or is otherwise no deploy.',
      ({ it }) => it.failed,
    ),
    column(
      'failure',
      'VARCHAR',
      'The first that holds: aborted, failed, rolled-back or error.',
      ({ it }) => it.failure,
    ),
    column('failed_at', 'TIMESTAMP_NS', 'When the failure began.', ({ it }) => it.failedAt),
    column('restored_at', 'TIMESTAMP_NS', 'When the service was back; null if not yet.', ({ it }) => it.restoredAt),
    column('restore_seconds', 'DOUBLE', 'From failed_at to restored_at.', ({ it }) =>
      lengthOf(it.failedAt, it.restoredAt),
    ),
    ...settingColumns('replicas', 'replicas'),
    ...settingColumns('max_surge', 'maxSurge'),
    ...settingColumns('max_unavailable', 'maxUnavailable'),
    column('lowest_available', 'BIGINT', 'The fewest available pods during it.', ({ it }) => it.lowestAvailable),
    ...controllerColumns<Update>(),
    ...refColumns<Traced>((it) => it.ref),
  ],
});
