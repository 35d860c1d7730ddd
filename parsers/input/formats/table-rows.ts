// A table's row as the object that was flattened into it.
import type { JsonObject } from '../../../src/core/json.js';
import { parseJson } from '../envelopes/json-spans.js';
import { isTime } from '../envelopes/meta.js';

export interface TableColumn {
  path: string[];
  /** Digits in it are a name, and no number. */
  textual: boolean;
}

/** The keys of these maps have dots of their own. */
const MAP = /^(.*?\b(?:labels|annotations|matchLabels))\.(.+)$/;
const TEXTUAL = /(?:resourceVersion|hash|RS|selector|name|namespace|rollout|id|value|msg|message)$/i;

export function columnOf(header: string): TableColumn {
  const name = header.trim();
  const [, outer = name, key] = MAP.exec(name) ?? [];
  const path = outer.replace(/\[(\d+)\]/g, '.$1').split('.');
  return key ? { path: [...path, key], textual: true } : { path, textual: TEXTUAL.test(name) };
}

function valueOf(cell: string, textual: boolean): unknown {
  if (/^ *[[{"]/.test(cell)) return parseJson(cell.trimStart()) ?? cell;
  if (textual || cell.length > 9) return cell;
  if (/^(?:0|-?[1-9]\d*)$/.test(cell)) return Number(cell);
  // A condition's `True` is text, and a spreadsheet's `TRUE` is not.
  return /^(?:true|false|TRUE|FALSE)$/.test(cell) ? cell.toLowerCase() === 'true' : cell;
}

function put(parent: JsonObject, [key = '', ...rest]: string[], value: unknown): void {
  if (key === '__proto__' || (Array.isArray(parent) && !/^\d{1,3}$/.test(key))) return;
  const container = rest[0] === '0' ? [] : {};
  if (!Object.hasOwn(parent, key)) parent[key] = rest.length === 0 ? value : container;
  const child = parent[key];
  if (rest.length > 0 && typeof child === 'object' && child !== null) put(child as JsonObject, rest, value);
}

export function rowOf(cells: readonly string[], columns: readonly TableColumn[]): JsonObject {
  const row: JsonObject = {};
  columns.forEach(({ path, textual }, index) => {
    const cell = cells[index];
    if (cell) put(row, path, valueOf(cell, textual));
  });
  return row;
}

/** With no header to say so, the first time is the row's, and the last of the other cells is its message. */
export function unnamedRowOf(cells: readonly string[]): JsonObject {
  const time = cells.find(isTime);
  const others = cells.filter((cell) => cell !== '' && !isTime(cell));
  const message = others.pop();
  return { ...Object.fromEntries(others.entries()), time, message };
}
