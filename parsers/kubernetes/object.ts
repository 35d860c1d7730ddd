// One API object, whichever record carries it.
import { type JsonObject, isObject } from '../../src/core/json.js';
import { type Observation, observed } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import type { Instant } from '../../src/core/time.js';
import { type ObjectFact, seen } from '../../src/kubernetes/facts.js';
import { isRouter } from '../../src/kubernetes/routers.js';
import { OWNERS, groupOf, kindNamed } from '../kinds.js';
import type { OwnedObject } from './kind.js';
import { metaOf, wholeNumber } from './metadata.js';
import { type Skipped, misfit, parse } from './schema.js';
import { managersOf } from './stamps.js';

export interface ParsedObject extends OwnedObject {
  resourceVersion: bigint | null;
  managers: ObjectFact['managers'];
}

/** What the record around an object says of it, for where the object itself is silent. */
export interface Address {
  group?: string;
  kind?: string;
  namespace?: string;
  name?: string;
}

/** `within` is where in the record the object lies, for naming a field that does not fit. */
export function readObject(
  raw: JsonObject,
  address: Address = {},
  within: readonly string[] = [],
): ParsedObject | 'unrelated' | Skipped {
  const entry = kindNamed(raw.kind ?? address.kind, groupOf(raw.apiVersion) ?? address.group);
  if (!entry) return 'unrelated';
  const { data: body, error } = parse(entry.schema, raw);
  if (error) return misfit(error, within);

  const meta = metaOf(body.metadata);
  meta.namespace ||= address.namespace ?? '';
  meta.name ||= address.name ?? '';
  if (!meta.name) {
    // Until the server has generated the name, nothing ties the object to a workload.
    if (body.metadata.generateName) return 'unrelated';
    return { skipped: `${[...within, 'metadata', 'name'].join('.')}: expected a name` };
  }
  const placed = entry.read(body, meta, OWNERS);
  if (placed === 'unrelated') return placed;
  const { object, subjects } = placed;
  const managers = entry.isWorkload || isRouter(object) ? managersOf(raw) : undefined;
  return { object, subjects, resourceVersion: wholeNumber(body.metadata.resourceVersion), managers };
}

/** The version that was read, with what its record tells of the `write`. */
export const observeVersion = (
  { object, subjects, resourceVersion, managers }: ParsedObject,
  record: InputRecord,
  at: Instant | null,
  write: Partial<ObjectFact>,
): Observation<ObjectFact>[] =>
  subjects.map((subject) =>
    observed(record, subject, at, Object.assign(seen(object, resourceVersion), write, { managers })),
  );

/** Generators and the server leave `status: {}`, `{canary: {}}` or `{replicas: 0}` on what no controller has seen. */
export const hasStatus = ({ status }: JsonObject): boolean =>
  isObject(status) &&
  Object.values(status).some((value) => (isObject(value) ? Object.keys(value).length > 0 : Boolean(value)));
