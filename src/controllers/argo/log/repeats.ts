// Many syncs only confirm, within the same moment, what the one before them left. Its snapshot serves again.
import type { SyncState } from './estimate.js';
import type { LogFact } from './facts.js';
import { hidesStatus } from './statuses.js';
import type { Sync } from './syncs.js';

export const sameSettings = (a: SyncState, b: SyncState): boolean =>
  a.interval === b.interval && a.versions === b.versions && a.strategy === b.strategy && a.steps === b.steps;

/** Such a line tells how things stand, and changes nothing. */
const isQuiet = (type: LogFact['type']): boolean =>
  type === 'marker' || type === 'sync-start' || type === 'sync-end' || type === 'on-step';

const hasMarkersOf = ({ markers }: Sync, other: Sync): boolean =>
  other.markers.every((marker) => marker === 'version' || markers.includes(marker));

const isOrdinary = ({ whole, remade, sync, sizing }: SyncState): boolean =>
  whole && !remade && sync.start !== null && !sizing.untold && !hidesStatus(sync);

export const repeats = (view: SyncState, previous: SyncState): boolean =>
  view.status === previous.status &&
  view.sizing.after === previous.sizing.before &&
  view.allocations === previous.allocations &&
  view.partial === previous.partial &&
  view.template === previous.template &&
  view.sync.at === previous.sync.at &&
  sameSettings(view, previous) &&
  isOrdinary(view) &&
  isOrdinary(previous) &&
  view.sync.types.every(isQuiet) &&
  previous.sync.types.every((type) => type === 'patch' || isQuiet(type)) &&
  hasMarkersOf(view.sync, previous.sync) &&
  hasMarkersOf(previous.sync, view.sync);
