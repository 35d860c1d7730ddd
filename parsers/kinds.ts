// The registry of the kinds of API object that replay reads.
import type { z } from 'zod';
import type { ApiObject } from '../src/kubernetes/objects.js';
import { ARGO_KINDS } from './argo/kinds.js';
import { FLAGGER_KINDS } from './flagger/kinds.js';
import { BUILT_IN_KINDS } from './kubernetes/built-in.js';
import type { Kind, Owners } from './kubernetes/kind.js';
import { parse } from './kubernetes/schema.js';
import { ROUTER_KINDS } from './routers/kinds.js';

const KINDS: Record<ApiObject['kind'], Kind> = { ...BUILT_IN_KINDS, ...ROUTER_KINDS, ...ARGO_KINDS, ...FLAGGER_KINDS };

export const OWNERS: Owners = new Map(
  Object.entries(KINDS).flatMap(([name, { replicaSets }]) => (replicaSets ? [[name, replicaSets]] : [])),
);

const BY_RESOURCE = new Map<unknown, string>(Object.entries(KINDS).map(([name, { resource }]) => [resource, name]));

export const isWorkloadKind = (name: unknown): boolean => kindNamed(name)?.isWorkload === true;

export const groupOf = (apiVersion: unknown): string | undefined =>
  typeof apiVersion === 'string' ? apiVersion.slice(0, Math.max(0, apiVersion.lastIndexOf('/'))) : undefined;

/** Where the record names no group, the name alone decides. */
export function kindNamed(name: unknown, group?: unknown): Kind | null {
  const entry = typeof name === 'string' && Object.hasOwn(KINDS, name) ? KINDS[name as keyof typeof KINDS] : null;
  return typeof group !== 'string' || entry?.groups.includes(group) ? entry : null;
}

export function kindOfResource(resource: unknown, group: unknown): string | null {
  const name = BY_RESOURCE.get(resource);
  return name && kindNamed(name, group) ? name : null;
}

/**
 * Whether a value at this path has the type that replay expects there. A patch may come without its object,
 * so every kind is asked.
 */
export function fitsAt(path: readonly string[], value: unknown): boolean {
  const sketch = path.reduceRight((inner, key) => (/^(\d+|-)$/.test(key) ? [inner] : { [key]: inner }), value);
  const concernsValue = ({ path: at }: z.core.$ZodIssue): boolean =>
    path.every((key, depth) => at[depth] === key || typeof at[depth] === 'number');
  return Object.values(KINDS).every(({ schema }) => !parse(schema, sketch).error?.issues.some(concernsValue));
}
