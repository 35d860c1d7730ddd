// The difference between two versions of a document: `availableReplicas 10 → 7`.
import { isObject } from './json.js';
import { formatTime } from './time.js';

/** Bookkeeping, which changes with every write or only repeats another field. */
const UNTOLD = new Set([
  'uid',
  'generation',
  'observedGeneration',
  'createdAt',
  'readySince',
  'HPAReplicas',
  'selector',
]);
const UNSET = 'unset';

/** An item of a list goes by its own name where it has one, so that a change of order is no change. */
const labelOf = (item: unknown, index: number): string =>
  (isObject(item) && [item.name, item.type, item.reason].find((name) => typeof name === 'string')) || String(index);

function collect(value: unknown, path: string, leaves: Map<string, string>): Map<string, string> {
  if (Array.isArray(value)) value.forEach((item, index) => collect(item, `${path}[${labelOf(item, index)}]`, leaves));
  else if (!isObject(value)) {
    if (typeof value === 'bigint') leaves.set(path, formatTime(value));
    else if (value != null) leaves.set(path, typeof value === 'string' ? value || '""' : JSON.stringify(value));
  } else if (/conditions\[[^\]]*\]$/.test(path)) {
    leaves.set(path, [value.status, value.reason].filter((part) => typeof part === 'string').join('/'));
  } else {
    for (const [key, inner] of Object.entries(value)) {
      const namesItem = path.endsWith(`[${typeof inner === 'string' ? inner : ''}]`) && Object.keys(value).length > 1;
      if (!UNTOLD.has(key) && !namesItem) collect(inner, path ? `${path}.${key}` : key, leaves);
    }
  }
  return leaves;
}

/** A field that `before` lacks has no value before its arrow: it was unset, or the record has not shown it. */
export function changesBetween(before: unknown, after: unknown): string[] {
  const old = collect(before, '', new Map());
  const fresh = collect(after, '', new Map());
  return [...new Set([...fresh.keys(), ...old.keys()])]
    .filter((path) => old.get(path) !== fresh.get(path))
    .map((path) => [path, old.get(path), '→', fresh.get(path) ?? UNSET].filter(Boolean).join(' '));
}

/** What a merge patch deletes that `before` does not show. */
export const clearedBy = (patch: object, before: Record<string, unknown>): string[] =>
  Object.entries(patch).flatMap(([key, value]) => (value === null && before[key] == null ? `${key} → ${UNSET}` : []));
