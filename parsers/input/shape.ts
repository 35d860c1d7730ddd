// What each kind of payload looks like. Whether it is well formed is for its decoder to say.
import { isObject, type JsonObject } from '../../src/domain/json.js';

export type Shape = 'log-line' | 'log-entry' | 'admission' | 'audit-event' | 'watch-event' | 'object' | 'timeline';

const LOG_LINE = new RegExp(
  `^(?:${[
    /(?:time=(?:"[^"]*"|\S+) )?level=\w+ /, // logrus text
    /(?:TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI)\[\d/, // logrus on a terminal
    /[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ /, // klog
    /panic: /, // the Go runtime
    /Flag --\S+ has been deprecated/, // the flag parser, before logging is set up
  ]
    .map(({ source }) => source)
    .join('|')})`,
);

const WATCH_TYPES = new Set<unknown>(['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK', 'ERROR']);

const isText = (value: unknown): value is string => typeof value === 'string';

const isRequest = (value: unknown): boolean => isObject(value) && isText(value.operation) && isObject(value.kind);

const isResponse = (value: unknown): boolean =>
  isObject(value) && typeof value.allowed === 'boolean' && isText(value.uid);

const isAdmission = (value: JsonObject): boolean =>
  value.kind === 'AdmissionReview' ||
  isRequest(value.request) ||
  isResponse(value.response) ||
  isRequest(value) ||
  isResponse(value);

const isAuditEvent = (value: JsonObject): boolean =>
  isText(value.verb) && (isText(value.auditID) || isText(value.requestURI) || isObject(value.objectRef));

export const isDeployment = (value: unknown): boolean =>
  isObject(value) && 'service_id' in value && 'from_version' in value;

const isTimelinePiece = (value: JsonObject): boolean =>
  (isObject(value.deployment) && 'tasks' in value) ||
  isDeployment(value) ||
  (isObject(value.negative_cases) && Object.keys(value).length === 1);

/** Null if it is no payload. */
export function shapeOf(content: string | JsonObject): Shape | null {
  if (isText(content)) return LOG_LINE.test(content) ? 'log-line' : null;
  if (isText(content.msg) && isText(content.level)) return 'log-entry';
  if (isAuditEvent(content)) return 'audit-event';
  if (isAdmission(content)) return 'admission';
  if (WATCH_TYPES.has(content.type) && isObject(content.object)) return 'watch-event';
  if (isText(content.kind) && (isText(content.apiVersion) || isObject(content.metadata))) return 'object';
  return isTimelinePiece(content) ? 'timeline' : null;
}
