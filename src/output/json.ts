import type { Report } from '../core/report.js';
import { printableJson } from './printable.js';

const indented = (value: unknown, margin: string): string => printableJson(value, 2).replaceAll('\n', `\n${margin}`);

/** The report as indented JSON, an element of each list at a time: a year's is too large to hold as one text. */
export function* reportAsJson(report: Report): Generator<string> {
  const fields = Object.entries(report).filter(([, value]) => value !== undefined);
  for (const [i, [key, value]] of fields.entries()) {
    yield `${i ? ',' : '{'}\n  "${key}": `;
    if (!Array.isArray(value) || !value.length) yield indented(value, '  ');
    else {
      for (const [j, element] of value.entries()) yield `${j ? ',' : '['}\n    ${indented(element, '    ')}`;
      yield '\n  ]';
    }
  }
  yield '\n}\n';
}
