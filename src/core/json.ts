export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** RFC 7386. Neither argument changes, and a `__proto__` key is dropped. */
export function mergePatch(target: unknown, patch: JsonObject): JsonObject {
  const merged: JsonObject = isObject(target) ? { ...target } : {};
  for (const key in patch) {
    if (key === '__proto__') continue;
    const value = patch[key];
    merged[key] = isObject(value) ? mergePatch(merged[key], value) : (value ?? undefined);
  }
  return merged;
}

/** For telling contents apart, times and resourceVersions included. */
export const textOf = (content: unknown): string =>
  JSON.stringify(content, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value));

/** Objects and arrays within one another. Whatever walks a document may recurse this far. */
export const MAX_NESTING = 200;

export function nestsTooDeeply(value: unknown, room = MAX_NESTING): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (room === 0) return true;
  if (Array.isArray(value)) {
    for (const item of value) if (nestsTooDeeply(item, room - 1)) return true;
    return false;
  }
  for (const key in value) {
    const inner = (value as JsonObject)[key];
    if (typeof inner === 'object' && nestsTooDeeply(inner, room - 1)) return true;
  }
  return false;
}

/** A copy with another value at a path. Undefined removes the member. */
export function withValueAt(target: unknown, [key, ...rest]: readonly (string | number)[], value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(target))
    return target.map((item: unknown, i) => (i === key ? withValueAt(item, rest, value) : item)).filter(Boolean);
  const { [key]: inner, ...others } = isObject(target) ? target : {};
  const changed = withValueAt(inner, rest, value);
  return changed === undefined ? others : { ...others, [key]: changed };
}
