// The rules' pages for a terminal. They keep to headings, lists, fenced blocks and paragraphs of one line.
import { WIDTH, painter, wrap } from './layout.js';

const plain = (text: string): string => text.replace(/\[(.*?)\]\(.*?\)/g, '$1').replace(/`|\*\*/g, '');

const hanging = (margin: string, text: string): string[] =>
  wrap(plain(text), WIDTH - margin.length).map((line, i) => (i ? ' '.repeat(margin.length) : margin) + line);

export function pageAsText(markdown: string, colour: boolean): string {
  const paint = painter(colour);
  let fenced = false;
  return markdown
    .split(/\r?\n/)
    .flatMap((line) => {
      if (line.startsWith('```')) {
        fenced = !fenced;
        return [];
      }
      if (fenced || !line) return line;
      if (line.startsWith('## ')) return paint('strong', line.slice(3).toUpperCase());
      if (line.startsWith('# ')) return paint('strong', plain(line.slice(2)));
      return line.startsWith('- ') ? hanging('  - ', line.slice(2)) : hanging('', line);
    })
    .join('\n');
}

export function rulesAsText(rules: readonly { id: string; summary: string }[]): string {
  const width = Math.max(...rules.map(({ id }) => id.length)) + 2;
  const lines = rules.flatMap(({ id, summary }) => hanging(id.padEnd(width), summary));
  return `${lines.join('\n')}\n\nrollout-replay explain RULE tells more.\n`;
}
