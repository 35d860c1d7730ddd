import type { PageData, Section } from '../data.js';
import { badge, element } from './dom.js';
import { showSection } from './section.js';
import { themeSwitch } from './theme.js';
import { workloadList } from './workload-list.js';

function unpack(base64: string): Promise<PageData> {
  const packed = new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).json() as Promise<PageData>;
}

const { verdict, unhealthy, totals, sections, lines, notices } = await unpack(
  document.getElementById('data')?.textContent ?? '',
);
const main = element('main', '');
let redraw: (() => void) | undefined;

function show(section: Section): void {
  redraw = showSection(main, section, lines);
}

const many = sections.length > 1;
const title = element('h1', '', 'Rollout report');
const theme = themeSwitch(() => redraw?.());
document.body.append(
  element(
    'header',
    '',
    title,
    many && unhealthy ? badge(sections[0]?.health ?? '', unhealthy) : null,
    (many || !sections.length) && !(unhealthy && verdict === 'pass') ? badge(verdict) : null,
    element('span', 'faint', totals),
    theme,
  ),
  ...notices.map((notice) => element('p', 'notice', notice)),
  ...(many ? [workloadList(sections, show)] : []),
  main,
);
if (sections[0]) show(sections[0]);
