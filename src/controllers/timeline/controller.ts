import { groupBy } from '../../core/collections.js';
import type { ReplayContext, WorkloadController } from '../../core/controller.js';
import type { Action } from '../../core/events.js';
import { type CheckedDecision, type Frame, type Known, NOT_KNOWN, createFrame, frameAfter } from '../../core/frame.js';
import { type Observation, ofType } from '../../core/observation.js';
import { type Range, UNKNOWN } from '../../core/range.js';
import { type SourceRef, refOf } from '../../core/record.js';
import type { Cause } from '../../core/report.js';
import { groupId, judgeCreates, judgeStops } from './decisions.js';
import { describeRecord } from './describe.js';
import { type LoneDeployment, NO_SERVICE, type Stage, type TaskDeployment } from './facts.js';
import {
  type Flaw,
  type Sighting,
  checkDeployment,
  checkOverlap,
  checkStage,
  checkSuccess,
  checkTasks,
} from './invariants.js';
import { lossesIn } from './losses.js';
import { isTerminal } from './model/transitions.js';
import { frameOfRow } from './open/frame.js';
import { type OpenTimelineState, trackRows } from './open/updates.js';
import { order } from './order.js';
import { capacityOf, progressOf } from './progress.js';
import { checkRefusal } from './refusals.js';
import { inferReplicas } from './replicas.js';
import { type StageDiff, diffStages, hasPasses, isDeleted, showsDrain } from './stage-diff.js';

export interface TimelineState {
  /** The latest record of any deployment, with or without tasks. */
  last: Sighting | null;
  stage: Stage | null;
  /** A node was drained during this deployment, so not every create and stop is the controller's. */
  drained: boolean;
  /** Where the rows of an open timeline have got to. */
  rows: OpenTimelineState | null;
}

const ORCH = { name: 'orch', versions: UNKNOWN };

export const timelineController: WorkloadController<TimelineState> = {
  kind: 'Timeline',
  resources: [],
  related: (own) => (own.some(ofType('stage')) ? [NO_SERVICE] : []),
  order,
  init: () => ({ last: null, stage: null, drained: false, rows: null }),
  replay,
  describe: describeRecord,
};

function replay(
  state: TimelineState,
  window: readonly Observation[],
  _context: ReplayContext,
  emit: (frame: Frame) => void,
): void {
  const stages = groupBy(
    window.filter(ofType('stage')).map(({ fact }) => fact),
    ({ deployment }) => deployment.id,
  );
  const replicas = new Map([...stages].map(([id, own]) => [id, inferReplicas(own)]));
  const advance = trackRows(window.filter(ofType('row')).map(({ fact }) => fact));
  let last: Frame | null = null;
  for (const observation of window) {
    const { fact } = observation;
    if (fact.type === 'stage' || fact.type === 'deployment') {
      const [frame, next] = step(state, { ...observation, fact }, replicas.get(fact.deployment.id) ?? NOT_KNOWN);
      Object.assign(state, next);
      last = frame;
      emit(frame);
    } else if (fact.type === 'row') {
      const rows = advance(state.rows, { ...observation, fact });
      emit(frameOfRow(state.rows, rows, observation));
      state.rows = rows;
    } else if (fact.type === 'refusal' && last) {
      const ref = refOf(observation);
      emit(frameAfter(last, { ref, violations: [{ ...checkRefusal(fact), ref }] }));
    }
  }
}

function step(
  state: TimelineState,
  observation: Observation<Stage | LoneDeployment>,
  replicas: Known,
): [Frame, TimelineState] {
  const { at, fact } = observation;
  const { deployment } = fact;
  const ref = refOf(observation);
  const last = { deployment, at };
  const was = state.last?.deployment.id === deployment.id ? state.last.deployment : null;
  const cite = (...flaws: Iterable<Flaw>[]): Frame['violations'] =>
    flaws.flatMap((some) => [...some]).map((flaw) => ({ ...flaw, ref }));
  const overlap = state.last && !was ? checkOverlap(state.last, last) : [];
  const frame = createFrame({
    at,
    ref,
    controller: ORCH,
    progress: progressOf(fact, replicas),

    events: was ? [] : [requestOf(deployment, ref)],
    violations: cite(was ? checkDeployment(was, deployment) : overlap),
    checked: was !== null,
  });
  if (fact.type === 'deployment') return [frame, { ...state, last }];

  const gap = state.stage && diffStages(state.stage, fact);
  const earlier = state.stage?.deployment.id === deployment.id ? state.stage.deployment : null;
  const drained = earlier !== null && gap !== null && (state.drained || showsDrain(gap));
  // At rest the service may be scaled, which a timeline does not show.
  const atRest = earlier !== null && isTerminal(earlier.status);
  const capacity = capacityOf(fact, atRest || isDeleted(fact) || replicas.source === 'unknown' ? null : replicas);
  return [
    {
      ...frame,
      ...(gap && movesIn(gap, replicas, drained, ref)),
      capacity: drained ? { ...capacity, ceiling: null } : capacity,
      violations: [
        ...frame.violations,
        ...cite(checkStage(fact), atRest ? [] : checkSuccess(fact), gap ? checkTasks(gap) : []),
      ],
      checked: frame.checked || gap !== null || Object.keys(fact.counters).length > 0,
    },
    { ...state, last, stage: fact, drained },
  ];
}

function movesIn(
  gap: StageDiff,
  replicas: Range,
  drained: boolean,
  ref: SourceRef,
): Pick<Frame, 'decisions' | 'losses'> {
  if (!hasPasses(gap))
    return { decisions: [], losses: lossesIn(gap, isDeleted(gap.after) ? 'external' : 'unknown', ref) };
  const stops = judgeStops(gap, replicas, ref);
  const decisions = [judgeCreates(gap, replicas, ref), stops]
    .filter((judged) => judged !== null)
    .map(({ seen, expected, result }): CheckedDecision => ({
      seen,
      ref,
      expected,
      result: drained && result === 'diverged' ? 'undetermined' : result,
    }));
  const proven = stops?.covered ? null : 'controller';
  const stopsBy: Cause | null = drained || stops?.covered === null ? 'unknown' : proven;
  return { decisions, losses: lossesIn(gap, stopsBy, ref) };
}

function requestOf({ fromVersion, toVersion, createdAt }: TaskDeployment, ref: SourceRef): Action {
  const back = toVersion < fromVersion;
  return {
    type: 'action',
    action: back ? 'rollback' : 'template',
    text: `${back ? 'rollback' : 'rollout'} from ${groupId(fromVersion)} to ${groupId(toVersion)} requested`,
    automatic: false,
    actor: null,
    ref,
    at: createdAt,
  };
}
