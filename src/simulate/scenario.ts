// What the outside world did to a workload, read off its frames: the part of the history that a simulation keeps.
import type { Frame, Loss, WrittenSpec } from '../core/frame.js';
import type { ClosedLoop, Command, Phase } from '../core/model.js';
import { secondsBetween } from '../core/time.js';
import { trackStartups } from './starts.js';

export type ExternalEvent =
  | { type: 'spec'; spec: WrittenSpec }
  | { type: 'template'; hash: string }
  | { type: 'command'; command: Command }
  | { type: 'restart' }
  /** `seconds` until each pod, or its replacement, was available again. */
  | { type: 'loss'; hash: string; seconds: number[] };

/** They come together, at the same point of a simulation as of the record: so many seconds after a phase began. */
export interface ScheduledEvents {
  events: ExternalEvent[];
  phase: string;
  after: number;
}

export interface Scenario {
  /** The state to start from. */
  first: Frame;
  schedule: ScheduledEvents[];
  /** How long each phase lasted, other than those that a timer ended. */
  lengths: Map<string, number>;
  /** How long each revision's pods took to start, in order. */
  startups: Map<string, number[]>;
  /** If the record ends while a ReplicaSet awaits its deadline, so does a simulation, after this many seconds. */
  horizon: number;
}

/** `turn` counts the new templates and the commands so far. */
export const phaseName = (turn: number, phase: Phase): string => `${turn} ${phase}`;

export const beginsTurn = ({ type }: ExternalEvent): boolean => type === 'template' || type === 'command';

export const newGroupOf = ({ capacity }: Frame): string | undefined =>
  capacity.groups.find(({ role }) => role === 'new')?.id;

/** Which revision's pods went, where the loss itself does not say. */
function victims(before: Frame, frame: Frame, losses: readonly Loss[]): [hash: string, pods: number][] {
  if (!losses.length) return [];
  return frame.capacity.groups.flatMap(({ id, size, available }): [string, number][] => {
    const was = before.capacity.groups.find((group) => group.id === id)?.available;
    const pods = Math.min(was ?? 0, size ?? 0) - (available ?? Infinity);
    return pods > 0 ? [[id, pods]] : [];
  });
}

/** A plain promote is left out: it shows as the length of its phase. */
function commandsIn({ events }: Frame): ExternalEvent[] {
  return events.flatMap((event): ExternalEvent[] => {
    if (event.type !== 'action') return [];
    const { action } = event;
    if (action === 'restart') return [{ type: 'restart' }];
    return action === 'abort' || action === 'retry' || action === 'promote-full'
      ? [{ type: 'command', command: action }]
      : [];
  });
}

/** The first frame is the state that the simulation starts from. */
export function scenarioOf(frames: readonly Frame[], model: ClosedLoop<unknown, unknown>): Scenario {
  const [first] = frames as [Frame];
  const schedule: ScheduledEvents[] = [];
  const lengths = new Map<string, number>();
  const startups = trackStartups(first);
  let open = { turn: 0, phase: model.phaseAt(first, 'rest'), since: first.at };
  let before = first;
  let template = newGroupOf(first);
  let { spec } = first;

  for (const frame of frames.slice(1)) {
    const outside = frame.losses.filter(({ cause }) => cause !== 'controller');
    const lost = victims(before, frame, outside).map(([hash, pods]) => ({
      type: 'loss' as const,
      hash,
      seconds: Array<number>(pods).fill(Infinity),
    }));
    startups.next(frame, lost);

    const events: ExternalEvent[] = [...lost];
    const hash = newGroupOf(frame);
    if (frame.spec && frame.spec !== spec) events.push({ type: 'spec', spec: frame.spec });
    if (hash && hash !== template) events.push({ type: 'template', hash });
    events.push(...commandsIn(frame));
    spec = frame.spec ?? spec;
    template = hash ?? template;

    const name = phaseName(open.turn, open.phase);
    const after = secondsBetween(open.since, frame.at);
    const last = schedule.at(-1);
    if (last?.phase === name && last.after === after) last.events.push(...events);
    else if (events.length) schedule.push({ events, phase: name, after });
    const turns = events.filter(beginsTurn).length;
    if (turns) open = { turn: open.turn + turns, phase: 'start', since: frame.at };

    const phase = model.phaseAt(frame, open.phase);
    // A new template takes a sync or two to reset the steps, and until its ReplicaSet exists the old ones still show.
    const isStale =
      open.phase === 'start' && phase === 'end' && frame.progress?.outcome !== 'aborted' && !frame.decisions.length;
    if (phase !== open.phase && hash && !isStale) {
      if (before.wait?.kind !== 'timer' || before.progress?.outcome !== 'paused')
        lengths.set(phaseName(open.turn, open.phase), secondsBetween(open.since, frame.at));
      open = { turn: open.turn, phase, since: frame.at };
    }
    before = frame;
  }
  const cutOff = before.capacity.groups.some(({ size, scaleDownAt }) => size && scaleDownAt);
  const horizon = cutOff ? secondsBetween(first.at, before.at) : Infinity;
  return { first, schedule, lengths, startups: startups.end(before.at), horizon };
}
