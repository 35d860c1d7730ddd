// How each analysis run stood at each sync. The run's own lines tell before the Rollout's status does.
import { partsOf } from '../../../core/observation.js';
import { hasEnded } from '../analyses.js';
import { runsNamedIn } from '../status.js';
import type { SyncStatus } from './statuses.js';
import { only } from './sync.js';

export type RunPhases = Readonly<Record<string, string>>;

/** Enough for the runs of one update. */
const MOST_RUNS = 20;

export function trackRunPhases(statuses: readonly SyncStatus[], carried: RunPhases): RunPhases[] {
  let phases = carried;
  function learn(run: string | undefined, phase: string | null | undefined): void {
    if (!run || !phase || !hasEnded(phase) || phases[run] === phase) return;
    phases = Object.fromEntries([...Object.entries(phases).slice(-MOST_RUNS), [run, phase]]);
  }
  return statuses.map(({ sync, read, status }) => {
    for (const { fact } of only('run', sync.analyses)) learn(fact.run, fact.phase);
    if (status !== read) for (const [, run] of runsNamedIn(status)) learn(run.name, run.status);
    for (const { subject, fact } of only('run-ended', sync.analyses)) learn(partsOf(subject).name, fact.phase);
    return phases;
  });
}
