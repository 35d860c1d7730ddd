// The closed loop: the model's decisions change the cluster that it reads next.
import type { PodLevel } from '../core/simulation.js';
import { type SimulatedCluster, podsIn } from './cluster.js';
import { type ExternalEvent, type Scenario, isTurn, phaseName } from './scenario.js';

/** A controller, with the state of the one workload that it runs. */
export interface SimulatedController {
  take(event: ExternalEvent): void;
  /** One sync; true if it wrote anything. `due`: the present phase has lasted as long as it did in the record. */
  sync(due: boolean): boolean;
  stage(): number | string;
  /** When a timer of its own runs out. */
  wakeAt(): number;
  serving(): number;
  floor(): number;
}

/** A model that goes on writing at one instant is in a loop, as some releases are. */
const MOST_SYNCS_AT_ONCE = 10_000;

export function runLoop(
  cluster: SimulatedCluster,
  controller: SimulatedController,
  { schedule, lengths, horizon }: Scenario,
): PodLevel[] {
  const levels: PodLevel[] = [];
  const began = new Map<string, number>();
  let [turn, next] = [0, 0];
  const phase = (): string => phaseName(turn, controller.stage());

  function observe(): void {
    if (!began.has(phase())) began.set(phase(), cluster.now);
    const level = {
      seconds: cluster.now,
      available: controller.serving(),
      pods: podsIn(cluster),
      floor: controller.floor(),
    };
    const last = levels.at(-1);
    if (last?.available !== level.available || last.pods !== level.pods || last.floor !== level.floor)
      levels.push(level);
  }
  const endOf = (name: string, seconds = Infinity): number => (began.get(name) ?? Infinity) + seconds;
  const dueAt = (): number => endOf(phase(), lengths.get(phase()));

  observe();
  for (;;) {
    for (let syncs = 0; syncs < MOST_SYNCS_AT_ONCE && controller.sync(dueAt() <= cluster.now); syncs++) observe();
    const scheduled = schedule[next];
    const timer =
      scheduled || controller.stage() !== 'rest' || controller.wakeAt() <= horizon ? controller.wakeAt() : Infinity;
    const wake = Math.min(...[cluster.nextReady(), timer, dueAt()].filter((time) => time > cluster.now));
    // A phase that this simulation never reaches cannot hold a event back for ever.
    const scheduledAt = !scheduled
      ? Infinity
      : began.has(scheduled.phase) || wake < Infinity
        ? endOf(scheduled.phase, scheduled.after)
        : cluster.now + scheduled.after;
    if (Math.min(wake, scheduledAt) === Infinity) return levels;
    cluster.now = Math.max(cluster.now, Math.min(wake, scheduledAt));
    // Events of one write, such as a new template with new replicas, come before the next sync.
    for (
      let event = scheduledAt <= wake ? scheduled?.event : undefined;
      event;
      event =
        schedule[next]?.after === scheduled?.after && schedule[next]?.phase === scheduled?.phase
          ? schedule[next]?.event
          : undefined
    ) {
      controller.take(event);
      if (isTurn(event)) began.set(phaseName(++turn, 'start'), cluster.now);
      next++;
    }
    observe();
  }
}
