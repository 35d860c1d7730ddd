// The closed loop: a model's writes change the pods that it reads next, and the scenario plays the outside world.
import { sum } from '../core/collections.js';
import type { WrittenSpec } from '../core/frame.js';
import type { ClosedLoop } from '../core/model.js';
import { sameJson } from '../core/same-json.js';
import type { PodLevel } from '../core/simulation.js';
import { plusSeconds, secondsBetween } from '../core/time.js';
import { SimulatedPods } from './pods.js';
import {
  type ExternalEvent,
  type Scenario,
  type ScheduledEvents,
  beginsTurn,
  newGroupOf,
  phaseName,
} from './scenario.js';

/** A model that goes on writing at one instant is in a loop, as some releases are. */
const MOST_SYNCS_AT_ONCE = 10_000;

/** `resolve` makes the model's spec of a written one and the id of its template. */
export function runLoop<Spec, State>(
  model: ClosedLoop<Spec, State>,
  resolve: (written: WrittenSpec, template: string) => Spec,
  scenario: Scenario,
): PodLevel[] {
  const { first, schedule, lengths, horizon } = scenario;
  let written = first.spec ?? {};
  let template = newGroupOf(first) ?? '';
  let spec = resolve(written, template);
  let state = model.stateAt(spec, first);
  const pods = new SimulatedPods(model.groupsOf(state), scenario.startups);

  const levels: PodLevel[] = [];
  const began = new Map<string, number>();
  let turn = 0;
  const phase = (): string => phaseName(turn, model.phaseOf(spec, state));
  const timeIn = (name: string, seconds = Infinity): number => (began.get(name) ?? Infinity) + seconds;
  /** When the record shows a person or an analysis letting the present phase end. */
  const dueAt = (): number => timeIn(phase(), lengths.get(phase()));

  function observe(): void {
    state = model.withPods(state, (id) => pods.countsOf(id));
    if (!began.has(phase())) began.set(phase(), pods.now);
    const level = {
      seconds: pods.now,
      ...model.serving(spec, state),
      pods: sum(model.groupsOf(state), ({ size }) => size),
    };
    const last = levels.at(-1);
    if (last?.available !== level.available || last.pods !== level.pods || last.floor !== level.floor)
      levels.push(level);
  }

  /** Syncs until nothing changes. Returns when the model asks to be woken. */
  function settle(): number {
    for (let syncs = 0; syncs < MOST_SYNCS_AT_ONCE; syncs++) {
      const read = (dueAt() <= pods.now && model.proceed(spec, state)) || state;
      const { writes, next, requeueAt } = model.reconcile(spec, read, plusSeconds(0n, pods.now));
      for (const { kind, target, to } of writes) {
        if (kind === 'resize') pods.resize(target, Number(to));
        else if (kind === 'eviction') pods.evict(target, Number(to));
      }
      const before = state;
      state = next;
      observe();
      // Rounded up, so that the model is not woken just before its time.
      if (sameJson(before, state))
        return requeueAt === null ? Infinity : Math.ceil(secondsBetween(0n, requeueAt) * 1e6) / 1e6;
    }
    return Infinity;
  }

  function apply(event: ExternalEvent): void {
    if (event.type === 'loss') pods.lose(event.hash, event.seconds);
    else if (event.type === 'restart') pods.restartAt = pods.now;
    else if (event.type === 'command') state = model.command(spec, state, event.command);
    else if (event.type === 'spec') written = event.spec;
    else template = event.hash;
    spec = resolve(written, template);
    if (beginsTurn(event)) began.set(phaseName(++turn, 'start'), pods.now);
  }

  /** A phase that this simulation never reaches cannot hold an event back for ever. */
  function timeOf(moment: ScheduledEvents | undefined, wakeAt: number): number {
    if (!moment) return Infinity;
    return began.has(moment.phase) || wakeAt < Infinity ? timeIn(moment.phase, moment.after) : pods.now + moment.after;
  }

  observe();
  for (let next = 0; ; observe()) {
    const requeueAt = settle();
    const scheduled = schedule[next];
    const isOver = !scheduled && model.phaseOf(spec, state) === 'rest' && requeueAt > horizon;
    const wakeAt = Math.min(
      ...[pods.nextReady(), isOver ? Infinity : requeueAt, dueAt()].filter((time) => time > pods.now),
    );
    const eventAt = timeOf(scheduled, wakeAt);
    if (Math.min(wakeAt, eventAt) === Infinity) return levels;
    pods.now = Math.max(pods.now, Math.min(wakeAt, eventAt));
    if (!scheduled || eventAt > wakeAt) continue;
    scheduled.events.forEach(apply);
    next++;
  }
}
