// What a log says that keeps a weight from the router, where the status does not show it.
import type { Wait } from '../../../core/frame.js';
import type { Range } from '../../../core/range.js';
import { releaseRangeOf } from '../model/releases.js';
import { isFullyPromoted } from '../status.js';
import { UNVERIFIED } from '../waits.js';
import type { SyncState } from './estimate.js';
import { type Sync, says } from './sync.js';

const isWithheld = ({ error }: Sync): boolean => error?.fact.text.includes('delaying destination rule switch') === true;

/** While every sync fails the controller writes nothing, so a new version of the same generation is a person's command. */
function followsCommand(views: readonly SyncState[], index: number): boolean {
  const { start } = (views[index] as SyncState).sync;
  for (let i = index - 1; i >= Math.max(0, index - MOST_RETRIES); i--) {
    const { sync } = views[i] as SyncState;
    if (!sync.start) continue;
    if (!isWithheld(sync) || sync.patches.length > 0 || sync.start.fact.generation !== start?.fact.generation)
      return false;
    if (sync.start.fact.resourceVersion !== start.fact.resourceVersion) return true;
  }
  return false;
}

const MOST_RETRIES = 200;

export function routerWaitIn(views: readonly SyncState[], index: number, replicas: Range): Wait | null {
  const { sync, versions, status } = views[index] as SyncState;
  if (says(sync, 'unverified')) return UNVERIFIED;

  const awaited = sync.available.find(({ fact }) => (fact.awaited ?? 0) > replicas.max)?.fact.awaited;
  if (awaited && !isFullyPromoted(status)) {
    const text = `set the canary’s weight, for which it wants ${awaited} stable pods though the replicas are ${replicas.max}`;
    return { kind: 'move', key: 'weight', text, certain: true, tags: ['weight', 'max-weight'] };
  }

  if (!isWithheld(sync) || !releaseRangeOf(versions.max).behaviours.anyPodHoldsSubsets || !followsCommand(views, index))
    return null;
  const text = 'act on a command, such as an abort, since every sync fails over an unready pod';
  return { kind: 'move', key: 'weight', text, tags: ['weight', 'subsets', 'aborted'] };
}
