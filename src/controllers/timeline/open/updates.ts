// Cuts an open timeline's rows into updates.
import type { UpdateProgress } from '../../../core/frame.js';
import type { Observation } from '../../../core/observation.js';
import type { TimelineRow } from '../facts.js';
import { hasEnded } from '../model/statuses.js';

export interface OpenTimelineState {
  /** The latest row, with the budgets that are in force. */
  row: TimelineRow;
  update: Pick<UpdateProgress, 'key' | 'outcome' | 'settled' | 'beganAs'> & { revision: string };
  /** The revision that a rollback returns to: the last that completed and stayed. */
  stable: string | null;
}

/** The rows whose revision's next status is `rolled-back`: their update is not over, whatever they say. */
function beforeRollbacks(rows: readonly TimelineRow[]): Set<TimelineRow> {
  const found = new Set<TimelineRow>();
  rows.reduceRight<TimelineRow | null>((next, row) => {
    const undone = next?.status === row.status ? found.has(next) : next?.status === 'rolled-back';
    if (undone && next?.revision === row.revision) found.add(row);
    return row;
  }, null);
  return found;
}

function beginning(before: OpenTimelineState | null, { revision, status }: TimelineRow): UpdateProgress['beganAs'] {
  if (!before) return status === 'pending' ? 'change' : undefined;
  if (revision === before.update.revision) return 'retry';
  return revision === before.stable ? 'rollback' : 'change';
}

/** Takes all the rows to come, and gives the step from one to the next. */
export function trackRows(
  rows: readonly TimelineRow[],
): (before: OpenTimelineState | null, next: Observation<TimelineRow>) => OpenTimelineState {
  const undone = beforeRollbacks(rows);
  return (before, { at, fact }) => {
    const { revision, status } = fact;
    const row = {
      ...fact,
      maxUnavailable: fact.maxUnavailable ?? before?.row.maxUnavailable ?? null,
      maxSurge: fact.maxSurge ?? before?.row.maxSurge ?? null,
    };
    const settled = hasEnded(status) && !undone.has(fact);
    const stable = status === 'completed' && settled ? revision : (before?.stable ?? null);
    const outcome = status === 'pending' ? 'in-progress' : status;

    if (before) {
      const { update, row: last } = before;
      // Going back to reporting the revision that stayed is no update.
      if (update.settled && status === 'completed' && revision === before.stable) return { row, update, stable };
      const again = hasEnded(last.status) && !hasEnded(status);
      if (revision === update.revision && !again)
        return { row, update: update.settled ? update : { ...update, outcome, settled }, stable };
    }
    // Rows may share an instant, so the key also tells a retry from the attempt before it.
    const key = `${revision} ${at}`;
    const update = {
      key: key === before?.update.key ? `${key} again` : key,
      revision,
      outcome,
      settled,
      beganAs: beginning(before, fact),
    } as const;
    return { row, update, stable };
  };
}
