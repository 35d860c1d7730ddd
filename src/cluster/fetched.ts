// What was fetched, sorted by subject as the engine will sort it, so that only the chosen workloads' part is kept.
import { decodeBatch } from '../../parsers/decode.js';
import { mask } from '../../parsers/input/mask.js';
import { recordText } from '../../parsers/input/record-text.js';
import type { History } from '../core/history.js';
import type { JsonObject } from '../core/json.js';
import type { Decoded } from '../core/observation.js';
import { relatedTo } from '../engine/subjects.js';

/** One masked line of a file to be. */
export interface Line {
  text: string;
  /** Null if it cannot be read. It is kept, and `check` says what is wrong with it. */
  subjects: string[] | null;
}

export async function readMasked(found: string | JsonObject): Promise<{ text: string; decoded: Decoded }> {
  const record = { source: 0, line: 0, record: 0, content: mask(found), time: null, origin: null };
  const [decoded = 'unrelated'] = await decodeBatch([record], 'records');
  return { text: recordText(record), decoded };
}

/** The workloads, and every subject in their histories. */
export const subjectsOf = (workloads: readonly string[], history: History): Set<string> =>
  new Set(workloads.flatMap((id) => [id, ...relatedTo(id, history, history.about(id))]));

export const linesAbout = (wanted: ReadonlySet<string>, lines: readonly Line[]): string[] =>
  lines.filter(({ subjects }) => subjects?.some((each) => wanted.has(each)) ?? true).map(({ text }) => text);
