// What each kind of payload looks like. Whether it is well formed is for its decoder to say.
import { type JsonObject, isObject } from '../../src/core/json.js';

export type Shape =
  'log-line' | 'log-entry' | 'admission' | 'audit-event' | 'watch-event' | 'object' | 'timeline' | 'timeline-row';

/** What the controller passes on from a plug-in, and what its notifications' HTTP client prints. */
const PLUGIN_LINE = /\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d{4}) \[[A-Z]{4,5}\] +plugin[.:]/;
const WEBHOOK_LINE = /\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d \[(?:DEBUG|ERR)\] (?:GET|POST|PUT|PATCH|DELETE) /;

const LOG_OPENING = [
  /(?:time=(?:"[^"]{0,64}"|\S{1,64}) )?level=\w+ /, // logrus text
  /(?:TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI)\[\d/, // logrus on a terminal
  /[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ /, // klog
  /panic: /, // the Go runtime
  /\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d{4})\s{1,8}(?:debug|info|warn|error|fatal|panic)\s{1,8}(?:[\w-]{1,40}\s{1,8})?\S{1,99}\.go:\d/, // zap's console

  PLUGIN_LINE,
  WEBHOOK_LINE,
  /Flag --\S+ has been deprecated/, // the flag parser, before logging is set up
]
  .map(({ source }) => source)
  .join('|');
const LOG_LINE = new RegExp(`^(?:${LOG_OPENING})`);
const PREFIXED_LOG_LINE = new RegExp(`(?<![\\w"=])(?:${LOG_OPENING})`);
const LONGEST_PREFIX = 4096;

/** Where a log line begins behind a prefix; -1 if none does. */
export function startOfLogLine(text: string): number {
  const start = text.slice(0, LONGEST_PREFIX).search(PREFIXED_LOG_LINE);
  // After JSON has opened, or after a `time=` that did not match, the line is quoted and cannot be taken as it stands.
  return start < 0 || /\{\s*"|\btime=/.test(text.slice(0, start)) ? -1 : start;
}

/** A line as the controller wrote it, at a level that carries no stack trace. */
export const CLEAN_LINE = /^time="[\d:.TZ+-]+" level=(?:info|debug) msg="[^"]/;

/** A line of klog or of the Go runtime, which has no full time and no fields. */
export const isKlogLine = (content: string | JsonObject): boolean =>
  typeof content === 'string' && /^(?:[IWEF]\d{4} |panic: |Flag --)/.test(content);

/** Whether a logrus line stops before the quote that would close its message. */
export function endsInMessage(line: string): boolean {
  const start = line.indexOf(' msg="');
  return (
    start >= 0 &&
    !line
      .slice(start + ' msg="'.length)
      .replace(/\\./g, '')
      .includes('"')
  );
}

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

const isGkeAudit = (payload: unknown): boolean =>
  isObject(payload) &&
  (payload.serviceName === 'k8s.io' || (isText(payload.methodName) && payload.methodName.startsWith('io.k8s.')));

const isAuditEvent = (value: JsonObject): boolean =>
  (isText(value.verb) && (isText(value.auditID) || isText(value.requestURI) || isObject(value.objectRef))) ||
  isGkeAudit(value.protoPayload) ||
  (isText(value.AuditId) && isText(value.Verb)); // the columns of AKS's audit tables

/** A timeline's keys may be in any case: `service_id`, `serviceId`, `ServiceID`. */
function field(value: JsonObject, name: RegExp): unknown {
  for (const key in value) if (name.test(key)) return value[key];
  return undefined;
}

export const STAGES_KEY = /^timeline$/i;
export const REFUSALS_KEY = /^negative[_ -]?cases$/i;

export const isDeployment = (value: unknown): boolean =>
  isObject(value) &&
  field(value, /^service[_ -]?id$/i) !== undefined &&
  field(value, /^from[_ -]?version$/i) !== undefined;

const isTimelinePiece = (value: JsonObject): boolean =>
  (isObject(field(value, /^deployment$/i)) && field(value, /^tasks$/i) !== undefined) ||
  isDeployment(value) ||
  (isObject(field(value, REFUSALS_KEY)) && Object.keys(value).length === 1);

const ROW_FIELD = /^\s*(?:service|revision|status|desired|available)\s*$/i;

/** One field may be missing, so that the decoder can name it. */
const isTimelineRow = (value: JsonObject): boolean =>
  Object.keys(value).filter((key) => ROW_FIELD.test(key)).length >= 4;

/** Null if it is no payload. */
export function shapeOf(content: string | JsonObject): Shape | null {
  if (isText(content)) return LOG_LINE.test(content) ? 'log-line' : null;
  if (isText(content.msg) && isText(content.level)) return 'log-entry';
  if (isAuditEvent(content)) return 'audit-event';
  if (isAdmission(content)) return 'admission';
  if (WATCH_TYPES.has(content.type) && isObject(content.object)) return 'watch-event';
  if (isText(content.kind) && (isText(content.apiVersion) || isObject(content.metadata))) return 'object';
  if (isTimelineRow(content)) return 'timeline-row';
  return isTimelinePiece(content) ? 'timeline' : null;
}

export const isTimeline = (value: JsonObject): boolean =>
  !shapeOf(value) && (Array.isArray(field(value, STAGES_KEY)) || Object.values(value).some(isDeployment));

export const isListKind = (kind: unknown): kind is string => isText(kind) && kind.endsWith('List');

/** An empty List is a record in itself: it is a fair answer from kubectl, and no wrong file. */
export const isList = (value: JsonObject): value is JsonObject & { items: unknown[] } =>
  isListKind(value.kind) && Array.isArray(value.items) && value.items.length > 0;

/** The API server leaves the type out of the items of a typed List. */
export function asItemOf({ kind, apiVersion }: JsonObject, item: unknown): unknown {
  if (!isObject(item) || !isListKind(kind) || kind === 'List') return item;
  return { apiVersion, kind: kind.slice(0, -'List'.length), ...item };
}

const RESPONSE_FIELD = /^(?:uid|allowed|status|patch|patchType|warnings|auditAnnotations)$/i;

/** Deep in a document, a loose match may be chance: a reference to an object has a kind and a version too. */
export function isLookAlike(value: JsonObject, shape: Shape): boolean {
  if (shape === 'object') return !isObject(value.metadata);
  return isResponse(value) && !Object.keys(value).every((key) => RESPONSE_FIELD.test(key));
}
