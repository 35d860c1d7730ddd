// Finds the line of a field in a manifest, in YAML or JSON.
import { LineCounter, type Node, isMap, isNode, isScalar, isSeq, parseAllDocuments, visit } from 'yaml';
import { readLines } from './lines.js';
import { newSource } from './records.js';

/** `line` is where the manifest begins. A field that it lacks has the line of the nearest that it has. */
export type FieldLocator = (line: number, path: readonly (string | number)[]) => number;

export async function fieldLocator(file: string): Promise<FieldLocator> {
  const lines: string[] = [];
  for await (const batch of readLines(newSource(0, file, 'spec'), () => undefined))
    lines.push(batch.lines.join('\n') + (batch.lines.length ? '\n' : ''));
  const lineCounter = new LineCounter();
  const lineOf = (node: Node): number => lineCounter.linePos(node.range?.[0] ?? 0).line;

  const manifests = new Map<number, Node>();
  for (const document of parseAllDocuments(lines.join(''), { lineCounter, uniqueKeys: false, logLevel: 'silent' }))
    visit(document, {
      Map(_, node) {
        if (!node.has('spec')) return undefined;
        manifests.set(lineOf(node), node);
        return visit.SKIP;
      },
    });

  return (line, path) => {
    let node: unknown = manifests.get(line);
    let found = line;
    for (const key of path) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const place = pair?.key ?? node;
      if (!isNode(place)) break;
      found = lineOf(place);
    }
    return found;
  };
}
