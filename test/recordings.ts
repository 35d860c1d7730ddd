// Logs of real controllers, for tests to cut, mix and alter.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { type CheckOptions, type Report, check } from '../src/index.js';
import { reportAsText } from '../src/output/text/report.js';
import { folderWith } from './parsers/input/fixtures.js';

export const RECORDINGS = join(import.meta.dirname, 'fixtures/recordings');

export const HEALTHY = 'argo-canary-healthy-v1.9.1';
export const OUTAGE = 'fault-786-v0.9.1';

export const logPath = (recording: string): string => join(RECORDINGS, recording, 'controller.log.gz');

export const linesIn = (gzipped: string): string[] =>
  gunzipSync(readFileSync(gzipped)).toString().trimEnd().split('\n');

export const logOf = (recording: string): string[] => linesIn(logPath(recording));

export const manifestOf = (recording: string): string =>
  readFileSync(join(RECORDINGS, recording, 'manifest.yaml'), 'utf8');

/** A file that lasts as long as the test. */
export const fileOf = (lines: readonly string[]): string =>
  join(folderWith({ input: `${lines.join('\n')}\n` }), 'input');

export const checkLines = (lines: readonly string[], options?: CheckOptions): Promise<Report> =>
  check([fileOf(lines)], options);

/** The workloads, without the files and lines that their findings cite. */
export const judgementsOf = ({ workloads }: Report) =>
  workloads.map((workload) => ({
    ...workload,
    latest: workload.latest.map(({ shows }) => shows),
    findings: workload.findings.map((finding) => ({ ...finding, evidence: finding.evidence.map(({ role }) => role) })),
  }));

/** What the terminal shows, without its line breaks and margins. */
export const screenOf = (report: Report): string =>
  reportAsText(report, { colour: false, all: false }).replace(/\s+/g, ' ');

/** Moves every time in a log, those within messages too. */
export const shifted = (lines: string[], seconds: number): string[] =>
  lines.map((line) =>
    line.replace(/(\d{4}-\d\d-\d\d)([T ])(\d\d:\d\d:\d\d)/g, (_, date: string, gap: string, clock: string) =>
      new Date(Date.parse(`${date}T${clock}Z`) + seconds * 1000).toISOString().slice(0, 19).replace('T', gap),
    ),
  );
