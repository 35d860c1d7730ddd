// The kinds that replay reads. To read another, add it to `ApiObject` and to the table here.
import type { z } from 'zod';
import type { JsonObject } from '../../src/domain/json.js';
import type { ApiObject, Meta, Workload } from '../../src/domain/objects.js';
import { subjectOf } from '../../src/domain/observation.js';
import { jobSpec, jobStatus } from './job.js';
import { labelsOf, type Metadata, metadata, metaOf, wholeNumber } from './metadata.js';
import { rolloutSpec, rolloutStatus } from './rollout.js';
import { misfit, pick, type Skipped, text } from './schema.js';

/** An object, and the workload in whose story it belongs. */
interface Placed {
  object: ApiObject;
  subject: string;
}

export interface Reading extends Placed {
  resourceVersion: bigint | null;
}

/** What the record around an object says of it, for where the object itself is silent. */
export interface Address {
  group?: string;
  kind?: string;
  namespace?: string;
  name?: string;
}

interface Kind<Body extends { metadata: Metadata } = { metadata: Metadata }> {
  /** Other projects use the same names for kinds of their own. */
  group: string;
  schema: z.ZodType<Body>;
  read(body: Body, meta: Meta): Placed | 'unrelated';
}

const kind = <Body extends { metadata: Metadata }>(entry: Kind<Body>): Kind => entry;

const itself = (object: ApiObject): Placed => ({
  object,
  subject: subjectOf(object.kind, object.namespace, object.name),
});

function workload<Name extends string, Spec, Status>(
  name: Name,
  { metadata, spec, status }: { metadata: Metadata; spec?: Spec; status?: Status },
  meta: Meta,
  revisionAnnotation?: string,
): Workload<Name, Partial<Spec>, Partial<Status>> {
  const revision = revisionAnnotation ? wholeNumber(metadata.annotations?.[revisionAnnotation]) : null;
  return {
    ...meta,
    kind: name,
    labels: labelsOf(metadata),
    revision: revision === null ? null : Number(revision),
    spec: spec ?? {},
    status: status ?? {},
  };
}

const KINDS: Record<ApiObject['kind'], Kind> = {
  Job: kind({
    group: 'batch',
    schema: pick({ spec: jobSpec, status: jobStatus }, { metadata }),
    // An AnalysisRun's Job is the probe of one metric, not a workload.
    read: (body, meta) => (meta.owner?.kind === 'AnalysisRun' ? 'unrelated' : itself(workload('Job', body, meta))),
  }),
  Rollout: kind({
    group: 'argoproj.io',
    schema: pick({ spec: rolloutSpec, status: rolloutStatus }, { metadata }),
    read: (body, meta) => itself(workload('Rollout', body, meta, 'rollout.argoproj.io/revision')),
  }),
  HorizontalPodAutoscaler: kind({
    group: 'autoscaling',
    schema: pick({}, { metadata, spec: pick({}, { scaleTargetRef: pick({}, { kind: text, name: text }) }) }),
    read: ({ spec: { scaleTargetRef: target } }, meta) => ({
      object: { ...meta, kind: 'HorizontalPodAutoscaler' },
      subject: subjectOf(target.kind, meta.namespace, target.name),
    }),
  }),
};

function kindOf({ kind, apiVersion }: JsonObject, address: Address): Kind | null {
  const name = kind ?? address.kind;
  if (typeof name !== 'string' || !Object.hasOwn(KINDS, name)) return null;
  const entry = KINDS[name as keyof typeof KINDS];
  const group = typeof apiVersion === 'string' ? apiVersion.replace(/\/?[^/]*$/, '') : address.group;
  return (group ?? entry.group) === entry.group ? entry : null;
}

/** `within` is where in the record the object lies, for naming a field that does not fit. */
export function readObject(
  raw: JsonObject,
  address: Address = {},
  within: readonly string[] = [],
): Reading | 'unrelated' | Skipped {
  const entry = kindOf(raw, address);
  if (!entry) return 'unrelated';
  const { data: body, error } = entry.schema.safeParse(raw);
  if (error) return misfit(error, within);

  const meta = metaOf(body.metadata);
  meta.namespace ||= address.namespace ?? '';
  meta.name ||= address.name ?? '';
  if (!meta.name) {
    // Until the server has generated the name, nothing ties the object to a workload.
    if (body.metadata.generateName) return 'unrelated';
    return { skipped: `${[...within, 'metadata', 'name'].join('.')}: expected a name` };
  }
  const placed = entry.read(body, meta);
  return placed === 'unrelated' ? placed : { ...placed, resourceVersion: wholeNumber(body.metadata.resourceVersion) };
}

/**
 * Whether a value at this path has the type that replay expects there. A patch may come without its object,
 * so every kind is asked.
 */
export function fitsAt(path: readonly string[], value: unknown): boolean {
  const sketch = path.reduceRight((inner, key) => (/^(\d+|-)$/.test(key) ? [inner] : { [key]: inner }), value);
  const concernsValue = ({ path: at }: z.core.$ZodIssue): boolean =>
    path.every((key, depth) => at[depth] === key || typeof at[depth] === 'number');
  return Object.values(KINDS).every(({ schema }) => !schema.safeParse(sketch).error?.issues.some(concernsValue));
}
