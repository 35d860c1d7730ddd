// Nearly half of all syncs only confirm, within the same second, what the one before them left. They are folded into it.
import { SECOND } from '../../../core/time.js';
import type { Marker } from './facts.js';
import { type Sync, type SyncLine, lineOf } from './syncs.js';

/** These tell how things stand. Any other marker tells of a change, or of a user's write. */
const STANDING = new Set<Marker>([
  'canary',
  'basic',
  'routed',
  'blue-green',
  'preview-unready',
  'user-paused',
  'inconclusive',
  'new-is-stable',
  'no-steps-remain',
  'abort-delay',
  'is-aborted',
  'auto-promotion',
  'paused',
  'pause-timed',
  'timed-out',
  'status-unchanged',
  'version',
]);

const isQuiet = ({ fact }: SyncLine): boolean =>
  fact.type === 'sync-start' ||
  fact.type === 'sync-end' ||
  fact.type === 'on-step' ||
  (fact.type === 'marker' && STANDING.has(fact.marker));

/** The next sync reads what such a patch leaves, and decides as this one did. */
function changesOnlyCounters({ fact }: SyncLine): boolean {
  if (fact.type !== 'patch') return false;
  const { currentPodHash, stableRS, currentStepIndex, abort, abortedAt, pauseConditions, canary, blueGreen } =
    fact.status;
  return [currentPodHash, stableRS, currentStepIndex, abort, abortedAt, pauseConditions, canary, blueGreen].every(
    (field) => field === undefined,
  );
}

const hasMarkersOf = ({ markers }: Sync, other: Sync): boolean =>
  other.markers.every((marker) => marker === 'version' || marker === 'status-unchanged' || markers.includes(marker));

function repeats(sync: Sync, before: Sync): boolean {
  if (
    sync.flaw ||
    before.flaw ||
    !sync.start ||
    !sync.end ||
    !before.start ||
    !before.end ||
    !sync.lines.every(isQuiet)
  )
    return false;
  return (
    (sync.at === before.at || (sync.at !== null && before.at !== null && sync.at / SECOND === before.at / SECOND)) &&
    sync.start.fact.generation === before.start.fact.generation &&
    before.lines.every((line) => isQuiet(line) || changesOnlyCounters(line)) &&
    lineOf(sync, 'on-step')?.fact.index === lineOf(before, 'on-step')?.fact.index &&
    hasMarkersOf(sync, before) &&
    hasMarkersOf(before, sync)
  );
}

/** Moves each repeat to the `repeats` of the sync before it. */
export function foldRepeats(syncs: readonly Sync[]): Sync[] {
  const kept: Sync[] = [];
  for (const sync of syncs) {
    const before = kept.at(-1);
    if (before && repeats(sync, before)) before.repeats.push(sync);
    else kept.push(sync);
  }
  return kept;
}
