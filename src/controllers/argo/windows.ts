// Where a Rollout's history may be cut into windows.
import { type Observation, ofType } from '../../core/observation.js';
import { isApiFact } from '../../kubernetes/facts.js';
import { stableHash } from './status.js';

/** Inference holds all that it looks at, and learns nothing from syncs that do not move the update. */
const WINDOW = { most: 150_000, quiet: 1000 };

const movesUpdate = ofType('resized', 'step-done', 'template', 'revision');

export function mayCut(window: readonly Observation[], next: Observation): boolean {
  const tail = window.length - WINDOW.quiet;
  const isInSync =
    window.findLast(({ fact }, i) => i < tail || fact.type.startsWith('sync-'))?.fact.type === 'sync-start';
  if (next.fact.type !== 'sync-start' && (isInSync || !isApiFact(next))) return false;
  return window.length >= WINDOW.most || window.findLastIndex((each, i) => i < tail || movesUpdate(each)) < tail;
}

function settles({ fact }: Observation): boolean {
  if (fact.type === 'patch') return Boolean(fact.status.abortedAt ?? stableHash(fact.status));
  return (
    fact.type === 'promoted' || fact.type === 'aborted' || (fact.type === 'marker' && fact.marker === 'new-is-stable')
  );
}

const beginsOrSteps = ofType('template', 'step-done');

/** Whether the last word of the log is that it is healthy, or that an update has begun or gone on. */
export function isAtRest(window: readonly Observation[]): boolean | null {
  const last = window.findLast((each) => settles(each) || beginsOrSteps(each) || isApiFact(each));
  if (!last || isApiFact(last)) return null;
  if (beginsOrSteps(last)) return false;
  const phase = window.findLast(({ fact }) => fact.type === 'patch' && fact.status.phase)?.fact;
  return (phase?.type === 'patch' && phase.status.phase === 'Healthy') || null;
}
