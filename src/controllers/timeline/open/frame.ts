// A row of the open timeline, in the terms that all controllers share.
import type { SourceNote } from '../../../core/events.js';
import {
  type Capacity,
  type CheckedDecision,
  type Frame,
  type Known,
  type Loss,
  NOT_KNOWN,
  type Settings,
  type Violation,
  createFrame,
} from '../../../core/frame.js';
import type { Observation } from '../../../core/observation.js';
import { UNKNOWN, exactly } from '../../../core/range.js';
import { refOf } from '../../../core/record.js';
import { type Budget, podsOf } from '../../../kubernetes/budgets.js';
import type { TimelineRow } from '../facts.js';
import { STATUSES, hasEnded, mayFollow } from '../model/statuses.js';
import type { OpenTimelineState } from './updates.js';

type RowPlace = Omit<SourceNote, 'text'>;

const CONTROLLER = { name: 'timeline', versions: UNKNOWN };

/** A row counts all revisions together. */
const GROUP = 'total';

export function frameOfRow(
  before: OpenTimelineState | null,
  { row, update }: OpenTimelineState,
  observation: Observation,
): Frame {
  const place = { ref: refOf(observation), at: observation.at };
  const settings = settingsOf(row);
  const capacity = capacityOf(row, settings);
  const last = before?.row;
  const { beganAs, revision } = update;
  const asked = beganAs && update.key !== before?.update.key;
  return createFrame({
    ...place,
    controller: CONTROLLER,
    progress: { ...update, strategy: null, reason: null, settings, startedAt: beganAs ? undefined : null },
    capacity,
    losses: last ? lossesBetween(last, row, capacity, place) : [],
    decisions: last ? overshoot(last, row, capacity, place) : [],
    events: asked
      ? [
          {
            ...place,
            type: 'action',
            action: beganAs === 'retry' || beganAs === 'rollback' ? beganAs : 'template',
            text: `${beganAs === 'change' ? 'update' : beganAs} to revision ${revision} begins`,
            automatic: false,
            actor: null,
          },
        ]
      : [],
    violations: [...violationsOf(last, row)].map((violation) => ({
      ...violation,
      cause: 'controller',
      basis: 'stored',
      ref: place.ref,
    })),
    checked: last?.revision === row.revision,
  });
}

function settingsOf({ desired, maxSurge, maxUnavailable }: TimelineRow): Settings {
  const given = (pods: number): Known => ({ ...exactly(pods), source: 'given' });
  const budget = (written: Budget | null, round: (pods: number) => number): Known =>
    written === null ? NOT_KNOWN : given(podsOf(written, desired, round));
  return {
    replicas: given(desired),
    maxSurge: budget(maxSurge, Math.ceil),
    maxUnavailable: budget(maxUnavailable, Math.floor),
  };
}

/** With no maxUnavailable any floor may be allowed, and the rule only warns of a fall below `desired`. */
function capacityOf({ desired, available, total }: TimelineRow, { maxSurge, maxUnavailable }: Settings): Capacity {
  const floor = { min: Math.max(0, desired - maxUnavailable.max), max: Math.max(0, desired - maxUnavailable.min) };
  return {
    desired,
    floor,
    likelyFloor: floor.max,
    ceiling: { min: desired + maxSurge.min, max: desired + maxSurge.max },
    available,
    from: 'status',
    groups: [{ id: GROUP, role: 'new', size: total, available }],
  };
}

/** Rows do not say why instances went. Only a total under the floor proves that the deploy system stopped too many. */
function lossesBetween(
  last: TimelineRow,
  { available, total, status }: TimelineRow,
  { floor }: Capacity,
  place: RowPlace,
): Loss[] {
  const pods = last.available - available;
  if (pods <= 0) return [];
  const loss = { ...place, pods, actor: null };
  const cut = total !== null && total < (last.total ?? last.available) && total < (floor?.min ?? 0);
  return cut && !(hasEnded(last.status) && hasEnded(status))
    ? [{ ...loss, cause: 'controller', how: 'scaled-down', text: `total falls to ${total}: leaves ${available}` }]
    : [{ ...loss, cause: 'unknown', how: 'unknown', text: `available ${last.available}→${available}` }];
}

/** No model knows a team's own deploy system, so the only resize worth reporting is one past the ceiling. */
function overshoot(
  { total: from }: TimelineRow,
  { total: to }: TimelineRow,
  { ceiling }: Capacity,
  { ref }: RowPlace,
): CheckedDecision[] {
  if (from === null || to === null || to <= from || to <= (ceiling?.max ?? Infinity)) return [];
  return [{ seen: { kind: 'resize', target: GROUP, from, to }, ref, expected: [], result: 'undetermined' }];
}

function* violationsOf(
  last: TimelineRow | undefined,
  row: TimelineRow,
): Generator<Omit<Violation, 'cause' | 'basis' | 'ref'>> {
  const { revision, status, available, total } = row;
  if (last?.revision === revision && !mayFollow(last.status, status))
    yield {
      rule: 'illegal-transition',
      key: `${last.status}-to-${status}`,
      message: `Revision ${revision} went from ${last.status} to ${status}.`,
      shows: `${last.status} → ${status}`,
      advice: `After ${last.status}, a revision can only become ${STATUSES[last.status].next.join(' or ')}.`,
    };
  if (total !== null && available > total)
    yield {
      rule: 'inconsistent-status',
      key: 'available-above-total',
      message: `${available} instances are available, of ${total} in total.`,
      shows: `available ${available}, total ${total}`,
      advice: 'Count the instances of every revision in total.',
    };
}
