import { partsOf } from './observation.js';

/** `*` stands for any run of characters. */
function matches(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return pattern === text;
  let at = first.length;
  for (const piece of middle) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** A workload goes by its name, `Kind/name`, `namespace/name` or its whole id, in any case. */
export function matchesWorkload(pattern: string, id: string): boolean {
  const { kind, namespace, name } = partsOf(id.toLowerCase());
  const wanted = pattern.toLowerCase();
  const names = [[name], [`${kind}/${name}`, `${namespace}/${name}`]][wanted.split('/').length - 1] ?? [
    id.toLowerCase(),
  ];
  return names.some((text) => matches(wanted, text));
}

/** A workload also goes by the names of its parts. */
export const namesOf = ({ id, parts = [] }: { id: string; parts?: readonly string[] }): string[] => [id, ...parts];
