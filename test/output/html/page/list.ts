import { expect, test } from 'vitest';
import { isOnScreen, open, sample } from '../browser.js';
import { outageAmong } from './fleet.js';

export function listTests(): void {
  test('lists many workloads worst first, to filter, sort and choose from', async () => {
    const page = await open(outageAmong(2));
    const names = () => page.locator('.workloads .link').allInnerTexts();
    expect((await names())[0]).toBe('Rollout/fault-786/web');
    await page.getByRole('searchbox').fill('team pass');
    await page.getByRole('button', { name: 'Workload' }).dblclick();
    expect(await names()).toEqual(['Rollout/team-2/web', 'Rollout/team-1/web']);
    await page.locator('.workloads .link').first().press('Enter');
    expect(await page.locator('.subject').innerText()).toContain('Rollout/team-2/web');
  });

  test('hides neither a row nor the focus, and offers the rest of a long list', async () => {
    const page = await open(outageAmong(16));
    const links = page.locator('.workloads .link');
    expect([await links.count(), await isOnScreen(links.nth(9))]).toEqual([15, true]);
    await page.getByRole('button', { name: 'Show all' }).click();
    await links.nth(16).press('Enter');
    expect(await isOnScreen(page.locator('h2'))).toBe(true);
    for (let i = 0; i < 16; i++) {
      await page.keyboard.press('Shift+Tab');
      expect(await isOnScreen(page.locator('.link:focus'))).toBe(true);
    }
  });

  test('opens every workload of the other kinds of sample', async () => {
    const page = await open([sample('timeline'), sample('job')]);
    const links = await page.locator('.workloads .link').all();
    expect(links.length).toBeGreaterThan(1);
    for (const link of links) {
      await link.click();
      expect(await page.locator('.subject').innerText()).toContain(await link.innerText());
    }
  });
}
