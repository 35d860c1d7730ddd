import { groupBy } from '../../domain/collections.js';
import { type Frame, type Judged, type Known, NO_CAPACITY, NOT_KNOWN, UNEVENTFUL } from '../../domain/frame.js';
import type { Action } from '../../domain/happening.js';
import { type Observation, ofType } from '../../domain/observation.js';
import { type Range, UNKNOWN } from '../../domain/range.js';
import { refOf, type SourceRef } from '../../domain/record.js';
import type { Cause } from '../../domain/report.js';
import { type Deployment, type LoneDeployment, NO_SERVICE, type Stage } from '../../domain/timeline.js';
import { isTerminal } from '../../models/timeline/transitions.js';
import type { Replayer } from '../replayer.js';
import { groupId, judgeCreates, judgeStops } from './decisions.js';
import { type Gap, gapBetween, hasPasses, isDeleted, showsDrain } from './gap.js';
import {
  checkDeployment,
  checkOverlap,
  checkStage,
  checkSuccess,
  checkTasks,
  type Flaw,
  type Sighting,
} from './invariants.js';
import { lossesIn } from './losses.js';
import { type Course, followRows } from './open/course.js';
import { frameOfRow } from './open/frame.js';
import { order } from './order.js';
import { capacityOf, progressOf } from './progress.js';
import { checkRefusal } from './refusals.js';
import { inferReplicas } from './replicas.js';

export interface TimelineState {
  /** The latest record of any deployment, with or without tasks. */
  last: Sighting | null;
  stage: Stage | null;
  /** A node was drained during this deployment, so not every create and stop is the controller's. */
  drained: boolean;
  /** Where the rows of an open timeline have got to. */
  course: Course | null;
}

const ORCH = { name: 'orch', versions: UNKNOWN };

export const timelineReplayer: Replayer<TimelineState> = {
  related: (own) => (own.some(ofType('stage')) ? [NO_SERVICE] : []),
  order,
  *replay(ordered, _context, carried) {
    const stages = groupBy(
      ordered.filter(ofType('stage')).map(({ fact }) => fact),
      ({ deployment }) => deployment.id,
    );
    const replicas = new Map([...stages].map(([id, own]) => [id, inferReplicas(own)]));

    const advance = followRows(ordered.filter(ofType('row')).map(({ fact }) => fact));

    let state = carried ?? { last: null, stage: null, drained: false, course: null };
    let frame: Frame | null = null;
    for (const observation of ordered) {
      const { fact } = observation;
      if (fact.type === 'stage' || fact.type === 'deployment') {
        [frame, state] = step(state, { ...observation, fact }, replicas.get(fact.deployment.id) ?? NOT_KNOWN);
        yield frame;
      } else if (fact.type === 'row') {
        const course = advance(state.course, { ...observation, fact });
        yield frameOfRow(state.course, course, observation);
        state = { ...state, course };
      } else if (fact.type === 'refusal' && frame) {
        const ref = refOf(observation);
        yield { ...frame, ...UNEVENTFUL, ref, breaches: [{ ...checkRefusal(fact), ref }] };
      }
    }
    return state;
  },
};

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
  const cite = (...flaws: Iterable<Flaw>[]): Frame['breaches'] =>
    flaws.flatMap((some) => [...some]).map((flaw) => ({ ...flaw, ref }));
  const frame: Frame = {
    ...UNEVENTFUL,
    at,
    ref,
    controller: ORCH,
    progress: progressOf(fact, replicas),
    capacity: NO_CAPACITY,
    happenings: was ? [] : [requestOf(deployment, ref)],
    breaches: cite(was ? checkDeployment(was, deployment) : state.last ? checkOverlap(state.last, last) : []),
    checked: was !== null,
  };
  if (fact.type === 'deployment') return [frame, { ...state, last }];

  const gap = state.stage && gapBetween(state.stage, fact);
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
      breaches: [
        ...frame.breaches,
        ...cite(checkStage(fact), atRest ? [] : checkSuccess(fact), gap ? checkTasks(gap) : []),
      ],
      checked: frame.checked || gap !== null || Object.keys(fact.counters).length > 0,
    },
    { ...state, last, stage: fact, drained },
  ];
}

function movesIn(gap: Gap, replicas: Range, drained: boolean, ref: SourceRef): Pick<Frame, 'decisions' | 'losses'> {
  if (!hasPasses(gap))
    return { decisions: [], losses: lossesIn(gap, isDeleted(gap.after) ? 'external' : 'unknown', ref) };
  const stops = judgeStops(gap, replicas, ref);
  const decisions = [judgeCreates(gap, replicas, ref), stops]
    .filter((judged) => judged !== null)
    .map(({ seen, expected, result }): Judged => ({
      seen,
      ref,
      expected,
      result: drained && result === 'diverged' ? 'undetermined' : result,
    }));
  const stopsBy: Cause | null = drained || stops?.covered === null ? 'unknown' : stops?.covered ? null : 'controller';
  return { decisions, losses: lossesIn(gap, stopsBy, ref) };
}

function requestOf({ fromVersion, toVersion, createdAt }: Deployment, ref: SourceRef): Action {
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
