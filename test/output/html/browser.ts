// Opens reports in a real browser: Chromium from PATH, or the one that CHROMIUM names.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BrowserContext, type Locator, type Page, chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { writeReport } from '../../../src/api/report.js';

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));
export const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
if (!executablePath) process.stderr.write('The browser tests are skipped: install Chromium, or set CHROMIUM.\n');

export const sample = (name: string): string => join(import.meta.dirname, '../../../samples', name);

let context: BrowserContext;
let folder: string;
/** By their inputs, so that each report is written once. */
const urls = new Map<string, string>();

/** Returns what ends it. */
export async function launch(): Promise<() => Promise<void>> {
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  context = await browser.newContext({ colorScheme: 'light', offline: true });
  folder = mkdtempSync(join(tmpdir(), 'rollout-replay-pages-'));
  return async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  };
}

interface Opening {
  set?: string[];
  width?: number;
  hash?: string;
}

/** Whatever a test does with it, the page may neither complain nor ask for anything. */
export async function open(inputs: string | string[], { set, width = 1280, hash = '' }: Opening = {}): Promise<Page> {
  const key = JSON.stringify([inputs, set]);
  const output = join(folder, `${urls.size}.html`);
  if (!urls.has(key)) await writeReport([inputs].flat(), { output, set });
  const url = urls.get(key) ?? pathToFileURL(output).href;
  urls.set(key, url);

  const page = await context.newPage();
  await page.setViewportSize({ width, height: 800 });
  page.setDefaultTimeout(30_000);
  const heard: string[] = [];
  const requests = new Set<string>();
  page.on('console', (message) => heard.push(message.text()));
  page.on('pageerror', (error) => heard.push(error.message));
  page.on('request', (request) => requests.add(request.url().replace(/#.*/, '')));
  onTestFinished(async () => {
    await page.close();
    expect({ heard, requests: [...requests] }).toEqual({ heard: [], requests: [url] });
  });
  await page.goto(url + hash);
  await page.locator('h2').waitFor();
  return page;
}

export const outage = (opening?: Opening): Promise<Page> => open(sample('argo/outage'), opening);
export const moment = (page: Page): Promise<string> => page.locator('.details').innerText();
export const inView = (page: Page): Promise<string> => page.locator('.controls output').innerText();

/** All of it lies in the window, and nothing covers the start of its last line. */
export async function isOnScreen(locator: Locator): Promise<boolean> {
  const page = locator.page();
  const { x, y, width, height } = (await locator.boundingBox())!;
  const window = page.viewportSize()!;
  const text = await page.evaluate<string | undefined>(
    `document.elementFromPoint(${x + 4}, ${y + height - 4})?.textContent`,
  );
  const inside = x >= 0 && y >= 0 && x + width <= window.width && y + height <= window.height;
  return inside && text !== undefined && (await locator.textContent())!.includes(text);
}
