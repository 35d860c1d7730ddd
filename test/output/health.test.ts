// Health in every format.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeReport } from '../../src/api/report.js';
import { type Report, check } from '../../src/index.js';
import { reportAsAnnotations } from '../../src/output/github.js';
import { reportAsJunit } from '../../src/output/junit.js';
import { reportAsMarkdown } from '../../src/output/markdown-report.js';
import { reportAsSarif } from '../../src/output/sarif.js';
import { wrap } from '../../src/output/text/layout.js';
import { reportAsText } from '../../src/output/text/report.js';
import { run } from '../cli/run.js';
import { folderWith } from '../parsers/input/fixtures.js';
import { HEALTHY, RECORDINGS, logPath, screenOf } from '../recordings.js';

const watch = (name: string): string => join(RECORDINGS, name, 'watch.jsonl.gz');
const CRASHING = watch('deploy-blocked-crash-loop');
const DOWN = join(RECORDINGS, '../health/all-crashing.yaml');
const COMMAND = 'kubectl logs reviews-7b775f6888-jkv9s -c reviews --previous -n prod-eade';

const screen = (report: Report, colour = false): string => reportAsText(report, { colour, all: false });

test('the screen leads with the blocker, says it at most twice, and shows no PASS', async () => {
  const report = await check([CRASHING]);
  expect(report.verdict).toBe('pass');
  expect(screen(report)).toMatch(
    /^DEGRADED Deployment\/prod-eade\/reviews {3}3 of 3 pods .*\nWhy +1 pod of revision 2/,
  );
  expect(screen(report)).toContain(`\nDo        ${COMMAND}\n`);
  expect(screenOf(report).match(/revision 2 crashes/g)).toHaveLength(2);
  expect(screen(report)).not.toMatch(/PASS|^Seen/m);
});

test('the unhealthy come first, each with its blocker however many there are, and nothing is green', async () => {
  const report = await check([logPath(HEALTHY), CRASHING, DOWN]);
  const workloads = report.workloads.flatMap((workload) =>
    Array.from({ length: 12 }, (_, i) => ({
      ...workload,
      id: workload.id + i,
      verdict: 'pass' as const,
      findings: [],
    })),
  );
  const many = { ...report, verdict: 'pass' as const, workloads };
  expect(screen(many).match(/^[A-Z]{4,}/gm)).toEqual([
    ...Array<string>(12).fill('DOWN'),
    ...Array<string>(12).fill('DEGRADED'),
  ]);
  expect(screen(many).match(/^Do +kubectl/gm)).toHaveLength(24);
  expect(screen(many)).toMatch(/^Health +12 down, 12 degraded, 12 healthy\nVerdict +no invariant broke$/m);
  expect(screen(many, true)).not.toContain('32m');
});

test('zero pods are mentioned beside a worse finding: allowed by the spec, or merely starting', async () => {
  const report = await check([DOWN, logPath(HEALTHY), join(RECORDINGS, 'deploy-recreate')]);
  const starting = { status: 'progressing', available: 0, desired: 5, blocker: null } as const;
  const workloads = report.workloads.map((each) =>
    each.id.startsWith('Rollout') ? { ...each, health: starting } : each,
  );
  const text = screenOf({ ...report, workloads });
  expect(text).toContain('note: deploy-recreate/web: 0 of 4 pods were available');
  expect(text).toMatch(/PROGRESSING Rollout\S+ 0 of 5 pods/);
});

test('a rollback reads as completed, and the update before it as rolled back', async () => {
  expect(screenOf(await check([join(RECORDINGS, 'deploy-rollback')]))).toMatch(
    /revision 2, rolling, completed, then rolled back.*revision 3, rolling, rollback completed/,
  );
});

test('a command within a sentence is not broken, and kubectl as an actor is', () => {
  expect(wrap('Paused, until kubectl rollout resume. Then go on.', 16)).toEqual([
    'Paused, until',
    'kubectl rollout resume.',
    'Then go on.',
  ]);
  expect(wrap('kubectl changes image', 16)).toEqual(['kubectl changes', 'image']);
});

test.each<[string, (report: Report) => string]>([
  ['markdown', (report) => reportAsMarkdown(report, { all: false })],
  ['github', (report) => reportAsAnnotations(report, { root: '.' })],
  ['junit', (report) => reportAsJunit(report, { root: '.' })],
  ['sarif', (report) => reportAsSarif(report, { root: '.', version: '1', pages: [] })],
])('%s tells the health and the blocker with no finding', async (_, write) => {
  const report = await check([CRASHING]);
  const text = write({ ...report, workloads: report.workloads.map((each) => ({ ...each, findings: [] })) });
  for (const part of ['degraded, 3 of 3 pods', 'CrashLoopBackOff', COMMAND]) expect(text).toContain(part);
  expect(text).not.toContain('PASS');
});

test.each([
  [join(RECORDINGS, 'deploy-blocked-unschedulable'), 'Insufficient cpu'],
  [CRASHING, 'CrashLoopBackOff'],
  [join(RECORDINGS, '../health/deadline-passed.yaml'), 'no progress for 10m'],
  [logPath('argo-analysis-provider-down-v1.9.1'), 'response code: 503'],
])('the post-mortem of %s has a cause', async (input, cause) => {
  const output = join(folderWith({}), 'draft.md');
  await writeReport([input], { output });
  const draft = readFileSync(output, 'utf8');
  expect(draft).toContain('- **DEGRADED** ');
  expect(/## Cause[^]*## Evidence/.exec(draft)?.[0]).toContain(cause);
});

test('replay tells each change of health, and logs a pod’s trouble', async () => {
  const { stdout } = await run(['replay', CRASHING]);
  expect(stdout.match(/(?<=^ {2}health {2})\w+/gm)).toEqual(['progressing', 'healthy', 'progressing', 'degraded']);
  expect((await run(['logs', CRASHING])).stdout).toContain(
    'CrashLoopBackOff in container reviews (exit code 1, 3 restarts)',
  );
});
