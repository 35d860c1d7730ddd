import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { OUTAGE, RECORDINGS, fileOf, logOf } from '../../../recordings.js';
import { inView, moment, open, outage, sample } from '../browser.js';

/** The pixels in one row of a plot, as `r,g,b,a`. `down` is a share of its height. */
const pixelsOf = (page: Page, plot: number, down: number): Promise<string[]> =>
  page.evaluate(`{
    const canvas = document.querySelectorAll('canvas')[${plot}];
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = document.querySelectorAll('.u-over')[${plot}];
    // Chromium warns when one canvas is read twice.
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(offsetLeft, offsetTop + offsetHeight * ${down}, offsetWidth, 1);
    Array.from({ length: offsetWidth }, (_, x) => data.slice(4 * x, 4 * x + 4).join());
  }`);

const isRed = (pixel: string): boolean => {
  const [red = 0, green = 0] = pixel.split(',').map(Number);
  return red > 2 * green;
};

export function chartTests(): void {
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

  test('shows the values under the pointer', async () => {
    const page = await outage();
    const plot = page.locator('.u-over').first();
    const { x } = (await page.locator('.causes button').last().boundingBox())!;
    await plot.hover({ position: { x: x + 15 - (await plot.boundingBox())!.x, y: 50 } });
    expect(await page.locator('.readout').innerText()).toMatch(
      /^11:37:10\.\d{3}\s+available\s+1\s+floor\s+10\s+simulated\s+10/,
    );
    await page.locator('h2').hover();
    expect(await page.locator('.readout').isVisible()).toBe(false);
  });

  test('sets the causes apart, with their numbers and the names that the evidence uses', async () => {
    const page = await outage();
    const cuts = [/^canary 9→6/, /^canary 6→3/, /^canary 3→0/].map((cut) => expect.stringMatching(cut) as string);
    expect(await page.locator('.causes button').allInnerTexts()).toEqual(cuts);
    for (let i = 0; i < 5; i++) await page.getByRole('application').press('+');
    expect((await page.locator('.causes button').allInnerTexts())[0]).toEqual(cuts[0]);
    const others = await page.locator('.lane', { hasText: 'Decisions' }).innerText();
    expect(others).toMatch(/stable \d→\d/);
    expect(others).not.toMatch(/9→6|6dbd86897/);
  });

  test.each([1280, 390])('cuts no number off a cause, %i pixels wide', async (width) => {
    const page = await open(sample('argo/outage-audit'), { width });
    const whole = await page.evaluate<string[]>(`[...document.querySelectorAll('.causes button')]
      .filter((mark) => mark.scrollWidth <= mark.clientWidth).map((mark) => mark.textContent)`);
    expect(whole.join()).toMatch(/9→6.*6→3.*3→0/);
  });

  test('shows in one view each Service’s share and pods, and who wrote what in which order', async () => {
    const page = await open(join(RECORDINGS, 'fault-3077-v1.6.0'));
    expect(await page.locator('.service > span').allInnerTexts()).toEqual(['stable', 'canary']);
    expect(await page.locator('.service .bad').allInnerTexts()).toContainEqual(expect.stringMatching(/\b1(\/| of )10/));
    const rows = (await page.locator('.traffic tbody tr').allInnerTexts()).map((row) => row.split('\t').slice(1));
    expect(rows.slice(2, 7)).toEqual([
      ['lab-admin', 'changes image v2 → v1', '10% · 1 pod', '90% · 9 pods'],
      ['the controller', 'canary selects 7fd5dc6999', '10% · 1 pod', '90% · 1 of 9 pods'],
      ['the controller', 'canary weight 90→0', '100% · 1 of 10 pods', '0% · 1 pod'],
      ['the controller', 'stable 1→10', '100% · 1 of 10 pods', '0% · 1 pod'],
      ['the controller', 'old 9→0', '100% · 1 of 10 pods', '0% · 1 pod'],
    ]);
    await page
      .locator('.traffic')
      .getByRole('button', { name: /canary selects/ })
      .click();
    expect(await moment(page)).toMatch(/− spec\.selector\.\S+ 669598c954\n\+ spec\.selector\.\S+ 7fd5dc6999/);
  });

  test('shows Flagger pointing the Service at a primary with no pods', async () => {
    const page = await open(join(RECORDINGS, 'flagger-fault-early-switch-v1.44.0'));
    expect(await page.locator('.service .bad').allInnerTexts()).toEqual(['100% · 0 of 2 pods']);
    expect(await page.locator('.traffic [aria-current=true]').innerText()).toMatch(/flagger\tprimary is pointed at 0/);
  });

  test('names nobody for an action whose record shows only the controller’s answer', async () => {
    const page = await open(sample('argo/weight-reverted'));
    const rows = await page.locator('.traffic tbody').innerText();
    expect(rows).toMatch(/\d\tlab-outsider\tchanges the canary’s weight 100 → 0\t100% · 0 of 4 pods/);
    expect(rows).toMatch(/\d\t\tsomeone promotes/);
  });

  test('draws a Canary from a watch, with its primary’s pods lowest', async () => {
    const page = await open(join(RECORDINGS, 'flagger-step-weight-promotion-v1.44.0/watch.jsonl.gz'));
    expect(await page.locator('.legend').innerText()).toMatch(/asked for\s+primary/);
    expect(await page.locator('.service > span').allInnerTexts()).toEqual(['primary', 'canary']);
    expect(await moment(page)).toMatch(/canary weight \d+→0/);
  });

  test('shades a dip that is still open to the end', async () => {
    const log = logOf(OUTAGE);
    const cut = log.findIndex((line) => line.includes('Started syncing rollout at (2026-12-25 11:37:11'));
    const later = 'time="2026-12-25T11:37:12Z" level=info msg="Started syncing rollout" namespace=other rollout=web';
    const page = await open(fileOf([...log.slice(0, cut), later]));
    expect(await page.locator('h2').innerText()).toMatch(/still under 10 when the record ends/);
    const shaded = (await pixelsOf(page, 0, 0.02)).map(isRed);
    expect(shaded[0]).toBe(false);
    expect(shaded.slice(-100, -2).filter(Boolean).length).toBeGreaterThan(94);

    // The simulation goes on after the record, and the observed pods do not.
    await page.getByRole('button', { name: 'Everything' }).click();
    const isPainted = (pixel: string): boolean => !pixel.endsWith(',0');
    expect((await pixelsOf(page, 0, 0.96)).slice(-30).filter(isPainted).length).toBeLessThan(5);
  });

  test('draws a loop’s flaps', async () => {
    const page = await open(sample('argo/loop'));
    expect(await page.locator('.plot > span').last().innerText()).toMatch(/^Flaps of the scale-down deadline/);
    const strokes = (await pixelsOf(page, 1, 0.5)).filter((pixel) => isRed(pixel) && Number(pixel.split(',')[3]) > 100);
    expect(strokes.length).toBeGreaterThan(100);
  });
}
