// The overview, in a real browser: Chromium from PATH, or the one that CHROMIUM names.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, type Page, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { writeOverview } from '../../../../src/api/overview.js';
import { assetsOf } from '../../../../src/api/report.js';
import { htmlOf } from '../../../../src/output/html/document.js';
import type { OverviewData } from '../../../../src/output/html/overview/data.js';
import { ODD, dataIn, ingestFleet } from './fleet.js';

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));

describe.skipIf(!executablePath)('the overview', () => {
  let browser: Browser;
  let folder: string;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'overview-test-'));
    const db = join(folder, 'history.duckdb');
    await ingestFleet(db);
    await writeOverview({ db, output: join(folder, 'fleet.html') });
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  }, 120_000);
  afterAll(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  });

  /** Whatever a test does with it, the page may neither complain nor ask for anything. */
  async function open(change = (data: OverviewData) => data, width = 1280): Promise<Page> {
    const path = join(folder, 'shown.html');
    writeFileSync(path, htmlOf('', change(dataIn(join(folder, 'fleet.html'))), '', await assetsOf('overview')));
    const url = pathToFileURL(path).href;
    const page = await browser.newPage({ viewport: { width, height: 800 }, offline: true });
    const heard: string[] = [];
    page.on('console', (message) => heard.push(message.text()));
    page.on('pageerror', (error) => heard.push(error.message));
    page.on('request', (request) => request.url().startsWith(url) || heard.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(heard).toEqual([]);
    });
    await page.goto(url);
    await page.locator('h2').waitFor();
    return page;
  }
  const card = (page: Page, title: string) =>
    page.locator('.card:visible', { has: page.locator('h3', { hasText: title }) });
  const headline = (page: Page) => expect.poll(() => page.locator('h2:visible').innerText());

  test('opens on the figures and the unhealthy, and says as of when', async () => {
    const page = await open();
    await headline(page).toMatch(/^Of 6 workloads: \d degraded/);
    expect(await page.locator('main').innerText()).toMatch(/As of the last record, 2026-12-26 \d\d:\d\d UTC/);
    expect(await card(page, 'Failure rate').innerText()).toMatch(/[\d.]+%\s+\d of \d ended deploys/);
    expect((await card(page, 'Unhealthy now').locator('.entry').first().boundingBox())?.y).toBeLessThan(700);
    await page.locator('.failures a').last().hover();
    expect(await card(page, 'Deploys a week').innerText()).toMatch(/Week of 2026-12-21: \d/);
  });

  test('an incident opens in its own cluster, survives a reload, and Back returns', async () => {
    const page = await open();
    await card(page, 'Worst incidents').locator('.entry').nth(1).click();
    await page.reload();
    await headline(page).toMatch(/^Availability fell to 1 of 10/);
    expect(await page.title()).toContain(`Rollout/fault-786/web in ${ODD}`);
    expect(await page.locator('.trail .cluster').innerText()).toBe(ODD);
    expect(await page.locator('.details').innerText()).toContain('controller.log:937');
    expect(await page.locator('canvas').first().isVisible()).toBe(true);
    expect(await page.locator('img').count()).toBe(0);
    await page.goBack();
    await headline(page).toMatch(/^Of 6 workloads/);
  });

  test('a cause and a week lead to their incidents, and Back keeps the place', async () => {
    const page = await open();
    const cause = page.getByRole('link', { name: /Pods crashed/ });
    await cause.focus();
    const top = await page.evaluate<number>('scrollY');
    await page.keyboard.press('Enter');
    await headline(page).toBe('Pods crashed');
    await page.goBack();
    await expect.poll(() => page.evaluate('[scrollY, document.activeElement.className]')).toEqual([top, 'reason']);

    await page.getByRole('link', { name: '2026-12-21', exact: true }).click();
    await headline(page).toBe('Week of 2026-12-21');
    await page.locator('.detail .entry').first().click();
    await headline(page).toMatch(/^Availability fell/);
  });

  test('an incident that is not in the file has its finding and its command', async () => {
    const page = await open((data) => ({ ...data, pages: {} }));
    await card(page, 'Worst incidents').locator('.entry').first().click();
    await headline(page).toMatch(/^Availability fell to 1 of 10/);
    expect(await card(page, 'Evidence').innerText()).toContain('controller.log:937');
    expect(await page.locator('.command').innerText()).toMatch(
      /^rollout-replay report --db \S+ --cluster eu --workload Rollout\/fault-786\/web --since \S+ --until \S+ -o incident.html$/,
    );
  });

  test('a long list grows on request', async () => {
    const page = await open((data) => {
      const unhealthy = Array.from({ length: 1000 }, () => data.fleet.unhealthy.slice(0, 1)).flat();
      return { ...data, fleet: { ...data.fleet, unhealthy } };
    });
    await page.getByRole('button', { name: 'Show 50 more of 995' }).click();
    expect(await card(page, 'Unhealthy now').locator('.entry').count()).toBe(55);
  });

  test('fits 390 px', async () => {
    const page = await open(undefined, 390);
    const overflowing = `[document.documentElement, ...document.querySelectorAll('.card')].filter((it) => it.scrollWidth > it.clientWidth).length`;
    expect(await page.evaluate(overflowing)).toBe(0);
  });
});
