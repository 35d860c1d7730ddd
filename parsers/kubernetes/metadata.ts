import { z } from 'zod';
import type { JsonObject } from '../../src/core/json.js';
import { parseTime } from '../../src/core/time.js';
import type { Meta } from '../../src/kubernetes/objects.js';
import { count, countOrText, flag, opaque, pick, text } from './schema.js';

export const metadata = pick({
  namespace: text,
  name: text,
  generateName: text,
  uid: text,
  resourceVersion: countOrText,
  generation: count,
  creationTimestamp: text,
  deletionTimestamp: text,
  labels: opaque,
  annotations: opaque,
  ownerReferences: z.array(pick({ controller: flag }, { kind: text, name: text })),
});

export type Metadata = z.output<typeof metadata>;

export function metaOf(metadata: Metadata): Meta {
  const owner = metadata.ownerReferences?.find(({ controller }) => controller);
  return {
    namespace: metadata.namespace ?? '',
    name: metadata.name ?? '',
    uid: metadata.uid || null,
    generation: metadata.generation ?? null,
    createdAt: parseTime(metadata.creationTimestamp),
    deleting: metadata.deletionTimestamp !== undefined,
    owner: owner ? { kind: owner.kind, name: owner.name } : null,
  };
}

/** A manifest with `version: 2` among its labels is still worth reading for its settings. */
export function labelsOf({ labels = {} }: Metadata): Record<string, string> {
  const isText = (value: unknown): boolean => typeof value === 'string';
  const kept = Object.values(labels).every(isText)
    ? labels
    : Object.fromEntries(Object.entries(labels).filter(([, value]) => isText(value)));
  return kept as Record<string, string>;
}

/** Null for anything but digits, which cannot be ordered. */
export const wholeNumber = (value: unknown): bigint | null =>
  (typeof value === 'string' || typeof value === 'number') && /^\d{1,40}$/.test(String(value)) ? BigInt(value) : null;

export function numberAnnotated({ annotations }: Metadata, name: string): number | null {
  const value = annotations?.[name];
  // A weight below 0 is absurd, and for a rule to report.
  return (typeof value === 'string' || typeof value === 'number') && /^-?\d{1,15}$/.test(String(value))
    ? Number(value)
    : null;
}

/** The revision that labels, or a selector, name under this label. */
export function hashIn(labels: JsonObject | undefined, label: string): string | null {
  const hash = labels?.[label];
  return typeof hash === 'string' && hash ? hash : null;
}
