// Audit events, at any level.
import type { z } from 'zod';
import { type JsonObject, isObject } from '../../src/core/json.js';
import type { Decoded } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { parseTime } from '../../src/core/time.js';
import type { ObjectFact } from '../../src/kubernetes/facts.js';
import { kindOfResource } from '../kinds.js';
import { decodeEvent, isEvent } from './event.js';
import { wholeNumber } from './metadata.js';
import { observeVersion, readObject } from './object.js';
import { changesIn } from './patches.js';
import { ACTIONS, mergePatchOf, observeRequest, replicasAskedFor } from './request.js';
import { count, misfit, parse, part, parts, pick, text } from './schema.js';

const VERBS = new Map<unknown, ObjectFact['verb']>([
  ['create', 'create'],
  ['update', 'update'],
  ['patch', 'update'],
  ['delete', 'delete'],
  ['deletecollection', 'delete'],
]);

/** Others, such as `exec` and `binding`, change nothing that replay reads. */
const SUBRESOURCES = new Set<unknown>(['', 'status', ...ACTIONS.keys()]);

/** Not found, and conflict: controllers meet both all day. */
const ROUTINE_FAILURES = new Set<unknown>([404, 409]);

const user = pick({ username: text });

const auditEvent = pick({
  user,
  impersonatedUser: user,
  objectRef: pick({ namespace: text, name: text, subresource: text }),
  responseStatus: pick({ code: count }),
  requestReceivedTimestamp: text,
  stageTimestamp: text,
});

export const isAuditEvent = ({ verb, auditID, requestURI, objectRef }: JsonObject): boolean =>
  typeof verb === 'string' && (auditID ?? requestURI ?? objectRef) !== undefined;

function isDryRun({ requestURI, requestObject }: JsonObject): boolean {
  // A deletion or an eviction may say so in its body.
  const { dryRun = part(part(requestObject).deleteOptions).dryRun } = part(requestObject);
  return (
    (typeof requestURI === 'string' && /[?&]dryRun=/.test(requestURI)) || (Array.isArray(dryRun) && dryRun.length > 0)
  );
}

/** Nearly all of an audit log is passed over, and that takes only a few look-ups. */
export function decodeAudit(raw: JsonObject, record: InputRecord): Decoded {
  const verb = VERBS.get(raw.verb);
  if (!verb || (raw.stage ?? 'ResponseComplete') !== 'ResponseComplete' || isDryRun(raw)) return 'unrelated';
  const { resource, apiGroup, subresource } = part(raw.objectRef);
  const response = part(raw.responseObject);
  if (isEvent(response)) return decodeEvent(response, record, ['responseObject']);
  const kind = kindOfResource(resource, apiGroup);
  if (!kind || !SUBRESOURCES.has(subresource ?? '') || ROUTINE_FAILURES.has(part(raw.responseStatus).code))
    return 'unrelated';

  const { data, error } = parse(auditEvent, raw);
  return error ? misfit(error) : decodeWrite(raw, data, kind, verb, record);
}

/** An update is stored only if it names the latest version. */
function replacedBy(request: unknown): Pick<ObjectFact, 'replaced'> {
  const replaced = wholeNumber(part(part(request).metadata).resourceVersion);
  return replaced ? { replaced } : {};
}

function decodeWrite(
  { verb: method, requestObject: request, responseObject }: JsonObject,
  event: z.output<typeof auditEvent>,
  kind: string,
  verb: ObjectFact['verb'],
  record: InputRecord,
): Decoded {
  const { namespace, name, subresource } = event.objectRef ?? {};
  const address = { kind, namespace, name };
  const response = part(responseObject);
  const at = parseTime(event.stageTimestamp ?? event.requestReceivedTimestamp) ?? record.time;
  const stored = (event.responseStatus?.code ?? 200) < 300;
  const write = {
    basis: stored ? 'stored' : 'refused',
    actor: event.impersonatedUser?.username ?? event.user?.username ?? null,
    review: null,
    timed: at !== null,
  } as const;

  const version = (body: JsonObject, field: string, known: Partial<ObjectFact> = {}): Decoded => {
    const reading = readObject(body, address, [field]);
    if (reading === 'unrelated' || 'skipped' in reading) return reading;
    return observeVersion(reading, record, at, { verb, subresource: subresource || null, ...write, ...known });
  };

  const action = ACTIONS.get(subresource) ?? (verb === 'delete' ? verb : 'write');
  if (action === 'scale')
    return observeRequest(address, record, at, {
      ...write,
      action,
      replicas: replicasAskedFor(response.kind === 'Scale' ? response : request),
      resourceVersion: wholeNumber(part(response.metadata).resourceVersion),
    });
  if (stored && method === 'deletecollection') {
    const deleted = parts(response.items).map((item) => version(item, 'responseObject'));
    return deleted.some(Array.isArray) ? deleted.flatMap((each) => (Array.isArray(each) ? each : [])) : 'unrelated';
  }
  if (stored && action !== 'evict' && response.kind !== 'Status' && isObject(response.metadata))
    return version(response, 'responseObject', method === 'update' ? replacedBy(request) : {});
  if (action !== 'write') return observeRequest(address, record, at, { ...write, action });

  const sent = method !== 'patch' && isObject(request) && isObject(request.metadata) ? request : null;
  if (!stored) {
    // It may have been refused for being malformed, which is no fault of the log.
    const refused = sent && verb === 'update' ? version(sent, 'requestObject') : null;
    return Array.isArray(refused) ? refused : 'unrelated';
  }
  if (sent) return version(sent, 'requestObject', { resourceVersion: null });
  return observeRequest(address, record, at, {
    ...write,
    action,
    subresource,
    patch: mergePatchOf(kind, subresource, request),
    changes: method === 'patch' ? changesIn(kind, request) : undefined,
  });
}
