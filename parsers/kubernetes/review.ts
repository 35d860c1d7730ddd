// AdmissionReviews, v1 and v1beta1: a request, a response, or both.
import { z } from 'zod';
import { type JsonObject, isObject } from '../../src/core/json.js';
import { type Decoded, type Observation, observed } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { type ObjectFact, type RequestFact, reviewSubject } from '../../src/kubernetes/facts.js';
import { kindOfResource } from '../kinds.js';
import { type ParsedObject, observeVersion, readObject } from './object.js';
import { ACTIONS, observeRequest, replicasAskedFor } from './request.js';
import { readResponse } from './response.js';
import { type Skipped, flag, misfit, opaque, parse, part, pick, text } from './schema.js';
import { newestStamp, timeOfChange } from './stamps.js';

const VERBS = { CREATE: 'create', UPDATE: 'update', DELETE: 'delete' } as const;

const request = pick(
  {
    uid: text,
    kind: pick({ group: text, kind: text }),
    resource: pick({ group: text, resource: text }),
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

type Attempts = Observation<ObjectFact | RequestFact>[] | 'unrelated' | Skipped;

const isRequest = (value: unknown): boolean => isObject(value) && 'operation' in value;
const isResponse = (value: unknown): boolean => isObject(value) && 'allowed' in value;

/** A v1beta1 review may come without its `kind`, and a webhook may log either half by itself. */
export const isReview = (document: JsonObject): boolean =>
  typeof document.kind === 'string'
    ? document.kind === 'AdmissionReview'
    : [document, document.request].some(isRequest) || [document, document.response].some(isResponse);

export function decodeReview(document: JsonObject, record: InputRecord): Decoded {
  const request = isRequest(document) ? document : document.request;
  const response = isResponse(document) ? document : document.response;
  const attempts = request == null ? null : readRequest(request, record);
  if (attempts && !Array.isArray(attempts)) return attempts;
  if (response == null) return attempts ?? { skipped: 'a review with no request and no response' };

  const fact = readResponse(response);
  if ('skipped' in fact) return fact;
  if (attempts) return attempts.flatMap((attempt) => [attempt, { ...attempt, fact }]);
  const { uid } = response as JsonObject;
  if (typeof uid !== 'string' || !uid) return { skipped: 'response.uid: needed to find the request' };
  return [observed(record, reviewSubject(uid), record.time, fact)];
}

function readRequest(raw: unknown, record: InputRecord): Attempts {
  const { data, error } = parse(request, raw);
  if (error) return misfit(error, ['request']);
  const { operation, subResource, object, oldObject, resource, namespace, name } = data;
  // An Eviction carries its own options.
  if (data.dryRun || part(object?.deleteOptions).dryRun || operation === 'CONNECT') return 'unrelated';

  const write = {
    basis: 'attempted',
    actor: data.userInfo?.username ?? null,
    review: data.uid ?? null,
    timed: record.time !== null,
  } as const;
  // Old servers send a deletion without the object.
  const action = ACTIONS.get(subResource) ?? (operation === 'DELETE' && !oldObject ? 'delete' : null);
  if (action) {
    const kind = kindOfResource(resource?.resource, resource?.group);
    const replicas = action === 'scale' ? replicasAskedFor(object) : null;
    return observeRequest({ kind, namespace, name }, record, record.time, { ...write, action, replicas });
  }

  const read = (body: JsonObject, field: string): ParsedObject | 'unrelated' | Skipped =>
    readObject(body, { namespace, name, ...data.kind }, ['request', field]);
  const field = operation === 'DELETE' ? 'oldObject' : 'object';
  const body = data[field];
  if (!body) return { skipped: 'request.object: expected an object' };
  const proposed = read(body, field);
  if (proposed === 'unrelated' || 'skipped' in proposed) return proposed;
  const replaced = oldObject && operation === 'UPDATE' ? read(oldObject, 'oldObject') : null;
  const old = operation === 'DELETE' ? proposed : replaced;
  if (old === 'unrelated' || (old && 'skipped' in old)) return old;
  if (old && old.object.kind !== proposed.object.kind) return { skipped: 'request.oldObject: of another kind' };

  const basedOn = proposed.resourceVersion;
  const current = old?.resourceVersion ?? null;
  // A mutating webhook sees a write from a stale copy before the server turns it down as a conflict.
  const stale = basedOn !== null && current !== null && basedOn < current;
  return observeVersion(proposed, record, record.time ?? timeOfChange(body, oldObject ?? {}), {
    verb: VERBS[operation],
    ...write,
    basis: stale ? 'refused' : 'attempted',
    subresource: subResource || null,
    resourceVersion: operation === 'CREATE' ? null : (current ?? basedOn),
    old: old?.object ?? null,
    oldAt: oldObject ? newestStamp(oldObject) : null,
  });
}
