// How one kind of API object is read.
import type { z } from 'zod';
import { subjectOf } from '../../src/core/observation.js';
import type { ApiObject, Meta, WorkloadOf } from '../../src/kubernetes/objects.js';
import { type Metadata, labelsOf, numberAnnotated } from './metadata.js';

/** How a controller marks its ReplicaSets and their pods. */
export interface ReplicaSetLabels {
  hashLabel: string;
  /** The names of annotations. */
  revision: string;
  desiredReplicas: string;
  maxReplicas: string;
}

export const replicaSetLabels = (hashLabel: string, annotationPrefix: string): ReplicaSetLabels => ({
  hashLabel,
  revision: `${annotationPrefix}/revision`,
  desiredReplicas: `${annotationPrefix}/desired-replicas`,
  maxReplicas: `${annotationPrefix}/max-replicas`,
});

export type Owners = ReadonlyMap<string, ReplicaSetLabels>;

/** An object, and the workloads to whose histories it belongs.  */
export interface OwnedObject {
  object: ApiObject;
  subjects: string[];
}

export interface Kind<Body extends { metadata: Metadata } = { metadata: Metadata }> {
  /** Other projects use the same names for kinds of their own. */
  groups: readonly string[];
  /** Its name in URLs and audit events. */
  resource: string;
  schema: z.ZodType<Body>;
  isWorkload?: boolean;
  /** Set if workloads of this kind own ReplicaSets. */
  replicaSets?: ReplicaSetLabels;
  /** `owners` has those labels by kind of workload. */
  read(body: Body, meta: Meta, owners: Owners): OwnedObject | 'unrelated';
}

export const defineKind = <Body extends { metadata: Metadata }>(entry: Kind<Body>): Kind => entry;

export const under = (kind: string, names: readonly string[], object: ApiObject): OwnedObject | 'unrelated' =>
  names.length ? { object, subjects: names.map((name) => subjectOf(kind, object.namespace, name)) } : 'unrelated';

export const itself = (object: ApiObject): OwnedObject | 'unrelated' => under(object.kind, [object.name], object);

export function workloadOf<Name extends string, Spec, Status>(
  name: Name,
  { metadata, spec, status }: { metadata: Metadata; spec?: Spec; status?: Status },
  meta: Meta,
  revisionAnnotation?: string,
): WorkloadOf<Name, Partial<Spec>, Partial<Status>> {
  return {
    kind: name,
    ...meta,
    labels: labelsOf(metadata),
    revision: revisionAnnotation ? numberAnnotated(metadata, revisionAnnotation) : null,
    spec: spec ?? {},
    status: status ?? {},
  };
}
