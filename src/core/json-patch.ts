// RFC 6902, in which mutating webhooks answer.
import { MAX_NESTING, isObject, nestsTooDeeply } from './json.js';

export interface PatchOperation {
  op: string;
  path: string;
  from?: string;
  value?: unknown;
}

/** The keys of an RFC 6901 pointer. */
export const pointerPath = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

export const valueAt = (document: unknown, path: readonly string[]): unknown =>
  path.reduce(
    (node, key) =>
      typeof node === 'object' && node !== null && Object.hasOwn(node, key)
        ? (node as Record<string, unknown>)[key]
        : undefined,
    document,
  );

/** Copies only what lies along the path. No value removes the member. */
function put(node: unknown, [key, ...rest]: readonly string[], value: unknown, insert: boolean): unknown {
  if (key === undefined) return value;
  const child = put(valueAt(node, [key]), rest, value, insert);
  if (isObject(node)) return { ...node, [key]: child ?? undefined };
  if (!Array.isArray(node)) return node;
  const index = key === '-' ? node.length : Number(key);
  if (!(index >= 0 && index <= node.length)) return node;
  return node.toSpliced(index, insert && !rest.length ? 0 : 1, ...(child == null ? [] : [child as unknown]));
}

/** Leaves the document unchanged. It may be a cut-down copy, so an operation on a part that it lacks is passed over. */
export function applyPatch(document: unknown, patch: readonly PatchOperation[]): unknown {
  return patch.reduce((node, { op, path, from = '', value }) => {
    const target = pointerPath(path);
    const source = pointerPath(from);
    if (Math.max(target.length, source.length) > MAX_NESTING || nestsTooDeeply(value)) return node;
    switch (op) {
      case 'add':
      case 'replace':
        return put(node, target, value, op === 'add');
      case 'remove':
        return put(node, target, undefined, false);
      case 'copy':
        return put(node, target, valueAt(node, source), true);
      case 'move':
        return put(put(node, source, undefined, false), target, valueAt(node, source), true);
      default:
        return node;
    }
  }, document);
}
