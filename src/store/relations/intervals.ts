// States that hold for a while. A row is written only where something changes, however many frames there are.
import { blockerAt } from '../../core/blockers.js';
import { describeWait } from '../../core/describe.js';
import type { Frame, Group, Route, UpdateProgress, Wait } from '../../core/frame.js';
import { exactValue } from '../../core/range.js';
import type { SourceRef } from '../../core/record.js';
import type { Blocker } from '../../core/report.js';
import type { Segment } from '../../core/segment.js';
import type { Instant } from '../../core/time.js';
import { column } from '../table.js';
import {
  type Columns,
  type During,
  HEALTH_STATUSES,
  blockerColumns,
  bySegment,
  lengthOf,
  refColumns,
  relation,
  updateColumn,
} from './relation.js';

type Interval<State> = During<{
  state: State;
  from: Instant | null;
  to: Instant | null;
  ongoing: boolean;
  ref: SourceRef;
}>;

/** `isSame` tells whether a state goes on. An interval also ends where an update or a segment does. */
function intervalsIn<State>(
  { frames, checkpoint, to }: Segment,
  stateOf: (frame: Frame, index: number) => State | null | undefined,
  isSame: (a: State, b: State) => boolean,
  merge = (_earlier: State, later: State): State => later,
): Interval<State>[] {
  const intervals: Interval<State>[] = [];
  let open: Interval<State> | null = null;
  for (let index = 0; index < frames.length; index++) {
    const frame = frames[index] as Frame;
    const { update } = frame;
    const state = stateOf(frame, index);
    if (open && state && open.update === update && isSame(open.state, state)) {
      open.state = merge(open.state, state);
      continue;
    }
    if (open) {
      open.to = frame.at;
      open.ongoing = false;
    }
    open = state
      ? { state, update, from: frame.at, to: checkpoint?.until ?? to, ongoing: !checkpoint, ref: frame.ref }
      : null;
    if (open) intervals.push(open);
  }
  return intervals;
}

function hasSameValues<State extends object>(a: State, b: State): boolean {
  for (const key in a) if (a[key] !== b[key]) return false;
  return true;
}

const intervalColumns = <State>(own: Columns<Interval<State>>): Columns<Interval<State>> => [
  updateColumn(),
  column('started_at', 'TIMESTAMP_NS', 'When it began.', ({ it }) => it.from),
  column('ended_at', 'TIMESTAMP_NS', 'When it ended; if ongoing, when it was last seen to hold.', ({ it }) => it.to),
  column('seconds', 'DOUBLE', 'From started_at to ended_at.', ({ it }) => lengthOf(it.from, it.to)),
  column('ongoing', 'BOOLEAN', 'Still so when the record ends.', ({ it }) => it.ongoing),
  ...own,
  ...refColumns<Interval<State>>((it) => it.ref),
];

/** Null if there are no groups, or if one that counts is unknown. */
function count(groups: readonly Group[], what: 'size' | 'available', role?: Group['role']): number | null {
  let total = 0;
  for (const group of groups) if (!role || group.role === role) total += group[what] ?? NaN;
  return groups.length && !Number.isNaN(total) ? total : null;
}

type PodCountRow = Record<
  'available' | 'floor' | 'ceiling' | 'pods' | 'newPods' | 'newAvailable' | 'desired',
  number | null
> &
  Pick<Frame, 'health'>;

const levelOf = ({ health, capacity: { available, desired, floor, ceiling, groups } }: Frame): PodCountRow => ({
  health,
  desired,
  available,
  floor: floor && exactValue(floor),
  ceiling: ceiling && exactValue(ceiling),
  pods: count(groups, 'size'),
  newPods: count(groups, 'size', 'new'),
  newAvailable: count(groups, 'available', 'new'),
});

