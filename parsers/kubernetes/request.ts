// Writes whose record does not hold the object that results.
import { type JsonObject, isObject } from '../../src/core/json.js';
import { type Observation, observed, subjectOf } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import type { Instant } from '../../src/core/time.js';
import type { RequestFact } from '../../src/kubernetes/facts.js';
import { isCustomWorkload } from '../../src/kubernetes/objects.js';
import { isWorkloadKind, kindNamed } from '../kinds.js';
import { parse, part, parts } from './schema.js';

/** By subresource. */
export const ACTIONS = new Map<unknown, RequestFact['action']>([
  ['scale', 'scale'],
  ['eviction', 'evict'],
]);

export const observeRequest = (
  { kind, namespace = '', name }: { kind: string | null; namespace?: string; name?: string },
  record: InputRecord,
  at: Instant | null,
  request: Pick<RequestFact, 'action' | 'basis' | 'actor' | 'review' | 'timed'> & Partial<RequestFact>,
): Observation<RequestFact>[] | 'unrelated' =>
  kind && name
    ? [
        observed(record, subjectOf(kind, namespace, name), at, {
          type: 'request',
          kind,
          name,
          replicas: null,
          patch: null,
          resourceVersion: null,
          ...request,
        }),
      ]
    : 'unrelated';

/** From a Scale, which leaves out a 0, or from a patch of one. */
export function replicasAskedFor(body: unknown): number | null {
  const { kind, spec } = part(body);
  const replicas =
    parts(body).findLast(({ op, path }) => op !== 'test' && path === '/spec/replicas')?.value ??
    part(spec).replicas ??
    (kind === 'Scale' ? 0 : null);
  return Number.isSafeInteger(replicas) ? Number(replicas) : null;
}

/** Without the directives of a strategic merge, such as `$setElementOrder/containers`. */
const withoutDirectives = (patch: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(patch)
      .filter(([key]) => !key.startsWith('$'))
      .map(([key, value]) => [key, isObject(value) ? withoutDirectives(value) : value]),
  );

/** Null unless it is a workload's merge patch, with values of the types that replay relies on. */
export function mergePatchOf(kind: string, subresource: string | undefined, body: unknown): RequestFact['patch'] {
  if (!isWorkloadKind(kind)) return null;
  const { spec, status } = withoutDirectives(part(body));

  const writesStatus = subresource === 'status' || isCustomWorkload(kind);
  const patch = {
    ...(!subresource && isObject(spec) && { spec }),
    ...(writesStatus && isObject(status) && { status }),
  };
  const schema = kindNamed(kind)?.schema;
  const fits = schema && parse(schema, { metadata: {}, ...patch }).success;
  return fits && (patch.spec ?? patch.status) ? patch : null;
}
