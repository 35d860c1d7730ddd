import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import type { Progress } from '../parsers/read.js';
import { check } from '../src/api/check.js';
import { progressLine } from '../src/cli/progress.js';
import { printableJson } from '../src/output/printable.js';
import { reportAsText } from '../src/output/text/report.js';
import { folderWith } from './parsers/input/fixtures.js';
import { wrap } from '../src/output/text/layout.js';

const LOG = readFileSync('samples/argo/outage/controller.log', 'utf8');
const fileWith = (content: string | Buffer): string => join(folderWith({ input: content }), 'input');
const logrus = (level: string, rest: string): string => `time="2026-03-02T10:00:00Z" level=${level} ${rest}\n`;

describe('wrong files', () => {
  it.each([
    ['logs.zip', 'PK\x03\x04', 'unpack it and give the folder'],
    ['history.duckdb', '12345678DUCK', 'give it as --db'],
    ['core', Buffer.from(Array.from({ length: 999 }, (_, i) => (i * 37) % 256)), 'holds no record of a known kind'],
  ])('are refused, with the way out: %s', async (name, content, words) => {
    await expect(check([join(folderWith({ [name]: content }), name)])).rejects.toThrow(words);
  });

  it.each([
    [logrus('info', 'msg="Reconciliation completed" application=argocd/cart'), 'Argo CD’s log'],
    [logrus('info', 'msg="GET /cart" status=200'), 'an application’s log'],
    ['{"level":"info","msg":"listening","port":8080}', 'an application’s log'],
    [logrus('error', 'msg="rollout syncHandler error: no" namespace=shop rollout=cart').repeat(30), '--loglevel info'],
  ])('get advice and no pass (%#)', async (content, words) => {
    const notices: string[] = [];
    const { verdict } = await check([fileWith(content)], { onNotice: (notice) => notices.push(notice) });
    expect([verdict, notices]).toEqual(['unknown', [expect.stringContaining(words)]]);
  });
});

describe('an input that is not read in full', () => {
  it.each([
    ['truncated', gzipSync(LOG).subarray(0, -500)],
    ['skipped', LOG + '<<< >>>\n'.repeat(100)],
  ])('is a gap in the record when %s, wherever the file is', async (kind, content) => {
    const [here, there] = await Promise.all([check([fileWith(content)]), check([fileWith(content)])]);
    expect(here.findings).toMatchObject([{ rule: 'record-gap', facts: { kind }, id: there.findings[0]?.id }]);
  });

  it('is none for a heading', async () => {
    expect((await check([fileWith(`Incident 12\n===\n${LOG}`)])).findings).toEqual([]);
  });
});

describe('text stays text', () => {
  const story = async (log: string) => reportAsText(await check([fileWith(log)]), { colour: false, all: true });
  const hash = /currentPodHash\\":\\"(\w+)/.exec(LOG)?.[1] ?? '';
  const words = (text: string): string[] => text.split(/\s+/);

  it.each(['__proto__', 'constructor'])('with a hash named %s', async (name) => {
    const twin = 'z'.repeat(name.length);
    const expected = (await story(LOG.replaceAll(hash, twin))).replaceAll(twin, name);
    expect(words(await story(LOG.replaceAll(hash, name)))).toEqual(words(expected));
  });

  it('with such keys in a patch', async () => {
    const keys = String.raw`\"__proto__\":{\"abort\":true},\"constructor\":{\"prototype\":{\"abort\":true}},`;
    const spoilt = LOG.replaceAll(String.raw`{\"status\":{\"`, String.raw`{\"status\":{${keys}\"`);
    expect(spoilt).not.toBe(LOG);
    expect(await story(spoilt)).toBe(await story(LOG));
    expect({}).not.toHaveProperty('abort');
  });

  it('with workflow commands in a message, wherever its lines break', () => {
    const text = wrap('fails ::error::a \u00a0 ::stop-commands::b ##[error]c ##vso[task.complete]d at ::1', 9);
    expect(text.join('\n')).not.toMatch(/^\s*::[a-z]|##(?:vso)?\[/m);
    expect(text.join(' ')).toMatch(/:error::a.*:stop-commands::b.*\[error\]c.*d at ::1$/);
  });

  it('with escape sequences in a name', async () => {
    const report = await check([fileWith(LOG.replace(/rollout=\S+/g, String.raw`rollout="a\x1b[2J\u009b2J"`))]);
    for (const output of [reportAsText(report, { colour: false, all: true }), printableJson(report, 2)]) {
      expect(output).toContain('2J');
      expect(output).not.toMatch(/[^\P{Cc}\n]/u);
    }
  });
});

describe('long work', () => {
  it('tells how far it is', async () => {
    const steps: Progress[] = [];
    await check([fileWith(LOG)], { onProgress: (step) => steps.push(step) });
    const total = Buffer.byteLength(LOG);
    expect(steps.slice(-2)).toEqual([
      { stage: 'reading', done: total, total },
      { stage: 'replaying', done: 0, total: 1 },
    ]);
    expect(progressLine({ stage: 'reading', done: 5e6, total: 1e7 })).toMatch(/^Reading █{15}░{15} 5\.0 of 10\.0 MB$/);
  });
});
