// The closed loop: the model's decisions change the cluster that it reads next.
import type { Level } from '../domain/simulation.js';
import { type Cluster, podsIn } from './cluster.js';
import { type Deed, type Script, isTurn, phaseName } from './script.js';

/** A controller, with the state of the one workload that it runs. */
export interface Operator {
  take(deed: Deed): void;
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

export function runLoop(cluster: Cluster, operator: Operator, { cues, lengths, horizon }: Script): Level[] {
  const levels: Level[] = [];
  const began = new Map<string, number>();
  let [turn, next] = [0, 0];
  const phase = (): string => phaseName(turn, operator.stage());

  function observe(): void {
    if (!began.has(phase())) began.set(phase(), cluster.now);
    const level = {
      seconds: cluster.now,
      available: operator.serving(),
      pods: podsIn(cluster),
      floor: operator.floor(),
    };
    const last = levels.at(-1);
    if (last?.available !== level.available || last.pods !== level.pods || last.floor !== level.floor)
      levels.push(level);
  }
  const endOf = (name: string, seconds = Infinity): number => (began.get(name) ?? Infinity) + seconds;
  const dueAt = (): number => endOf(phase(), lengths.get(phase()));

  observe();
  for (;;) {
    for (let syncs = 0; syncs < MOST_SYNCS_AT_ONCE && operator.sync(dueAt() <= cluster.now); syncs++) observe();
    const cue = cues[next];
    const timer = cue || operator.stage() !== 'rest' || operator.wakeAt() <= horizon ? operator.wakeAt() : Infinity;
    const wake = Math.min(...[cluster.nextReady(), timer, dueAt()].filter((time) => time > cluster.now));
    // A phase that this simulation never reaches cannot hold a deed back for ever.
    const cueAt = !cue
      ? Infinity
      : began.has(cue.phase) || wake < Infinity
        ? endOf(cue.phase, cue.after)
        : cluster.now + cue.after;
    if (Math.min(wake, cueAt) === Infinity) return levels;
    cluster.now = Math.max(cluster.now, Math.min(wake, cueAt));
    // Deeds of one write, such as a new template with new replicas, come before the next sync.
    for (
      let deed = cueAt <= wake ? cue?.deed : undefined;
      deed;
      deed = cues[next]?.after === cue?.after && cues[next]?.phase === cue?.phase ? cues[next]?.deed : undefined
    ) {
      operator.take(deed);
      if (isTurn(deed)) began.set(phaseName(++turn, 'start'), cluster.now);
      next++;
    }
    observe();
  }
}
