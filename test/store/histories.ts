// Histories of several days, and what a database derived from them.
import { join } from 'node:path';
import { reading } from '../../src/store/database.js';
import { DERIVED } from '../../src/store/relations.js';
import { HEALTHY, OUTAGE, RECORDINGS, linesIn, logOf, shifted } from '../recordings.js';

export const DAY = 86_400;

/** One run of a recording on a day of January 2027, with its middle at an hour. Its objects are made anew. */
export function runOf(lines: string[], day: number, hour: number): string[] {
  const [middle = ''] = /(?<=time=?":?"?|stageTimestamp":")[^"]{19}/.exec(lines[lines.length >> 1] ?? '') ?? [];
  const seconds = (Date.UTC(2027, 0, day, hour) - Date.parse(`${middle}Z`)) / 1000;
  return shifted(lines, seconds || day * DAY).map((line) =>
    line
      .replace(/(resourceVersion":")(\d+)/g, (_, key: string, version: string) => key + (Number(version) + day * 1e7))
      .replace(/\b[\da-f]{2}(?=[\da-f]{6}-[\da-f]{4}-)/g, String(day).padStart(2, '0')),
  );
}

const retried = (file: string): string[] => linesIn(join(RECORDINGS, 'argo-abort-retry-v1.9.1', file));

export const KINDS = {
  healthy: logOf(HEALTHY),
  outage: logOf(OUTAGE),
  analysis: logOf('argo-bluegreen-post-analysis-fails-v1.8.0-json'),
  restart: logOf('argo-controller-restart-v1.9.1'),
  watch: retried('watch.jsonl.gz'),
  audit: retried('audit.jsonl.gz'),
  deployment: linesIn('samples/deployment/scale-down-healthy/audit.jsonl.gz'),
};

/** Every derived row, sorted, without the columns named. */
export const derivedRows = (db: string, without = ['source']): Promise<Record<string, unknown>> =>
  reading(db, async (connection) => {
    const rows: Record<string, unknown> = {};
    for (const { name, columns } of DERIVED) {
      const names = columns.filter(({ name }) => !without.includes(name)).map(({ name }) => `"${name}"`);
      const result = await connection.runAndReadAll(`SELECT ${names.join()} FROM _store.${name} ORDER BY ALL`);
      rows[name] = result.getRowObjectsJson();
    }
    return rows;
  });
