// What an audit event, a review or a watch event says, in place of its JSON.
import type { SpecChange } from '../../core/events.js';
import { type JsonObject, isObject } from '../../core/json.js';
import type { SourceRef } from '../../core/record.js';
import { specChanges } from '../../kubernetes/edits.js';
import type { ApiWrite } from './data.js';

export type Line = SourceRef & { text: string };

const MOST = { changes: 40, characters: 300 };

const PARTS = ['spec', 'status', 'metadata'];

/** They change with every write. */
const BOOKKEEPING = new Set([
  'managedFields',
  'resourceVersion',
  'selfLink',
  'generation',
  'lastProbeTime',
  'lastUpdateTime',
  'lastTransitionTime',
]);

const partOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
const wordOf = (value: unknown): string | null => (typeof value === 'string' ? value : null);
const metadataOf = (object: unknown): JsonObject => partOf(partOf(object).metadata);

interface Written {
  verb: string | null;
  user: string | null;
  /** `ReplicaSet web-6dbd86897`. */
  target: string;
  /** As the write leaves it, where the record holds all of it. */
  object: JsonObject | null;
  /** A review holds the object that it replaces. */
  old?: unknown;
  patch?: unknown;
  /** The API server's answer, if it refused the write. */
  refusal?: string;
}

const targetOf = (kind: unknown, name: unknown): string => [kind, name].map(wordOf).filter(Boolean).join(' ');

function writtenIn(text: string): Written | null {
  if (!text.startsWith('{')) return null;
  const record = JSON.parse(text) as JsonObject;
  const about = (value: unknown): Pick<Written, 'target' | 'object'> => ({
    target: targetOf(partOf(value).kind, metadataOf(value).name),
    object: metadataOf(value).name ? partOf(value) : null,
  });
  if (isObject(record.request)) {
    const { operation, userInfo, object, oldObject } = record.request;
    const user = wordOf(partOf(userInfo).username);
    return { verb: wordOf(operation), user, ...about(object ?? oldObject), old: oldObject };
  }
  if (isObject(record.objectRef)) {
    const { verb, user, objectRef, requestObject, responseObject, responseStatus } = record;
    const { code, message } = partOf(responseStatus);
    const { target, object } = about(responseObject);
    return {
      verb: wordOf(verb),
      user: wordOf(partOf(user).username),
      target: object ? target : targetOf(objectRef.resource, objectRef.name),
      object,
      patch: verb === 'patch' ? requestObject : undefined,
      refusal:
        Number(code) >= 400 ? [`Refused with ${Number(code)}`, wordOf(message)].filter(Boolean).join(': ') : undefined,
    };
  }
  const watched = about(record.object ?? record);
  return watched.object && { verb: record.object ? wordOf(record.type) : null, user: null, ...watched };
}

/** Conditions are matched by their type, as their places in the list change. */
function comparable(value: unknown, key = ''): unknown {
  if (Array.isArray(value) && key === 'conditions')
    return Object.fromEntries(value.map(partOf).map(({ type, ...rest }) => [String(type), comparable(rest)]));
  if (!isObject(value)) return value;
  const fields = Object.entries(value).filter(([name]) => !BOOKKEEPING.has(name));
  return Object.fromEntries(fields.map(([name, inner]) => [name, comparable(inner, name)]));
}

function changesBetween(before: unknown, after: unknown): SpecChange[] {
  const was = partOf(comparable(before));
  const now = partOf(comparable(after));
  const brief = (text: string | null): string | null =>
    text && text.length > MOST.characters ? `${text.slice(0, MOST.characters)}…` : text;
  return PARTS.flatMap((part) => specChanges(was[part], now[part], `.${part}`)).map(({ field, from, to }) => ({
    field,
    from: brief(from),
    to: brief(to),
  }));
}

/** A watch names no user. The writer's entry gets a new time, while one that only loses fields to it keeps its own. */
function managerOf(before: unknown, after: unknown): string | null {
  const entriesOf = (object: unknown): JsonObject[] => [metadataOf(object).managedFields ?? []].flat().map(partOf);
  const stampOf = ({ manager, subresource, time }: JsonObject): string => JSON.stringify([manager, subresource, time]);
  const old = new Set(entriesOf(before).map(stampOf));
  const fresh = entriesOf(after).filter((entry) => !old.has(stampOf(entry)));
  const latest = fresh
    .map(({ time }) => String(time))
    .sort()
    .at(-1);
  const managers = [...new Set(fresh.filter(({ time }) => time === latest).map(({ manager }) => manager))];
  return managers.length === 1 ? wordOf(managers[0]) : null;
}

const identityOf = ({ source }: SourceRef, { object }: Written): string | null =>
  object && `${source} ${String(object.kind)} ${String(metadataOf(object).uid ?? metadataOf(object).name)}`;

const versionOf = (object: unknown): number => Number(metadataOf(object).resourceVersion);

/** An object as an earlier line left it. */
interface Version {
  object: JsonObject;
  line: number;
}

function writeOf({ verb, user, target, object, old, patch, refusal }: Written, previous?: Version): ApiWrite {
  const earlier = versionOf(previous?.object) < versionOf(object) ? previous : undefined;
  const before = old ?? earlier?.object;
  const changes = before ? changesBetween(before, object) : changesBetween({}, patch);
  return {
    title: [verb?.toLowerCase(), target].filter(Boolean).join(' '),
    user,
    manager: before && !user ? managerOf(before, object) : null,
    message: refusal ?? (object?.kind === 'Event' ? wordOf(object.message ?? object.note) : null),
    since: earlier?.line ?? null,
    changes: changes.slice(0, MOST.changes),
    more: Math.max(0, changes.length - MOST.changes),
  };
}

/** Of those among `lines` that are about an API object. `eachLine` visits the whole input, for the versions before. */
export function apiWritesIn(
  lines: readonly Line[],
  eachLine: (visit: (line: Line) => void) => void,
): Map<Line, ApiWrite> {
  const wanted = new Map<string, Line>();
  const writes = new Map<Line, ApiWrite>();
  const objects = new Map<string | null, Version | undefined>();
  for (const line of lines) {
    const written = writtenIn(line.text);
    if (!written) continue;
    writes.set(line, writeOf(written));
    if (!written.object || written.old) continue;
    wanted.set(`${line.source} ${line.record}`, line);
    objects.set(identityOf(line, written), undefined);
  }
  if (wanted.size)
    eachLine((line) => {
      const written = writtenIn(line.text);
      if (!written?.object) return;
      const identity = identityOf(line, written);
      const shown = wanted.get(`${line.source} ${line.record}`);
      if (shown) writes.set(shown, writeOf(written, objects.get(identity)));
      if (objects.has(identity)) objects.set(identity, { object: written.object, line: line.line });
    });
  return writes;
}

/** `managedFields` are half of a record, and would push the spec and the status past the cut. */
export const withoutManagedFields = (text: string): string =>
  text.startsWith('{') && text.includes('"managedFields":')
    ? JSON.stringify(JSON.parse(text), (key, value: unknown) => (key === 'managedFields' ? '…' : value))
    : text;
