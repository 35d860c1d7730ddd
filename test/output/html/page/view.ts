import { expect, test } from 'vitest';
import { inView, moment, open, outage } from '../browser.js';
import { outageAmong } from './fleet.js';

export function viewTests(): void {
  test('keeps the filter, the workload and the finding over Back and a reload, and in the title', async () => {
    const page = await open(outageAmong(2));
    const seen = async () => {
      await page.locator('h2').waitFor();
      return [await page.getByRole('searchbox').inputValue(), await page.title(), await page.locator('h2').innerText()];
    };
    await page.getByRole('searchbox').fill('web');
    await page.getByRole('button', { name: 'Rollout/team-2/web' }).click();
    const team = await seen();
    expect(team.slice(0, 2)).toEqual(['web', 'PASS Rollout/team-2/web · rollout-replay']);
    await page.getByRole('button', { name: 'Rollout/fault-786/web' }).click();
    const dip = await seen();
    await page
      .locator('.finding')
      .getByRole('button', { name: /abortedAt was rewritten/ })
      .click();
    const warning = [
      'web',
      'FAIL Rollout/fault-786/web · inconsistent-status · rollout-replay',
      'abortedAt was rewritten 3 times.',
    ];
    expect(await seen()).toEqual(warning);
    expect(page.url()).toMatch(/#filter=web&workload=Rollout\/fault-786\/web&finding=\w{12}$/);

    await page.reload();
    expect(await seen()).toEqual(warning);
    for (const earlier of [dip, team]) {
      await page.goBack();
      await expect.poll(seen, { timeout: 30_000 }).toEqual(earlier);
    }
  });

  test('opens a link at the sender’s moment and zoom', async () => {
    const page = await outage();
    await page.getByRole('button', { name: /L999/ }).click();
    await page.getByRole('button', { name: 'Zoom in' }).click();
    await page.waitForURL(/zoom=/);
    const other = await outage({ hash: new URL(page.url()).hash });
    expect([await moment(other), await inView(other)]).toEqual([await moment(page), await inView(page)]);
  });

  test('falls back to the worst finding where a link names nothing that it has', async () => {
    const page = await outage({ hash: '#workload=gone&finding=0&moment=e99&zoom=5_x&sort=%' });
    expect(await moment(page)).toContain('controller.log:937');
  });
}
