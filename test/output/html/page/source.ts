import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OUTAGE, RECORDINGS, fileOf, logOf } from '../../../recordings.js';
import { isOnScreen, moment, open, sample } from '../browser.js';

const MARKUP = `</script><img src=x onerror=alert(1)><b>bold</b>`;

export function sourceTests(): void {
  test('shows the spec diff that a watch holds', async () => {
    const page = await open(join(RECORDINGS, 'argo-abort-retry-v1.9.1/watch.jsonl.gz'));
    expect(await page.locator('.details > .diff').innerText()).toMatch(/− .*image: \S+\n\+ .*image: \S+/);
  });

  test('shows markup in a log as text', async () => {
    const page = await open(fileOf(logOf(OUTAGE).map((line) => line.replace(/ rollout=web$/, `$& note="${MARKUP}"`))));
    expect(await moment(page)).toContain(MARKUP);
    expect(await page.locator('img, b').count()).toBe(0);
  });

  test('shows what an audit record changed, and then all of it, formatted', async () => {
    const page = await open(sample('argo/outage-audit'));
    const record = page.locator('.details figure').first();
    expect(await record.innerText()).toMatch(
      /ReplicaSet web-\w+, by \S*argo-rollouts\s+Changed since line \d+:\s+− spec\.replicas: 9\n\+ spec\.replicas: 6\s+The record/,
    );
    await record.getByText('The record’s JSON').click();
    expect(await record.locator('pre').innerText()).toMatch(
      /^\{\n {2}"kind": "Event",\n[^]*"managedFields": "…"[^]*\n\}$/,
    );
  });

  test('shows the conditions that a Job’s review sets, with no scrolling', async () => {
    const page = await open(sample('job'));
    for (const type of ['SuccessCriteriaMet', 'FailureTarget'])
      expect(await isOnScreen(page.locator('ins', { hasText: `conditions.${type}.status: True` }))).toBe(true);
  });
}
