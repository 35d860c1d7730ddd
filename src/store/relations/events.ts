// What happened at one moment: the controller's syncs and decisions, and what was done to the workload.
import type { Action, FrameEvent, SpecChange } from '../../core/events.js';
import type { CheckedDecision, Frame, Group } from '../../core/frame.js';
import type { Segment } from '../../core/segment.js';
import type { Instant } from '../../core/time.js';
import { column } from '../table.js';
import {
  type During,
  bySegment,
  refColumns,
  relation,
  timeColumn,
  updateColumn,
  versionColumns,
  versionsAt,
} from './relation.js';

export const syncs = relation<Frame>({
  name: 'syncs',
  comment: "One row for each pass of the controller's reconcile loop that its log shows.",
  itemsOf: bySegment(({ frames }) => frames.filter((frame) => frame.sync)),
  columns: [
    updateColumn(),
    timeColumn((it) => it.at),
    column('milliseconds', 'DOUBLE', 'How long it took, if the log tells.', ({ it }) => it.sync?.ms ?? null),
    column('idle', 'BOOLEAN', 'It wrote nothing.', ({ it }) => it.sync?.idle ?? null),
    column(
      'error',
      'VARCHAR',
      'How it failed: conflict, panic, withheld, invalid or other; null if it did not.',
      ({ it }) => it.sync?.error?.kind ?? null,
    ),
    column('message', 'VARCHAR', "The error's text.", ({ it }) => it.sync?.error?.text ?? null),
    ...versionColumns<Frame>((it) => versionsAt(it)),
    ...refColumns<Frame>((it) => it.ref),
  ],
});

type DecisionRow = During<{ judged: CheckedDecision; at: Instant | null; groups: readonly Group[] }>;

function decisionsIn({ frames }: Segment): DecisionRow[] {
  const made: DecisionRow[] = [];
  for (const frame of frames) {
    const { update } = frame;
    for (const judged of frame.decisions) made.push({ judged, update, at: frame.at, groups: frame.capacity.groups });
  }
  return made;
}

/** A model that makes no such decision wants the target left as it was. */
function expectedOf({ seen, expected, result }: CheckedDecision): number | string | null {
  if (result !== 'diverged') return result === 'reproduced' ? seen.to : null;
  return expected.find(({ kind, target }) => kind === seen.kind && target === seen.target)?.to ?? seen.from;
}

const asText = (value: number | string | null): string | null => (value === null ? null : String(value));

export const decisions = relation<DecisionRow>({
  name: 'decisions',
  comment: 'One row for each write by the controller, beside what its model says.',
  itemsOf: bySegment(decisionsIn),
  columns: [
    updateColumn(),
    timeColumn((it) => it.at),
    column(
      'decision',
      'VARCHAR',
      'resize, step, traffic, or status for a pause, an abort or a promotion.',
      ({ it }) => it.judged.seen.kind,
    ),
    column('target', 'VARCHAR', "A revision's hash, a Service, step or weight.", ({ it }) => it.judged.seen.target),
    column(
      'role',
      'VARCHAR',
      'For a resize: new, stable or old.',
      ({ it }) => it.groups.find(({ id }) => id === it.judged.seen.target)?.role ?? null,
    ),
    column('previous', 'VARCHAR', 'The value before: a number, or a hash for a Service.', ({ it }) =>
      asText(it.judged.seen.from),
    ),
    column('observed', 'VARCHAR', 'The value that the controller wrote.', ({ it }) => asText(it.judged.seen.to)),
    column('expected', 'VARCHAR', 'The value that the model wants; null if undetermined.', ({ it }) =>
      asText(expectedOf(it.judged)),
    ),
    column('result', 'VARCHAR', 'reproduced, diverged or undetermined.', ({ it }) => it.judged.result),
    ...refColumns<DecisionRow>((it) => it.judged.ref),
  ],
});

export function eventsIn({ frames }: Segment): During<FrameEvent>[] {
  const all: During<FrameEvent>[] = [];
  for (const { events, update } of frames) for (const event of events) all.push({ update, ...event });
  return all;
}

const actionsIn = (segment: Segment): During<Action>[] => eventsIn(segment).filter((it) => it.type === 'action');

const ACTOR = 'The user or service account, where the record tells.';

export const actions = relation<During<Action>>({
  name: 'actions',
  comment: "One row for each thing done to a workload, other than the controller's routine decisions.",
  itemsOf: bySegment(actionsIn),
  columns: [
    updateColumn(),
    timeColumn((it) => it.at),
    column(
      'action',
      'VARCHAR',
      'create, template, edit, scale, abort, retry, promote, promote-full, rollback, pause, resume, restart, evict, delete-pod or delete.',
      ({ it }) => it.action,
    ),
    column('actor', 'VARCHAR', ACTOR, ({ it }) => it.actor),
    column('automatic', 'BOOLEAN', 'The controller did it, as when an analysis fails.', ({ it }) => it.automatic),
    column('description', 'VARCHAR', 'The action in words.', ({ it }) => it.text),
    ...refColumns<During<Action>>((it) => it.ref),
  ],
});

type SpecChangeRow = During<Action> & SpecChange;

export const specChanges = relation<SpecChangeRow>({
  name: 'spec_changes',
  comment: "One row for each field that a write changed in a workload's spec. Needs an audit log, a watch or reviews.",
  itemsOf: bySegment((segment) =>
    actionsIn(segment).flatMap((action) => action.changes?.map((change) => ({ ...action, ...change })) ?? []),
  ),
  columns: [
    updateColumn(),
    timeColumn((it) => it.at),
    column('field', 'VARCHAR', 'Such as template.spec.containers[app].image.', ({ it }) => it.field),
    column('old_value', 'VARCHAR', 'Null if it was unset. Secrets are masked.', ({ it }) => it.from),
    column('new_value', 'VARCHAR', 'Null if it was removed.', ({ it }) => it.to),
    column('actor', 'VARCHAR', ACTOR, ({ it }) => it.actor),
    ...refColumns<SpecChangeRow>((it) => it.ref),
  ],
});
