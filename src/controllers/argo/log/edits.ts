// Edits of the spec that a sync's lines imply.
import type { Action } from '../../../core/events.js';
import { type Range, exactValue } from '../../../core/range.js';
import { refOf } from '../../../core/record.js';
import type { Sources, SyncState } from './estimate.js';
import type { SyncLine } from './sync.js';

export interface EditState {
  restartDue: boolean;
  replicas: Range | undefined;
}

/** `replicas` are those inferred for this sync. */
export function editsIn(
  state: EditState,
  view: SyncState,
  previous: SyncState | undefined,
  replicas: Range,
  { writerAt }: Sources,
): Action[] {
  const { sync, interval, read, status } = view;
  const was = state.replicas;
  const edits: [Action['action'], string][] = [];
  if (interval.rescaled && interval !== previous?.interval && was?.min !== replicas.min) {
    const from = was ? ` from ${exactValue(was) ?? '?'}` : '';
    edits.push(['scale', `replicas change${from} to ${exactValue(replicas) ?? 'an unknown number'}`]);
  }
  const due = sync.restarting !== null;
  if (due && !state.restartDue) edits.push(['restart', 'a restart is due']);
  state.restartDue = (state.restartDue || due) && read.restartedAt === status.restartedAt;
  state.replicas = replicas;

  const { at, lines } = sync;
  return edits.map(([action, text]) => ({
    type: 'action',
    action,
    automatic: false,
    actor: writerAt(at),
    text,
    ref: refOf(lines[0] as SyncLine),
    at,
  }));
}
