// ScalingReplicaSet events give sizes, but nothing of what the controller read.
import { uniqueBy } from '../../core/collections.js';
import type { CheckedDecision } from '../../core/frame.js';
import { type Observation, ofType } from '../../core/observation.js';
import { refOf } from '../../core/record.js';
import type { Instant } from '../../core/time.js';

/** Releases differ in where they put the old size, and in whether they give it. */
const SCALED = /Scaled (?:up|down) replica set \S+-(\w+) (?:from (\d+) )?to (\d+)(?: from (\d+))?/;

/** None if the ReplicaSets themselves are seen to change. */
export function reportedResizes(ordered: readonly Observation[]): { at: Instant | null; decision: CheckedDecision }[] {
  if (ordered.some(({ fact }) => fact.type === 'object' && fact.object.kind === 'ReplicaSet' && fact.verb !== 'seen'))
    return [];
  const events = ordered.filter(ofType('event')).filter(({ fact }) => fact.reason === 'ScalingReplicaSet');
  return uniqueBy(events, ({ fact }) => `${fact.uid} ${fact.count} ${fact.message}`).flatMap((event) => {
    const [, target, leading, to, trailing] = SCALED.exec(event.fact.message) ?? [];
    if (!target) return [];
    const from = leading ?? trailing;
    const seen = { kind: 'resize', target, from: from ? Number(from) : null, to: Number(to) } as const;
    return { at: event.at, decision: { seen, ref: refOf(event), expected: [], result: 'undetermined' } };
  });
}
