// Joins each AdmissionReview with its answer, and makes of it the object that the server would store.
import { groupBy } from '../../core/collections.js';
import { type PatchOperation, applyPatch } from '../../core/json-patch.js';
import { type Observation, ofType } from '../../core/observation.js';
import { type ObjectFact, type ResponseFact, reviewSubject } from '../facts.js';
import { type ApiObject, isCustomWorkload } from '../objects.js';
import { type ApiRecord, refuse } from './api-record.js';

/** The subjects under which answers that came on lines of their own are kept. */
export function responseSubjects(own: readonly Observation[]): string[] {
  const subjects = new Set<string>();
  for (const { fact } of own) if ('review' in fact && fact.review) subjects.add(reviewSubject(fact.review));
  return [...subjects];
}

/** Identifies the record that an observation came from. */
export const placeOf = ({ source, record }: Observation): string => `${source}:${record}`;

export function withResponses(observations: readonly Observation[]): ApiRecord[] {
  const responses = observations.filter(ofType('response'));
  const byPlace = groupBy(responses, placeOf);
  const bySubject = groupBy(responses, ({ subject }) => subject);
  return observations.filter(ofType('object', 'request')).map((request) => {
    const { fact } = request;
    if (fact.basis === 'stored') return request;
    const answers = byPlace.get(placeOf(request)) ?? bySubject.get(reviewSubject(fact.review ?? '')) ?? [];
    const answer = answers.find(({ fact }) => !fact.allowed) ?? answers[0];
    if (fact.type === 'request') return answer?.fact.allowed === false ? refuse(request) : request;
    return { ...request, fact: asStored(answer ? answered(fact, answer.fact) : fact) };
  });
}

const answered = (fact: ObjectFact, { allowed, patch }: ResponseFact): ObjectFact =>
  allowed ? { ...fact, object: patched(fact.object, patch) } : { ...fact, basis: 'refused' };

function patched(object: ApiObject, patch: readonly PatchOperation[]): ApiObject {
  if (!patch.length || !('spec' in object)) return object;
  const document = { metadata: { labels: object.labels }, spec: object.spec, status: object.status };
  const { metadata, spec, status } = (applyPatch(document, patch) ?? {}) as Partial<typeof document>;
  return { ...object, labels: metadata?.labels ?? {}, spec: spec ?? {}, status: status ?? {} } as ApiObject;
}

/** A mutating webhook sees changes that the server goes on to drop: spec and status are written separately. */
function asStored(fact: ObjectFact): ObjectFact {
  const { object, old, subresource } = fact;
  if (!old || !('spec' in object && 'spec' in old)) return fact;
  if (subresource !== 'status' && isCustomWorkload(old.kind)) return fact;
  const kept = subresource === 'status' ? { spec: old.spec } : { status: old.status };
  return { ...fact, object: { ...object, ...kept } as ApiObject };
}
