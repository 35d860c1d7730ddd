// The parts of a frame in words.
import type { SourceNote } from './events.js';
import type { Decision, Frame, Group, Wait } from './frame.js';

function describeStatusChange(target: string, to: string): string {
  if (target === 'pause') return `the controller pauses it (${to})`;
  return target === 'abort' ? 'the controller sets abort' : `${to} becomes the stable revision`;
}

/** With the frame's groups, a resize names the role of its ReplicaSet as well. */
export function describeDecision({ kind, target, from, to }: Decision, groups: readonly Group[] = []): string {
  const change = from === null ? `to ${to}` : `${from}→${to}`;
  if (kind === 'step') return `step ${to} is done`;
  if (kind === 'status') return describeStatusChange(target, String(to));
  if (kind === 'traffic') return target === 'weight' ? `canary weight ${change}` : `${target} selects ${to}`;
  const role = groups.find(({ id }) => id === target)?.role;
  return `${role ? `${role} ` : ''}${target} ${change}`;
}

export const describeWait = ({ kind, text }: Wait): string =>
  kind === 'move' ? `the controller has yet to ${text}` : `it is waiting for ${text}`;

/** All that happened in a frame. */
export function notesIn({ at, events, decisions, capacity, sync }: Frame): SourceNote[] {
  const made = decisions.map(({ seen, ref }) => ({ text: describeDecision(seen, capacity.groups), ref, at }));
  return [
    ...events,
    ...made,
    ...(sync?.error ? [{ text: `the sync fails: ${sync.error.text}`, ref: sync.error.ref, at }] : []),
  ];
}
