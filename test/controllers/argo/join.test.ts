// One Rollout, aborted and retried by a person, as each kind of record and each mix of them tells it.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Report, check } from '../../../src/index.js';
import { folderWith } from '../../parsers/input/fixtures.js';
import { RECORDINGS, checkLines, fileOf, judgementsOf, linesIn, screenOf } from '../../recordings.js';

const FOLDER = join(RECORDINGS, 'argo-abort-retry-v1.9.1');
const LOG = join(FOLDER, 'controller.log.gz');
const AUDIT = join(FOLDER, 'audit.jsonl.gz');
const EVENTS = join(FOLDER, 'events.json.gz');
const WATCH = join(FOLDER, 'watch.jsonl.gz');

const HISTORY = ['1 completed', '2 aborted', '2 completed'];

const updatesOf = ({ workloads }: Report) => workloads.flatMap(({ updates }) => updates);
const historyOf = (report: Report) => updatesOf(report).map(({ revision, outcome }) => `${revision} ${outcome}`);
const rulesOf = ({ workloads }: Report) => workloads.flatMap(({ findings }) => findings.map(({ rule }) => rule));

test.each([
  ['an audit log', AUDIT],
  ['a watch', WATCH],
])('%s alone gives the history, with every resize reproduced', async (_, path) => {
  const report = await check([path]);
  expect([report.verdict, historyOf(report), rulesOf(report)]).toEqual(['pass', HISTORY, []]);
  expect(report.workloads[0]?.replay.resize).toEqual({ reproduced: 18, diverged: 0, undetermined: 0 });
});

test('a log, an audit log and Events give one history in any order, and name who acted', async () => {
  const report = await check([LOG, AUDIT, EVENTS]);
  expect([historyOf(report), rulesOf(report)]).toEqual([HISTORY, []]);
  expect(report.workloads[0]?.replay.resize.reproduced).toBe(18);
  expect(screenOf(report)).toContain('lab-user aborted it.');

  const [log = '', audit = '', events = ''] = [LOG, AUDIT, EVENTS].map((path) => linesIn(path).join('\n'));
  expect(judgementsOf(await check([EVENTS, AUDIT, LOG]))).toEqual(judgementsOf(report));
  expect(updatesOf(await check([folderWith({ a: audit, b: events, c: log })]))).toEqual(updatesOf(report));
});

test('Events alone give sizes and the abort, and say that availability is unknown', async () => {
  const report = await check([EVENTS]);
  expect(historyOf(report)).toContain('2 aborted');
  expect(rulesOf(report)).toEqual(['record-gap']);
  expect(updatesOf(report).every(({ lowestAvailable }) => lowestAvailable === null)).toBe(true);
  expect(screenOf(report)).toContain('Events show sizes, and no available pods.');
});

test('a Metadata-level audit log names the actor whom the log cannot', async () => {
  const bodiless = linesIn(AUDIT).map((line) =>
    JSON.stringify({ ...JSON.parse(line), level: 'Metadata', requestObject: undefined, responseObject: undefined }),
  );
  expect(screenOf(await check([LOG]))).toContain('A person or a tool aborted it.');
  const report = await check([LOG, fileOf(bodiless)]);
  expect([historyOf(report), rulesOf(report)]).toEqual([HISTORY, []]);
  expect(screenOf(report)).toContain('lab-user aborted it.');
});

test.each([0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9])(
  'the log goes on where a watch stops, at %d of its length',
  async (share) => {
    const watch = linesIn(WATCH);
    const report = await check([LOG, fileOf(watch.slice(0, Math.floor(watch.length * share)))]);
    expect([historyOf(report), rulesOf(report)]).toEqual([HISTORY, []]);
    const { reproduced = 0, undetermined = 0 } = report.workloads[0]?.replay.resize ?? {};
    expect(reproduced + undetermined).toBe(18);
  },
);

test('a Rollout that is deleted and made again has no dip and no illegal transition', async () => {
  const life = linesIn(WATCH);
  const lastSeen = new Map<string, any>();
  for (const { type, object } of life.map((line) => JSON.parse(line))) {
    if (type === 'DELETED') lastSeen.delete(object.metadata.uid);
    else lastSeen.set(object.metadata.uid, object);
  }
  const deletions = ['Rollout', 'ReplicaSet', 'Pod']
    .flatMap((kind) => [...lastSeen.values()].filter((object) => object.kind === kind))
    .map((object, i) => ({ ...object, metadata: { ...object.metadata, resourceVersion: String(50_000 + i) } }))
    .map((object) => JSON.stringify({ type: 'DELETED', object }));
  const nextLife = life.map((line) =>
    line
      .replace(/("resourceVersion":")(\d+)/g, (_, key: string, version: string) => key + (100_000 + Number(version)))
      .replace(/("uid":")\w{8}/g, '$1ffffffff')
      .replaceAll('2026-12-25T11:', '2026-12-25T12:'),
  );
  const report = await checkLines([...life, ...deletions, ...nextLife]);
  expect([historyOf(report), rulesOf(report)]).toEqual([[...HISTORY, ...HISTORY], []]);
});

test('changed environment variables are named, and their values never shown', async () => {
  const withEnv = (line: string) =>
    line.replace(
      /"image":"app:(v\d)"/g,
      '$&,"env":[{"name":"DB_PASSWORD","value":"hunter2-$1"},{"name":"REGION","value":"hunter2"}]',
    );
  const report = await checkLines(linesIn(AUDIT).map(withEnv));
  const told = JSON.stringify(report);
  expect(updatesOf(report)[1]?.trigger).toContain('DB_PASSWORD');
  expect(told).not.toContain('REGION');
  expect(told).not.toContain('hunter2');
});

test('pods lost from many workloads in the same minutes fold into one line, and the worst names who took them', async () => {
  const audit = linesIn(join(RECORDINGS, 'argo-pods-deleted-v1.9.1/audit.jsonl.gz'));
  const copies = [1, 2, 3, 4, 5].map((copy) =>
    audit.map((line) =>
      line.replaceAll('argo-pods-deleted', `team-${copy}`).replace(/("(?:uid|auditID)":")\w(?=\w{7}-)/g, `$1${copy}`),
    ),
  );
  const report = await check(copies.map(fileOf));
  expect(rulesOf(report)).toEqual(copies.map(() => 'availability-dip'));
  expect(screenOf(report)).toContain('2 pods got deleted by lab-outsider');
  expect(screenOf(report).match(/Also .*?(?= Replay)/)?.[0]).toMatch(
    /^Also warning: 4 workloads lost pods from outside, [\d :-]+$/,
  );
});
