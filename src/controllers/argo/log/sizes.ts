// Each ReplicaSet's size at each sync, from the resizes that the log reports.
import type { SourceRef } from '../../../core/record.js';
import { END_OF_TIME, SECOND } from '../../../core/time.js';
import type { Sized } from '../snapshot.js';
import { isFullyPromoted, progressReason, stableHash } from '../status.js';
import type { SyncStatus } from './statuses.js';
import { type SyncLine, says } from './sync.js';

export interface Sizing {
  before: readonly Sized[];
  after: readonly Sized[];
  /** `from` is null if the log has not shown that ReplicaSet's size. */
  writes: { hash: string; from: number | null; to: number; ref: SourceRef }[];
  /** No size is a mere guess. */
  known: boolean;

  /** The sync says that it resized, and the event that gives the size is not in the log. */
  untold: boolean;
}

/** What each ReplicaSet's next resize starts from, as seen from before each reading. */
function nextSizeOf(readings: readonly SyncStatus[], start: number, hash: string): number | null | undefined {
  for (let i = start; i < readings.length; i++) {
    for (const { fact } of readings[i]?.sync.resizes ?? []) if (fact.hash === hash) return fact.from;
  }
  return undefined;
}

/** The ReplicaSets that were there before the log begins. The stable one is taken to be at `replicas` unless the log says more. */
export function openingSets(
  readings: readonly SyncStatus[],
  replicas: number | null,
): { sets: Sized[]; known: boolean } {
  const first = readings[0]?.read;
  if (!first || first.currentPodHash === undefined) return { sets: [], known: true };
  const stable = stableHash(first);
  const current = first.currentPodHash;
  const hashes = new Set([stable, current]);
  const made = new Set<string>();
  for (const { sync } of readings) {
    for (const { fact } of sync.lines) {
      if (fact.type === 'created' || fact.type === 'revision') made.add(fact.hash);
      else if ((fact.type === 'resized' || fact.type === 'available') && !made.has(fact.hash)) hashes.add(fact.hash);
      // One that is returned to while it waits to be scaled down still has its pods.
      if (fact.type === 'deadline' && fact.change === 'removed') hashes.add(fact.hash);
    }
  }
  // One whose creation came just before the log begins.
  for (const { template, sync } of readings)
    if (template !== null && !made.has(template) && sync.patches.length) hashes.add(template);
  let known = true;
  const sets = [...hashes].flatMap((hash) => {
    if (hash === undefined) return [];
    const size = nextSizeOf(readings, 0, hash) ?? (stable === current && hash === stable ? replicas : null);
    known &&= size !== null;
    return { hash, revision: hash === current ? 0 : -1, size: size ?? 0, scaleDownAt: null };
  });
  return { sets, known };
}

export function trackSizes(
  readings: readonly SyncStatus[],
  opening: { sets: readonly Sized[]; known: boolean },
): Sizing[] {
  let { sets, known } = opening;
  const find = (hash: string): Sized | undefined => sets.find((set) => set.hash === hash);
  function change(hash: string, changes: Partial<Sized>): void {
    const was = find(hash);
    const { revision = was?.revision ?? 0, size = was?.size ?? 0, scaleDownAt = was?.scaleDownAt ?? null } = changes;
    const changed = { hash, revision, size, scaleDownAt };
    sets = was ? sets.map((set) => (set === was ? changed : set)) : [...sets, changed];
  }

  return readings.map(({ sync, read, template, status, whole, remade }, i) => {
    if (remade) {
      sets = [];
      known = true;
    }
    // Empty ReplicaSets that nothing refers to play no part, and a long history has many.
    const kept = [template, stableHash(status), read.currentPodHash];
    if (sets.length > 3)
      sets = sets.filter(({ hash, size }) => size > 0 || kept.includes(hash) || readings[i - 8]?.template === hash);

    // The sync's own words on a deadline are what it read.
    for (const { fact, at } of sync.deadlines) {
      const deadline = find(fact.hash)?.scaleDownAt ?? null;
      if (fact.change === 'reached' && at !== null && (deadline ?? END_OF_TIME) > at)
        change(fact.hash, { scaleDownAt: at });
      if (fact.change === 'pending' && at !== null && (deadline ?? 0n) <= at)
        change(fact.hash, { scaleDownAt: deadline === null ? END_OF_TIME : at + SECOND });
    }
    const writes: Sizing['writes'] = [];
    const resized = sync.resizes;

    for (const { fact } of resized) {
      const first = resized.find((other) => other.fact.hash === fact.hash)?.fact === fact;
      if (!first || fact.from === null || (find(fact.hash)?.size ?? fact.from) === fact.from) continue;
      // 1.7 patches over a conflict, and so may write from a size that is a sync old.

      change(fact.hash, { size: fact.from });
    }
    // Once one ReplicaSet has all the pods, its size is plain to see.
    const { replicas, updatedReplicas } = status;
    if (
      !known &&
      whole &&
      template &&
      isFullyPromoted(status) &&
      replicas &&
      replicas === updatedReplicas &&
      !resized.length &&
      progressReason(status) === 'NewReplicaSetAvailable'
    ) {
      sets = [{ hash: template, revision: find(template)?.revision ?? 0, size: replicas, scaleDownAt: null }];
      known = true;
    }
    // The event may be printed a little late, and so be just beyond the end of the log.
    const gainsPodsUnsized =
      find(template ?? '')?.size === 0 &&
      read.currentPodHash === template &&
      (updatedReplicas ?? 0) > (read.updatedReplicas ?? Infinity);
    const claimed =
      sync.resizing !== null ||
      says(sync, 'resized-stable') ||
      says(sync, 'resized-old') ||
      (known && gainsPodsUnsized);
    const untold = claimed && !resized.length && sync.start !== null && i < readings.length - 3;
    known &&= !untold;
    const before = sets;

    const write = (hash: string, to: number, ref: SyncLine): void => {
      const from = find(hash)?.size ?? 0;
      if (to !== from) writes.push({ hash, from: known || from > 0 ? from : null, to, ref });
      change(hash, { size: to });
    };
    const touchesSets = resized.length || sync.deadlines.length || sync.revision || sync.created;
    for (const line of touchesSets ? sync.lines : []) {
      const { fact } = line;
      if (fact.type === 'revision' && (find(fact.hash) ?? !sync.error)) change(fact.hash, { revision: fact.revision });
      else if (fact.type === 'resized') write(fact.hash, fact.to, line);
      else if (fact.type === 'deadline' && fact.change === 'set')
        change(fact.hash, { scaleDownAt: fact.at ?? END_OF_TIME });
      else if (fact.type === 'deadline' && fact.change === 'removed') change(fact.hash, { scaleDownAt: null });
      else if (fact.type === 'created') {
        // A conflict just after the creation loses the event that gives the size; the next resize starts from it.
        const lost = sync.error && !resized.length ? nextSizeOf(readings, i + 1, fact.hash) : undefined;
        write(fact.hash, fact.size ?? lost ?? find(fact.hash)?.size ?? 0, line);
        change(fact.hash, { revision: sync.revision?.fact.revision ?? 0 });
      }
    }
    return { before, after: sets, writes, known, untold };
  });
}
