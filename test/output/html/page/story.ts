import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HEALTHY, RECORDINGS, fileOf, logOf } from '../../../recordings.js';
import { moment, open, outage, sample } from '../browser.js';

export function storyTests(): void {
  test('tells the story first, and shows the decision and the line behind each piece of evidence', async () => {
    const page = await outage();
    expect(await page.locator('h2').innerText()).toMatch(/^Availability fell to 1 of 10/);
    expect(await page.locator('.legend').innerText()).toMatch(
      /floor[^]*simulated as 0\.9\.2[^]*ceiling[^]*canary: revision 2/,
    );
    expect(await moment(page)).toMatch(/9→6[^]*so 3 may go[^]*controller\.log:937[^]*Scaled down replica set \S+ to 6/);

    await page.getByRole('button', { name: /L999/ }).click();
    expect(await moment(page)).toMatch(/3→0[^]*controller\.log:999/);
    await page.getByRole('button', { name: /abortedAt was rewritten/ }).click();
    expect(await moment(page)).toContain('controller.log:1061');
    await page.getByRole('button', { name: 'Everything' }).click();
    await page
      .locator('.track')
      .getByRole('button', { name: /the controller aborts/ })
      .click();
    expect(await moment(page)).toContain('controller.log:919');
  });

  test('leads with health and the blocker, and shows no green pass beside them', async () => {
    const page = await open([fileOf(logOf(HEALTHY)), join(RECORDINGS, 'deploy-blocked-crash-loop')]);
    expect(await page.locator('.workloads tbody tr').first().innerText()).toMatch(/^degraded.*reviews\s3 of 3 pods/i);
    expect(await page.locator('main').innerText()).toMatch(/^degraded[^]*CrashLoopBackOff[^]*kubectl logs/i);
    expect(await page.locator('header .pass, main .badge.pass').count()).toBe(0);
  });

  test('tells how long a Service had its fewest pods, apart from how long it was short', async () => {
    const page = await open(join(RECORDINGS, 'fault-3077-v1.6.0/controller.log.gz'));
    await page.getByRole('button', { name: /The stable Service had/ }).click();
    expect(await page.locator('h2').innerText()).toMatch(
      /1 of the 10 pods that it needs for 1s, and under half of them for 2s/,
    );
  });

  test('gives each line of a warning’s evidence the time of that line', async () => {
    const page = await outage();
    await page.getByRole('button', { name: /abortedAt was rewritten/ }).click();
    const rows = await page.locator('.cited:visible').all();
    expect(rows).toHaveLength(3);
    for (const row of rows) {
      await row.click();
      const time = await row.locator('time').innerText();
      expect(await page.locator('.details h3').innerText()).toContain(time);
      expect(await page.locator('.details pre').first().innerText()).toContain(
        `time="2026-12-25T${time.slice(0, 8)}Z"`,
      );
      expect(await moment(page)).toMatch(/State afterwards/i);
    }
  });

  test('tells of the simulation that it draws', async () => {
    const page = await outage({ set: ['replicas=40'] });
    expect(await page.locator('.legend').innerText()).toMatch(/simulated with replicas=40[^]*simulated floor/);
    const lowest = await page
      .getByRole('row', { name: /Fewest available/ })
      .getByRole('cell')
      .last()
      .innerText();
    expect(await page.locator('.story').innerText()).toContain(`Simulated with replicas=40: as few as ${lowest} pods`);
    expect(await page.locator('main').innerText()).not.toMatch(/simulated as/i);
  });

  test('shows no empty chart, card or column for a Job', async () => {
    const page = await open(sample('job'));
    expect(await page.locator('.workloads thead').innerText()).not.toContain('Pods');
    for (const link of await page.locator('.workloads .link').all()) {
      await link.click();
      expect(await page.locator('.chart').count()).toBe(0);
      expect(await page.locator('main').innerText()).not.toMatch(/None\.|State afterwards|Fewest pods/i);
    }
  });

  test('draws no chart of a single moment, and still shows its pods', async () => {
    const page = await open(join(RECORDINGS, '../health/all-crashing.yaml'));
    expect(await page.locator('.chart').count()).toBe(0);
    await page.getByRole('button', { name: /0 of 4 pods available/ }).click();
    expect(await moment(page)).toMatch(/available 0/);
  });

  test('tells once why Flagger rolled back, and shows each failed check’s value', async () => {
    const page = await open(sample('flagger/rollback'));
    expect((await page.locator('.story').innerText()).match(/rolled it back after 3 failed checks/g)).toHaveLength(1);
    expect(await page.locator('.plot > span').allInnerTexts()).toEqual(['Canary weight']);
    expect(await page.locator('.lane', { hasText: 'Analyses' }).innerText()).toMatch(/93[^]*95\.17[^]*80\.27/);
  });
}
