import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { newSource, readRecords } from '../../../parsers/input/records.js';

/** A folder with these files, for the length of one test. */
export function folderWith(files: Record<string, string | Buffer>): string {
  const folder = mkdtempSync(join(tmpdir(), 'rollout-replay-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const logLine = (message: string): string =>
  `time="2026-03-02T10:00:00Z" level=info msg=${JSON.stringify(message)} namespace=shop rollout=cart`;

export const object = (kind: string, name: string) => ({ apiVersion: 'v1', kind, metadata: { name } });

export const compact = (value: unknown) => JSON.stringify(value);
export const indented = (value: unknown) => JSON.stringify(value, null, 2);

/** The records of a file with this content. */
export async function read(content: string | Buffer) {
  const source = newSource(0, join(folderWith({ input: content }), 'input'), 'records');
  const batches = [];
  for await (const batch of readRecords(source)) batches.push(batch);
  const records = batches.flat();
  return {
    source,
    records,
    batches: batches.length,
    lines: records.map(({ line }) => line),
    contents: records.map(({ content }) => content),
  };
}
