// AdmissionReviews, v1 and v1beta1: a request, a response, or both.
import { z } from 'zod';
import { isObject, type JsonObject } from '../../src/domain/json.js';
import { type ObjectFact, reviewSubject } from '../../src/domain/kubernetes.js';
import type { Decoded, Observation } from '../../src/domain/observation.js';
import { type InputRecord, refOf } from '../../src/domain/record.js';
import { type Reading, readObject } from './kinds.js';
import { readResponse } from './response.js';
import { flag, misfit, opaque, pick, type Skipped, text } from './schema.js';
import { newestStamp, timeOfChange } from './stamps.js';

const VERBS = { CREATE: 'create', UPDATE: 'update', DELETE: 'delete' } as const;

const request = pick(
  {
    uid: text,
    kind: pick({ group: text, kind: text }),
    subResource: text,
    namespace: text,
    name: text,
    userInfo: pick({ username: text }),
    object: opaque,
    oldObject: opaque,
    dryRun: flag,
  },
  { operation: z.enum(['CREATE', 'UPDATE', 'DELETE', 'CONNECT']) },
);

/** A v1beta1 review may come without its `kind`. */
export const isReview = ({ kind, request, response }: JsonObject): boolean =>
  kind === undefined
    ? (isObject(request) && 'operation' in request) || (isObject(response) && 'allowed' in response)
    : kind === 'AdmissionReview';

export function decodeReview(review: JsonObject, record: InputRecord): Decoded {
  const attempt = review.request == null ? null : readRequest(review.request, record);
  if (attempt === 'unrelated' || (attempt && 'skipped' in attempt)) return attempt;
  if (review.response == null) return attempt ? [attempt] : { skipped: 'a review with no request and no response' };

  const fact = readResponse(review.response);
  if ('skipped' in fact) return fact;
  if (attempt) return [attempt, { ...attempt, fact }];
  const { uid } = review.response as JsonObject;
  if (typeof uid !== 'string' || !uid) return { skipped: 'response.uid: needed to find the request' };
  return [{ ...refOf(record), subject: reviewSubject(uid), at: record.time, fact }];
}

function readRequest(raw: unknown, record: InputRecord): Observation<ObjectFact> | 'unrelated' | Skipped {
  const { data, error } = request.safeParse(raw);
  if (error) return misfit(error, ['request']);
  const { operation, oldObject, namespace, name } = data;
  if (data.dryRun || operation === 'CONNECT') return 'unrelated';

  const read = (body: JsonObject, field: string): Reading | 'unrelated' | Skipped =>
    readObject(body, { ...data.kind, namespace, name }, ['request', field]);
  const field = operation === 'DELETE' ? 'oldObject' : 'object';
  const body = data[field];
  // Old servers send a deletion without the object.
  if (!body) return operation === 'DELETE' ? 'unrelated' : { skipped: 'request.object: expected an object' };
  const proposed = read(body, field);
  if (proposed === 'unrelated' || 'skipped' in proposed) return proposed;
  const old = body === oldObject ? proposed : oldObject && operation === 'UPDATE' ? read(oldObject, 'oldObject') : null;
  if (old === 'unrelated' || (old && 'skipped' in old)) return old;
  if (old && old.object.kind !== proposed.object.kind) return { skipped: 'request.oldObject: of another kind' };

  const [basedOn, current] = [proposed.resourceVersion, old?.resourceVersion ?? null];
  // A mutating webhook sees a write from a stale copy before the server turns it down as a conflict.
  const stale = basedOn !== null && current !== null && basedOn < current;
  return {
    ...refOf(record),
    subject: proposed.subject,
    at: record.time ?? timeOfChange(body, oldObject ?? {}),
    fact: {
      type: 'object',
      object: proposed.object,
      verb: VERBS[operation],
      basis: stale ? 'refused' : 'attempted',
      subresource: data.subResource || null,
      resourceVersion: operation === 'CREATE' ? null : (current ?? basedOn),
      old: old?.object ?? null,
      oldAt: oldObject ? newestStamp(oldObject) : null,
      actor: data.userInfo?.username ?? null,
      review: data.uid ?? null,
      timed: record.time !== null,
    },
  };
}
