import type { Chapter, PageData } from '../data.js';
import { showChapter } from './chapter.js';
import { badge, element } from './dom.js';
import { rosterOf } from './roster.js';
import { themeSwitch } from './theme.js';

function unpack(base64: string): Promise<PageData> {
  const packed = new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).json() as Promise<PageData>;
}

const { verdict, totals, chapters, lines, notices } = await unpack(document.getElementById('data')?.textContent ?? '');
const main = element('main', '');
let redraw: (() => void) | undefined;

function show(chapter: Chapter): void {
  redraw = showChapter(main, chapter, lines);
}

const many = chapters.length > 1;
const title = element('h1', '', 'Rollout report');
const theme = themeSwitch(() => redraw?.());
document.body.append(
  element(
    'header',
    '',
    title,
    many || !chapters.length ? badge(verdict) : null,
    element('span', 'faint', totals),
    theme,
  ),
  ...notices.map((notice) => element('p', 'notice', notice)),
  ...(many ? [rosterOf(chapters, show)] : []),
  main,
);
if (chapters[0]) show(chapters[0]);
