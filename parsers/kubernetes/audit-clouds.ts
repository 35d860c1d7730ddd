// GKE and AKS rewrite audit events. These turn them back, as far as `decodeAudit` reads them.
import { type JsonObject, isObject } from '../../src/core/json.js';
import { part } from './schema.js';

export const isGkeEntry = ({ protoPayload }: JsonObject): boolean => isObject(protoPayload);

/** `<group or core>/<version>/namespaces/<namespace>/<resource>[/<name>[/<subresource>]]` */
const RESOURCE_NAME = /^([^/]+)\/[^/]+\/namespaces\/([^/]+)\/([^/]+)(?:\/([^/]+)(?:\/([^/]+))?)?/;

/** The gRPC codes OK, NOT_FOUND, ALREADY_EXISTS and ABORTED. Any other is a refusal. */
const HTTP_CODES = new Map<unknown, number>([
  [0, 200],
  [5, 404],
  [6, 409],
  [10, 409],
]);

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

export function fromGke({ protoPayload, operation, labels, timestamp }: JsonObject): JsonObject {
  const { methodName, resourceName, authenticationInfo, status, request, response } = part(protoPayload);
  const [, group, namespace, resource, name, subresource] = RESOURCE_NAME.exec(textOf(resourceName)) ?? [];
  const { first, last } = part(operation);
  return {
    verb: textOf(methodName).split('.').at(-1),
    stage: first && !last ? 'ResponseStarted' : 'ResponseComplete',
    requestURI: 'command.gke.io/dryRun' in part(labels) ? '?dryRun=All' : '',
    user: { username: part(authenticationInfo).principalEmail },
    objectRef: { apiGroup: group === 'core' ? '' : group, namespace, resource, name, subresource },
    responseStatus: { code: HTTP_CODES.get(part(status).code ?? 0) ?? 400 },
    requestObject: request,
    responseObject: response,
    stageTimestamp: timestamp,
  };
}

/** A row of the table `AKSAudit` or `AKSAuditAdmin`. */
export const isAksRow = ({ AuditId, Verb }: JsonObject): boolean => AuditId !== undefined && typeof Verb === 'string';

/** Some exports give these columns as JSON text. A body that was too large is replaced by a remark. */
function column(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}

export const fromAks = (row: JsonObject): JsonObject => ({
  verb: row.Verb,
  stage: row.Stage,
  requestURI: row.RequestUri,
  user: column(row.User),
  impersonatedUser: column(row.ImpersonatedUser),
  objectRef: column(row.ObjectRef),
  responseStatus: column(row.ResponseStatus),
  requestObject: column(row.RequestObject),
  responseObject: column(row.ResponseObject),
  stageTimestamp: row.StageReceivedTime ?? row.RequestReceivedTime ?? row.TimeGenerated,
});
