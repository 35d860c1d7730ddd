// What the world did to a workload, read off its frames: the part of the history that a simulation keeps.
import type { Frame, Loss } from '../core/frame.js';
import type { Action } from '../core/events.js';
import { secondsBetween } from '../core/time.js';
import { trackStartups } from './starts.js';

export type SimulatedSpec = NonNullable<Frame['spec']>;

export type ExternalEvent =
  | { type: 'spec'; spec: SimulatedSpec }
  | { type: 'template'; hash: string }
  | { type: 'action'; action: Action['action'] }
  /** `seconds` until each pod, or its replacement, was available again. */
  | { type: 'loss'; hash: string; seconds: number[] };

/** A event comes at the same point of a simulation as of the record: so long after the same phase began. */
export interface ScheduledEvent {
  event: ExternalEvent;
  phase: string;
  after: number;
}

export interface Scenario {
  schedule: ScheduledEvent[];
  /** How long each phase lasted that ended by itself, or by a promote. */
  lengths: Map<string, number>;
  /** How long each revision's pods took to start, in order. */
  starts: Map<string, number[]>;
  /** If the record ends while a ReplicaSet awaits its deadline, so does a simulation, after this many seconds. */
  horizon: number;
}

/** Phases are named alike in the record and in a simulation. `turn` counts the templates, aborts and retries so far. */
export const phaseName = (turn: number, stage: number | string): string => `${turn} ${stage}`;

const TURNS = new Set<Action['action']>(['abort', 'retry', 'promote-full']);
const KEPT = new Set<Action['action']>([...TURNS, 'restart']);

export const isTurn = (event: ExternalEvent): boolean =>
  event.type === 'template' || (event.type === 'action' && TURNS.has(event.action));

export const newGroupOf = ({ capacity }: Frame): string | undefined =>
  capacity.groups.find(({ role }) => role === 'new')?.id;

/** A canary's step; for blue-green, whether the new revision is still a preview, is being scaled for the switch, or is active. */
function stageOf({ progress, capacity, decisions }: Frame, last: number | string): number | string {
  if (progress?.settled) return 'rest';
  if (progress?.strategy !== 'blue-green') return progress?.step?.index ?? 'end';
  const [fresh, stable] = (['new', 'stable'] as const).map((wanted) =>
    capacity.groups.find(({ role }) => role === wanted),
  );
  const grows = decisions.some(
    ({ seen }) => seen.target === fresh?.id && Number(seen.from) > 0 && seen.to === stable?.size,
  );
  return progress.active === fresh?.id ? 'active' : last === 'approved' || grows ? 'approved' : 'preview';
}

/** Which revision's pods went, where the loss itself does not say. */
function victims(before: Frame, frame: Frame, losses: readonly Loss[]): [hash: string, pods: number][] {
  if (!losses.length) return [];
  return frame.capacity.groups.flatMap(({ id, size, available }): [string, number][] => {
    const was = before.capacity.groups.find((group) => group.id === id)?.available;
    const pods = Math.min(was ?? 0, size ?? 0) - (available ?? Infinity);
    return pods > 0 ? [[id, pods]] : [];
  });
}

/** The first frame is the state that the simulation starts from. */
export function scenarioOf(frames: readonly Frame[]): Scenario {
  const [first] = frames as [Frame];
  const schedule: ScheduledEvent[] = [];
  const lengths = new Map<string, number>();
  const starts = trackStartups(first);
  let [turn, stage, since] = [0, stageOf(first, 'rest'), first.at];
  let [before, template, spec] = [first, newGroupOf(first), first.spec];

  for (const frame of frames.slice(1)) {
    const scheduled = (event: ExternalEvent): void => {
      schedule.push({ event, phase: phaseName(turn, stage), after: secondsBetween(since, frame.at) });
      if (isTurn(event)) [turn, stage, since] = [turn + 1, 'start', frame.at];
    };
    const outside = frame.losses.filter(({ cause }) => cause !== 'controller');
    const lost = victims(before, frame, outside).map(([hash, pods]) => ({
      type: 'loss' as const,
      hash,
      seconds: Array<number>(pods).fill(Infinity),
    }));
    starts.next(frame, lost);
    lost.forEach(scheduled);
    if (frame.spec && frame.spec !== spec) scheduled({ type: 'spec', spec: (spec = frame.spec) });
    const hash = newGroupOf(frame);
    if (hash && hash !== template) scheduled({ type: 'template', hash: (template = hash) });
    for (const event of frame.events)
      if (event.type === 'action' && KEPT.has(event.action)) scheduled({ type: 'action', action: event.action });

    const next = stageOf(frame, stage);
    // A new template takes a sync or two to reset the steps, and until its ReplicaSet exists the old ones still show.
    if (
      next !== stage &&
      hash &&
      (stage !== 'start' || next !== 'end' || frame.progress?.outcome === 'aborted' || frame.decisions.length)
    ) {
      lengths.set(phaseName(turn, stage), secondsBetween(since, frame.at));
      [stage, since] = [next, frame.at];
    }
    before = frame;
  }
  const cutOff = before.capacity.groups.some(({ size, scaleDownAt }) => size && scaleDownAt);
  return {
    schedule,
    lengths,
    starts: starts.end(before.at),
    horizon: cutOff ? secondsBetween(first.at, before.at) : Infinity,
  };
}
