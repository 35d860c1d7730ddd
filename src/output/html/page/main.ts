import type { PageData } from '../data.js';
import { badge, element, reveal } from './dom.js';
import { type SectionView, showSection } from './section.js';
import { themeSwitch } from './theme.js';
import { unpack } from './unpack.js';
import { type View, currentView, followView } from './view.js';
import { workloadList } from './workload-list.js';

const { verdict, unhealthy, totals, sections, lines, notices } = await unpack<PageData>();
const main = element('main', '');
const many = sections.length > 1;
const list = many ? workloadList(sections, () => reveal(main, 480)) : null;
let shown: SectionView | undefined;

function show(view: View): void {
  const section =
    sections.find(({ name }) => name === view.workload) ??
    sections.find(({ findings }) => findings.some(({ id }) => id === view.finding)) ??
    sections[0];
  if (!section) return;
  list?.show(section, view);
  if (shown?.section !== section) shown = showSection(main, section, lines);
  shown.show(view);
  const rule = section.findings.find(({ id }) => id === view.finding)?.rule;
  document.title = [`${section.judged.toUpperCase()} ${section.name}`, rule, 'rollout-replay']
    .filter(Boolean)
    .join(' · ');
}

const title = element('h1', '', 'Rollout report');
const theme = themeSwitch(() => shown?.draw());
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
  ...(list ? [list.element] : []),
  main,
);
followView(show);
// A link to one workload leads past the list.
if (many && currentView().workload) reveal(main, 480);
