import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RECORDINGS } from '../../../recordings.js';
import { isOnScreen, open, outage, sample } from '../browser.js';

/** The text that the page's edge or a card's cuts off, or that breaks inside a word. Source lines may break anywhere. */
const UNREADABLE = `{
  const found = [...document.querySelectorAll('html, .card')].filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className);
  for (const cell of document.querySelectorAll('td, dd, h2, .head, .cited')) {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); )
      for (const { 0: word, index } of text.data.matchAll(/\\w+/g)) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        if (range.getClientRects().length > 1) found.push(word);
      }
  }
  found;
}`;

export function layoutTests(): void {
  test.each([1280, 390])('brings what a mark or a cause shows into view, %i pixels wide', async (width) => {
    const page = await outage({ width });
    for (const [control, shown] of [
      [page.locator('.track').getByRole('button', { name: /the controller aborts/ }), /the controller aborts/],
      [page.getByRole('button', { name: /L999/ }), /canary 3→0 with/],
    ] as const) {
      await control.click();
      expect(await isOnScreen(page.locator('.details strong', { hasText: shown }))).toBe(true);
    }
  });

  test('cuts no column and no word on a phone', async () => {
    const page = await open([join(RECORDINGS, 'fault-3077-v1.6.0'), sample('job')], { width: 390 });
    expect(await page.locator('.traffic').isVisible()).toBe(true);
    expect(await page.evaluate(UNREADABLE)).toEqual([]);
    await page.getByRole('button', { name: /complete-and-failed/ }).click();
    expect(await page.evaluate(UNREADABLE)).toEqual([]);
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
}
