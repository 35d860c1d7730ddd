// Events, of the core group and of `events.k8s.io`.
import { type JsonObject, isObject } from '../../src/core/json.js';
import { type Decoded, observed, subjectOf } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { type Instant, parseTime, wholeSecond } from '../../src/core/time.js';
import { groupOf, isWorkloadKind, kindNamed } from '../kinds.js';
import { count, misfit, parse, part, pick, text } from './schema.js';

const target = pick({ namespace: text, uid: text }, { kind: text, name: text });

const event = pick({
  metadata: pick({ namespace: text, name: text, uid: text, creationTimestamp: text }),
  involvedObject: target,
  regarding: target,
  reason: text,
  message: text,
  note: text,
  count,
  deprecatedCount: count,
  series: pick({ count, lastObservedTime: text }),
  eventTime: text,
  firstTimestamp: text,
  deprecatedFirstTimestamp: text,
  lastTimestamp: text,
  deprecatedLastTimestamp: text,
});

const COMBINED = '(combined from similar events): ';

/** The reasons of the Events on pods and ReplicaSets that may say why a pod is not ready. */
const COMPLAINTS = new Set<unknown>([
  'Failed',
  'FailedAttachVolume',
  'FailedCreate',
  'FailedMount',
  'FailedScheduling',
  'Unhealthy',
]);

const isComplaint = (kind: unknown, { reason, message, note }: JsonObject): boolean =>
  (kind === 'Pod' || kind === 'ReplicaSet') &&
  (COMPLAINTS.has(reason) || (reason === 'Killing' && / probe/.test(JSON.stringify(message ?? note))));

export const isEvent = ({ kind, involvedObject, regarding }: JsonObject): boolean =>
  kind === 'Event' && isObject(involvedObject ?? regarding);

/** The name usually ends in the nanoseconds of the first occurrence, in hex. */
function refined(at: Instant | null, name = ''): Instant | null {
  const hex = /\.([\da-f]{16})$/.exec(name)?.[1];
  const exact = hex ? BigInt(`0x${hex}`) : null;
  return at !== null && exact !== null && wholeSecond(exact) === wholeSecond(at) ? exact : at;
}

export function decodeEvent(raw: JsonObject, record: InputRecord, within: readonly string[] = []): Decoded {
  const { kind, apiVersion } = part(raw.involvedObject ?? raw.regarding);
  const complains = isComplaint(kind, raw);
  if (!(complains || isWorkloadKind(kind)) || !kindNamed(kind, groupOf(apiVersion) || undefined)) return 'unrelated';
  const { data, error } = parse(event, raw);
  if (error) return misfit(error, within);
  const { metadata, series, involvedObject: about = data.regarding } = data;
  if (!about) return 'unrelated';

  const message = data.message ?? data.note ?? '';
  const combined = message.startsWith(COMBINED);
  const first = data.firstTimestamp ?? data.eventTime ?? data.deprecatedFirstTimestamp ?? metadata?.creationTimestamp;
  const last = series?.lastObservedTime ?? data.lastTimestamp ?? data.deprecatedLastTimestamp;
  // A combined Event keeps only its latest text, which was not said at its first occurrence.
  // A complaint counts for as long as it goes on.
  const at = parseTime(combined || complains ? last : first) ?? parseTime(first) ?? parseTime(last);
  return [
    observed(
      record,
      subjectOf(about.kind, about.namespace ?? metadata?.namespace ?? '', about.name),
      refined(at, metadata?.name) ?? record.time,
      {
        type: 'event',
        uid: metadata?.uid ?? null,
        objectUid: about.uid ?? null,
        reason: data.reason ?? '',
        message: combined ? message.slice(COMBINED.length) : message,
        count: series?.count ?? data.count ?? data.deprecatedCount ?? 1,
        lastAt: parseTime(last),
        said: null,
      },
    ),
  ];
}
