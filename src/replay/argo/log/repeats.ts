// Many syncs only confirm, within the same moment, what the one before them left. Its scene serves again.
import type { LogFact } from '../../../domain/argo-log.js';
import type { View } from './reconstruct.js';
import { hidesStatus } from './statuses.js';
import type { Sync } from './syncs.js';

export const sameSettings = (a: View, b: View): boolean =>
  a.epoch === b.epoch &&
  a.versions === b.versions &&
  a.strategy === b.strategy &&
  a.template === b.template &&
  a.steps === b.steps;

/** Such a line tells how things stand, and changes nothing. */
const isQuiet = (type: LogFact['type']): boolean =>
  type === 'sign' || type === 'sync-start' || type === 'sync-end' || type === 'on-step';

const hasSignsOf = ({ signs }: Sync, other: Sync): boolean =>
  other.signs.every((sign) => sign === 'version' || signs.includes(sign));

const isOrdinary = ({ whole, remade, sync, sizing }: View): boolean =>
  whole && !remade && sync.start !== null && !sizing.untold && !hidesStatus(sync);

export const repeats = (view: View, previous: View): boolean =>
  view.status === previous.status &&
  view.sizing.after === previous.sizing.before &&
  view.splits === previous.splits &&
  view.partial === previous.partial &&
  view.sync.at === previous.sync.at &&
  sameSettings(view, previous) &&
  isOrdinary(view) &&
  isOrdinary(previous) &&
  view.sync.types.every(isQuiet) &&
  previous.sync.types.every((type) => type === 'patch' || isQuiet(type)) &&
  hasSignsOf(view.sync, previous.sync) &&
  hasSignsOf(previous.sync, view.sync);
