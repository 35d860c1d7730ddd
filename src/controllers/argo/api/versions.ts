// Which releases could have written a Rollout's objects and Events.
import type { Observation } from '../../../core/observation.js';
import { type Range, UNKNOWN, intersect } from '../../../core/range.js';
import { releases } from '../../../core/release.js';
import { conditionOf } from '../../../kubernetes/conditions.js';
import { releasesOfStatus } from '../fingerprints.js';
import type { LogFact } from '../log/facts.js';
import { progressReason } from '../status.js';

function cluesIn({ fact }: Observation): Range[] {
  if (fact.type === 'event') return [(fact.said as LogFact | null)?.versions ?? UNKNOWN];
  if (fact.type !== 'object' || fact.basis === 'refused') return [];
  const { object, verb } = fact;
  if (object.kind === 'ReplicaSet') return verb === 'create' && object.size > 0 ? [releases(null, '1.0.4')] : [];
  if (object.kind !== 'Rollout') return [];
  // A whole status also tells by what it lacks.
  const { status } = object;
  const clues = [releasesOfStatus(status)];
  if (conditionOf(status, 'Available') && !status.phase) clues.push(releases(null, '0.10'));
  if (
    progressReason(status) === 'NewReplicaSetAvailable' &&
    status.phase === 'Healthy' &&
    !conditionOf(status, 'Healthy')
  )
    clues.push(releases(null, '1.2'));
  return clues;
}

/** By the record's place. A clue that rules out every release so far begins a new run, as after an upgrade. */
export function versionsByRecord(
  ordered: readonly Observation[],
  carried: Range,
): (ref: { source: number; record: number }) => Range {
  // An upgrade may have come since the last segment, and a downgrade is rare.
  let run = { min: carried.min, max: Infinity };
  const first = run;
  const runs = new Map<string, Range>();
  for (const observation of ordered) {
    for (const clue of cluesIn(observation)) {
      const both = intersect(run, clue);
      if (both) Object.assign(run, both);
      else if (clue.min > run.max) run = { ...clue };
    }
    if (run !== first) runs.set(`${observation.source}:${observation.record}`, run);
  }
  return ({ source, record }) => (runs.size && runs.get(`${source}:${record}`)) || first;
}
