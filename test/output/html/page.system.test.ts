// The page, in a real browser: Chromium from PATH, or the one that CHROMIUM names.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, type Page, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { writeReport } from '../../../src/api/report.js';
import { folderWith } from '../../parsers/input/fixtures.js';
import { HEALTHY, OUTAGE, RECORDINGS, fileOf, logOf } from '../../recordings.js';

const SAMPLES = join(import.meta.dirname, '../../../samples');
const MARKUP = `</script><img src=x onerror=alert(1)><b>bold</b>`;

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
if (!executablePath) process.stderr.write('The browser tests are skipped: install Chromium, or set CHROMIUM.\n');

describe.skipIf(!executablePath)('the page', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser.close());

  /** Whatever a test does with it, the page may neither complain nor ask for anything. */
  async function open(...inputs: string[]): Promise<Page> {
    const output = join(folderWith({}), 'incident.html');
    await writeReport(inputs, { output });
    const page = await browser.newPage({ colorScheme: 'light', offline: true });
    const [heard, requests]: [string[], string[]] = [[], []];
    page.on('console', (message) => heard.push(message.text()));
    page.on('pageerror', (error) => heard.push(error.message));
    page.on('request', (request) => requests.push(request.url()));
    const url = pathToFileURL(output).href;
    onTestFinished(async () => {
      await page.close();
      expect({ heard, requests }).toEqual({ heard: [], requests: [url] });
    });
    await page.goto(url);
    await page.locator('h2').waitFor();
    return page;
  }
  const outage = () => open(join(SAMPLES, 'argo/outage'));
  const moment = (page: Page) => page.locator('.details').innerText();
  const inView = (page: Page) => page.locator('.controls output').innerText();

  test('tells the story first, and shows the decision and the line behind each piece of evidence', async () => {
    const page = await outage();
    expect(await page.locator('h2').innerText()).toMatch(/^Availability fell to 1 of 10/);
    expect(await page.locator('.legend').innerText()).toMatch(/floor[^]*simulated as 0\.9\.2[^]*ceiling[^]*revision 2/);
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
    const page = await open(fileOf(logOf(HEALTHY)), join(RECORDINGS, 'deploy-blocked-crash-loop'));
    expect(await page.locator('.workloads tbody tr').first().innerText()).toMatch(/^degraded.*reviews\s3 of 3 pods/i);
    expect(await page.locator('main').innerText()).toMatch(/^degraded[^]*CrashLoopBackOff[^]*kubectl logs/i);
    expect(await page.locator('header .pass, main .badge.pass').count()).toBe(0);
  });

  test('chooses by a click and zooms by a drag', async () => {
    const page = await outage();
    const [before, wide] = [await moment(page), await inView(page)];
    const plot = page.locator('.u-over').first();
    await plot.dragTo(plot, { sourcePosition: { x: 300, y: 50 }, targetPosition: { x: 400, y: 50 }, steps: 3 });
    expect(parseFloat(await inView(page))).toBeLessThan(parseFloat(wide) / 5);
    expect(await moment(page)).toBe(before);
    await plot.click({ position: { x: 100, y: 50 } });
    expect(await moment(page)).not.toBe(before);
  });

  test('steps and zooms to milliseconds by keyboard', async () => {
    const page = await outage();
    const before = await moment(page);
    const chart = page.getByRole('application');
    await chart.press('ArrowRight');
    expect(await moment(page)).not.toBe(before);
    await chart.press('ArrowLeft');
    expect(await moment(page)).toBe(before);
    for (let i = 0; i < 11; i++) await page.keyboard.press('+');
    expect(await inView(page)).toMatch(/^\dms/);
    await chart.press('0');
    expect(await inView(page)).toMatch(/^[\d.]+s/);
  });

  test('turns dark, and prints light with every finding unfolded', async () => {
    const page = await outage();
    const ink = () => page.evaluate('getComputedStyle(document.body).color');
    const light = await ink();
    await page.getByRole('button', { name: 'Light / dark' }).click();
    expect(await ink()).not.toBe(light);
    const folded = page.getByRole('button', { name: /L1061/ });
    expect(await folded.isVisible()).toBe(false);
    await page.emulateMedia({ media: 'print' });
    await page.evaluate('dispatchEvent(new Event("beforeprint"))');
    expect([await ink(), await folded.isVisible()]).toEqual([light, true]);
  });

  test('shows the spec diff that a watch holds', async () => {
    const page = await open(join(RECORDINGS, 'argo-abort-retry-v1.9.1/watch.jsonl.gz'));
    expect(await page.locator('.diff').innerText()).toMatch(/− .*image: \S+\n\+ .*image: \S+/);
  });

  test('shows markup in a log as text', async () => {
    const page = await open(fileOf(logOf(OUTAGE).map((line) => line.replace(/ rollout=web$/, `$& note="${MARKUP}"`))));
    expect(await moment(page)).toContain(MARKUP);
    expect(await page.locator('img, b').count()).toBe(0);
  });

  test('lists many workloads worst first, to filter, sort and choose from', async () => {
    const copies = ['a', 'b'].map((name) =>
      fileOf(logOf(HEALTHY).map((line) => line.replaceAll('argo-canary-healthy', `team-${name}`))),
    );
    const page = await open(...copies, join(SAMPLES, 'argo/outage'));
    const names = () => page.locator('.workloads .link').allInnerTexts();
    expect((await names())[0]).toBe('Rollout/fault-786/web');
    await page.getByRole('searchbox').fill('team pass');
    await page.getByRole('button', { name: 'Workload' }).dblclick();
    expect(await names()).toEqual(['Rollout/team-b/web', 'Rollout/team-a/web']);
    await page.locator('.workloads .link').first().press('Enter');
    expect(await page.locator('.subject').innerText()).toContain('Rollout/team-b/web');
  });

  test('opens every workload of the other kinds of sample', async () => {
    const page = await open(join(SAMPLES, 'timeline'), join(SAMPLES, 'job'));
    const links = await page.locator('.workloads .link').all();
    expect(links.length).toBeGreaterThan(1);
    for (const link of links) {
      await link.click();
      expect(await page.locator('.subject').innerText()).toContain(await link.innerText());
    }
  });
});
