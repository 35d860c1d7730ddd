// Nearly half of all syncs only confirm, within the same second, what the one before them left. They are folded into it.
import { SECOND } from '../../../core/time.js';
import type { Marker } from './facts.js';
import { type Sync, type SyncLine, plus, says } from './sync.js';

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

/** Beside so many other lines, it has only its two ends and lines that tell how things stand. */
const isQuiet = ({ flaw, start, end, onStep, markers, lines }: Sync, others: number): boolean =>
  !flaw &&
  start !== null &&
  end !== null &&
  lines.length === 2 + Number(onStep !== null) + markers.length + others &&
  markers.every((marker) => STANDING.has(marker));

/** The next sync reads what such a patch leaves, and decides as this one did. */
const changesOnlyCounters = ({ fact: { status } }: SyncLine<'patch'>): boolean =>
  status.currentPodHash === undefined &&
  status.stableRS === undefined &&
  status.currentStepIndex === undefined &&
  status.abort === undefined &&
  status.abortedAt === undefined &&
  status.pauseConditions === undefined &&
  status.canary === undefined &&
  status.blueGreen === undefined;

const hasMarkersOf = (sync: Sync, other: Sync): boolean =>
  other.markers.every((marker) => marker === 'version' || marker === 'status-unchanged' || says(sync, marker));

const repeats = (sync: Sync, before: Sync): boolean =>
  isQuiet(sync, 0) &&
  (sync.at === before.at || (sync.at !== null && before.at !== null && sync.at / SECOND === before.at / SECOND)) &&
  isQuiet(before, before.patches.length) &&
  before.patches.every(changesOnlyCounters) &&
  sync.start?.fact.generation === before.start?.fact.generation &&
  sync.onStep?.fact.index === before.onStep?.fact.index &&
  hasMarkersOf(sync, before) &&
  hasMarkersOf(before, sync);

/** Moves each repeat to the `repeats` of the sync before it. */
export function foldRepeats(syncs: readonly Sync[]): Sync[] {
  const kept: Sync[] = [];
  for (const sync of syncs) {
    const before = kept.at(-1);
    if (before && repeats(sync, before)) before.repeats = plus(before.repeats, sync);
    else kept.push(sync);
  }
  return kept;
}