export const availability = relation({
  name: 'availability',
  comment: "One row for each stretch in which a workload's pod counts and health stood still. Null is unknown.",
  itemsOf: bySegment((segment) => intervalsIn(segment, levelOf, hasSameValues)),
  columns: intervalColumns<PodCountRow>([
    column('available', 'BIGINT', 'The available pods that count towards the floor.', ({ it }) => it.state.available),
    column('floor', 'BIGINT', 'The fewest available pods that its settings allow.', ({ it }) => it.state.floor),
    column('pods', 'BIGINT', 'The pods asked for, of all revisions.', ({ it }) => it.state.pods),
    column('ceiling', 'BIGINT', 'The most pods that its settings allow.', ({ it }) => it.state.ceiling),
    column('new_pods', 'BIGINT', 'The pods asked for, of the newest revision.', ({ it }) => it.state.newPods),
    column('new_available', 'BIGINT', 'Those of them that were available.', ({ it }) => it.state.newAvailable),
    column('desired', 'BIGINT', 'The replicas that its spec asks for.', ({ it }) => it.state.desired),
    column('health', 'VARCHAR', `${HEALTH_STATUSES}.`, ({ it }) => it.state.health),
  ]),
});

export const steps = relation({
  name: 'steps',
  comment: 'One row for each stay at a canary step. A step that was skipped has none.',
  itemsOf: bySegment((segment) =>
    intervalsIn(
      segment,
      (frame) => frame.progress?.step,
      (a, b) => a.index === b.index,
    ),
  ),
  columns: intervalColumns<NonNullable<UpdateProgress['step']>>([
    column('step_index', 'BIGINT', 'Its place among the steps, from 0.', ({ it }) => it.state.index),
    column('step', 'VARCHAR', 'Such as setWeight, pause or analysis; null if unknown.', ({ it }) => it.state.kind),
    column('description', 'VARCHAR', 'The step in words.', ({ it }) => it.state.text),
    column('weight', 'BIGINT', 'The canary weight aimed at by then, in per cent.', ({ it }) => it.state.weight),
  ]),
});

type BlockedWait = Wait & { blocker: Blocker | null };

/** A pod that is slow to start becomes a blocker with no record of its own, so each frame is judged as it ends. */
function waitsIn(segment: Segment): Interval<BlockedWait>[] {
  const { frames, health } = segment;
  const blockerAfter = (frame: Frame, next: Frame | undefined): Blocker | null =>
    (next ? blockerAt(frame, next.at) : health)?.blocker ?? null;
  return intervalsIn<BlockedWait>(
    segment,
    (frame, index) =>
      frame.wait && {
        blocker: frame.wait.kind === 'pods' ? blockerAfter(frame, frames[index + 1]) : null,
        ...frame.wait,
      },
    (a, b) => a.kind === b.kind && a.key === b.key,
    (earlier, later) => (later.blocker || !earlier.blocker ? later : { ...later, blocker: earlier.blocker }),
  );
}

export const waits = relation({
  name: 'waits',
  comment: 'One row for each stretch in which one thing held a workload up.',
  itemsOf: bySegment(waitsIn),
  columns: intervalColumns<BlockedWait>([
    column(
      'waiting_for',
      'VARCHAR',
      "person, timer, analysis, pods, router, spec, error, or move: the controller's own next move.",
      ({ it }) => it.state.kind,
    ),
    column('description', 'VARCHAR', 'The wait in words, as it last stood.', ({ it }) => describeWait(it.state)),
    ...blockerColumns<Interval<BlockedWait>>(
      'In a wait for pods, what last kept them from being ready',
      (it) => it.state.blocker,
    ),
  ]),
});

function routesIn(segment: Segment): Interval<Route>[] {
  const names = new Set<string>();
  for (const frame of segment.frames) for (const { name } of frame.routes) names.add(name);
  return [...names].flatMap((name) =>
    intervalsIn(segment, (frame) => frame.routes.find((route) => route.name === name), hasSameValues),
  );
}

export const traffic = relation({
  name: 'traffic',
  comment: 'One row for each stretch in which a Service or subset had the same share of traffic and the same pods.',
  itemsOf: bySegment(routesIn),
  columns: intervalColumns<Route>([
    column('route', 'VARCHAR', 'The Service or subset.', ({ it }) => it.state.name),
    column('weight', 'DOUBLE', 'Its share of the traffic, in per cent.', ({ it }) => it.state.share),
    column('available', 'BIGINT', 'The available pods behind it.', ({ it }) => it.state.available),
    column('needed', 'BIGINT', 'The pods that its share needs.', ({ it }) => it.state.needed),
    column(
      'observed',
      'BOOLEAN',
      "The weight is the router's own, and not only the controller's intent.",
      ({ it }) => it.state.observed,
    ),
  ]),
});
