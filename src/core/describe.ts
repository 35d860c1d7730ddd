// The parts of a frame in words.
import type { FrameEvent, SourceNote } from './events.js';
import type { CheckedDecision, Decision, Frame, Group, SyncError, Violation, Wait } from './frame.js';
import { formatVersion } from './release.js';
import type { Controller } from './report.js';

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

export const waitSentence = ({ kind, text }: Wait): string =>
  `${kind === 'move' ? 'The controller has yet to' : 'It is waiting for'} ${text}.`;

export type ListedEvent = SourceNote &
  (
    | { type: 'event'; event: FrameEvent }
    | { type: 'decision'; decision: CheckedDecision }
    | { type: 'loss' }
    | { type: 'violation'; violation: Violation }
    | { type: 'error'; kind: SyncError['kind'] }
  );

export const isEventful = ({ events, decisions, losses, violations, sync }: Frame): boolean =>
  events.length + decisions.length + losses.length + violations.length > 0 || Boolean(sync?.error);

/** All that happened in a frame. Pods that a scale-down took are not listed beside that decision. */
export function listEvents({ at, events, decisions, losses, violations, capacity, sync }: Frame): ListedEvent[] {
  const error = sync?.error;
  return [
    ...events.map((event) => ({ type: 'event' as const, text: event.text, ref: event.ref, at: event.at, event })),
    ...decisions.map((decision) => ({
      type: 'decision' as const,
      text: describeDecision(decision.seen, capacity.groups),
      ref: decision.ref,
      at,
      decision,
    })),
    ...losses
      .filter(({ how }) => how !== 'scaled-down')
      .map(({ text, ref }) => ({ type: 'loss' as const, text, ref, at })),
    ...violations.map((violation) => ({
      type: 'violation' as const,
      text: violation.message,
      ref: violation.ref,
      at: violation.at ?? at,
      violation,
    })),
    ...(error
      ? [
          {
            type: 'error' as const,
            text: `the sync fails${error.retries ? ` at retry ${error.retries}` : ''}: ${error.text}`,
            ref: error.ref,
            at,
            kind: error.kind,
          },
        ]
      : []),
  ];
}

export const describeController = ({ name, versions: { min, max } }: Frame['controller']): Controller => ({
  name,
  minVersion: min > 0 ? formatVersion(min) : null,
  // The last patch of a series is not known, and stands as 999.
  maxVersion: max < Infinity ? formatVersion(max) : null,
});
