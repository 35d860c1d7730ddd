import type { SyncState } from './estimate.js';
import { abortMessageIn } from './standing.js';
import { type Sync, only } from './sync.js';

function abortedRevision(sync: Sync): number | null {
  const [, revision] = /update to revision (\d+)/.exec(abortMessageIn(sync) ?? '') ?? [];
  return revision && !sync.template ? Number(revision) : null;
}

function namedIn({ sync, template }: SyncState): number | null {
  const line =
    sync.revision ??
    sync.promoted ??
    only('created', sync.lines).find(({ fact }) => fact.revision) ??
    sync.resizes.find(({ fact }) => fact.hash === template);
  return (line?.fact.hash === template ? line.fact.revision : sync.aborted?.fact.revision) ?? abortedRevision(sync);
}

/** The revision of each sync's template. The log names it only now and then, so a run of syncs shares what any says. */
export function revisionsIn(views: readonly SyncState[]): (number | null)[] {
  const revisions: (number | null)[] = [];
  let start = 0;
  let revision: number | null = null;
  for (const [i, view] of views.entries()) {
    if (view.template !== views[start]?.template) {
      start = i;
      revision = null;
    }
    if (revision === null) {
      revision = namedIn(view);
      if (revision !== null) revisions.fill(revision, start);
    }
    revisions.push(revision);
  }
  return revisions;
}
