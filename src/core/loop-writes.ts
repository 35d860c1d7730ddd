// The writes of which a reconcile loop can consist.
import { joined } from './collections.js';
import type { DecisionKind, Frame, StatusWrite } from './frame.js';

/** `idle` stands for a sync that writes nothing. */
export interface LoopWrite {
  kind: Exclude<DecisionKind, 'status'> | StatusWrite['kind'] | 'idle';
  name: string;
  value: string;
}

const IDLE: readonly LoopWrite[] = [{ kind: 'idle', name: '', value: '' }];

export function loopWritesIn({ decisions, statusWrites, sync }: Frame): readonly LoopWrite[] {
  if (!decisions.length && !statusWrites.length) return sync?.idle && !sync.error ? IDLE : [];
  const writes: LoopWrite[] = [];
  for (const {
    seen: { kind, target, to },
  } of decisions)
    if (kind !== 'status') writes.push({ kind, name: target, value: String(to) });
  return joined(writes, statusWrites);
}

const TARGETS: Record<LoopWrite['kind'], (name: string) => string> = {
  resize: (name) => `the size of ${name}`,
  traffic: (name) => `the routing of ${name}`,
  step: () => 'the step',
  condition: (name) => `the ${name} condition`,
  deadline: (name) => `the scale-down deadline of ${name}`,
  idle: () => 'idle',
};

export const describeTarget = ({ kind, name }: Omit<LoopWrite, 'value'>): string => TARGETS[kind](name);
