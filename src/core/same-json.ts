import { isObject } from './json.js';

/** Deep equality, whatever the order of keys. A null member counts as absent, as it does to the API server. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) return sameItems(a, b);
  if (!isObject(a) || !isObject(b)) return (a ?? null) === (b ?? null);
  for (const key in a) if (a[key] !== b[key] && !sameJson(a[key], b[key])) return false;
  for (const key in b) if (b[key] !== a[key] && b[key] != null && !Object.hasOwn(a, key)) return false;
  return true;
}

const sameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
