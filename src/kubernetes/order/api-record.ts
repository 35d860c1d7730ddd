// The records that `order` sorts: versions of objects, and requests.
import type { Observation } from '../../core/observation.js';
import type { ObjectFact, RequestFact } from '../facts.js';

export type ObjectVersion = Observation<ObjectFact>;
export type Request = Observation<RequestFact>;
export type ApiRecord = Observation<ObjectFact | RequestFact>;

export const isVersion = (record: ApiRecord): record is ObjectVersion => record.fact.type === 'object';
export const isRequest = (record: ApiRecord): record is Request => record.fact.type === 'request';

export const kindOf = ({ fact }: ApiRecord): string => (fact.type === 'object' ? fact.object : fact).kind;

/** Unique within a workload's history. */
export const nameOf = (record: ApiRecord): string =>
  `${kindOf(record)}/${(record.fact.type === 'object' ? record.fact.object : record.fact).name}`;

/** For sorting; none, as for a creation, comes first. */
export function compareResourceVersions(a: bigint | null, b: bigint | null): number {
  if (a === b) return 0;
  return (a ?? -1n) < (b ?? -1n) ? -1 : 1;
}

export const refuse = <R extends ApiRecord>(record: R): R => ({
  ...record,
  fact: { ...record.fact, basis: 'refused' },
});
