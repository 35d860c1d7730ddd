// Each request once, however many sources show it, and what became of it.
import { groupBy } from '../../core/collections.js';
import { secondsBetween } from '../../core/time.js';
import { type ApiRecord, type Request, isRequest, nameOf, refuse } from './api-record.js';

/** A review's time is an estimate. */
const SAME_OCCASION_SECONDS = 60;

const keyOf = (request: Request): string =>
  `${nameOf(request)} ${request.fact.action} ${request.fact.replicas} ${request.fact.actor}`;

const apart = (a: Request, b: Request): number => Math.abs(secondsBetween(a.at, b.at));

/** An audit event tells the outcome and the time. */
const isAudited = ({ fact }: Request): boolean => fact.review === null && fact.basis !== 'attempted';

export function distinctRequests(ordered: readonly ApiRecord[]): ApiRecord[] {
  const requests = ordered.filter(isRequest);
  const dropped = new Set<ApiRecord>();
  for (const alike of groupBy(requests, keyOf).values()) {
    const audited = alike.filter(isAudited);
    const known = new Set<unknown>();
    let passed = 0;
    for (const request of alike) {
      if (isAudited(request)) passed++;
      const id = isAudited(request) ? request.at : request.fact.review;
      const neighbours = isAudited(request) ? [] : audited.slice(Math.max(0, passed - 1), passed + 1);
      if ((id !== null && known.has(id)) || neighbours.some((each) => apart(each, request) <= SAME_OCCASION_SECONDS))
        dropped.add(request);
      known.add(id);
    }
  }

  const rest = ordered.filter((record) => !dropped.has(record));
  return requests.every(isAudited) ? rest : withoutRepeats(rest);
}

/** Several webhooks show one request, with nothing else happening to the object in between. */
function withoutRepeats(ordered: readonly ApiRecord[]): ApiRecord[] {
  const last = new Map<string, ApiRecord>();
  const denied = new Map<ApiRecord, ApiRecord>();
  const kept: ApiRecord[] = [];
  for (const record of ordered) {
    const previous = last.get(nameOf(record));
    if (previous && isRequest(previous) && isRequest(record) && repeats(record, previous)) {
      if (record.fact.basis === 'refused') denied.set(previous, record);
    } else {
      last.set(nameOf(record), record);
      kept.push(record);
    }
  }
  return kept.map((record) => denied.get(record) ?? record);
}

/** After a refusal comes a retry, which is a request of its own. */
const repeats = (request: Request, previous: Request): boolean =>
  !isAudited(request) &&
  previous.fact.basis === 'attempted' &&
  keyOf(request) === keyOf(previous) &&
  apart(request, previous) <= SAME_OCCASION_SECONDS;

/** Writes that were under way may be stored between a scale's review and its result. */
const NEXT_VERSIONS = 5;

/** Refuses each attempt to scale that the workload's next versions do not bear out. */
export function withScalesSettled(ordered: readonly ApiRecord[]): ApiRecord[] {
  if (!ordered.some(({ fact }) => fact.type === 'request' && fact.basis === 'attempted')) return [...ordered];
  const nextReplicas = new Map<string, number[]>();
  const backwards = ordered.toReversed().map((record) => {
    const { fact } = record;
    const next = nextReplicas.get(nameOf(record)) ?? [];
    if (fact.type === 'object') {
      const { object } = fact;
      const replicas =
        'size' in object ? object.size : 'spec' in object && 'replicas' in object.spec && object.spec.replicas;
      if (fact.basis === 'stored' && typeof replicas === 'number')
        nextReplicas.set(nameOf(record), [replicas, ...next].slice(0, NEXT_VERSIONS));
      return record;
    }
    if (fact.replicas === null || fact.basis === 'refused') return record;
    if (fact.basis === 'attempted' && next.length && !next.includes(fact.replicas)) return refuse(record);
    // It may have replaced an earlier scale before any version showed that.
    nextReplicas.delete(nameOf(record));
    return record;
  });
  return backwards.reverse();
}
