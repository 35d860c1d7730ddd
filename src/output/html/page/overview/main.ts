import type { Incident } from '../../../../core/fleet.js';
import { type OverviewData, keyOfIncident } from '../../overview/data.js';
import { causeInWords, everyWeek, keyOfCause, totalsInWords } from '../../overview/words.js';
import { type Child, element, fill } from '../dom.js';
import type { SectionView } from '../section.js';
import { themeSwitch } from '../theme.js';
import { unpack } from '../unpack.js';
import { type View, followView } from '../view.js';
import { causeView, fleetView, weekView } from './fleet.js';
import { showIncident } from './incident.js';
import { link } from './links.js';
import { clusterTag, workloadOf } from './lists.js';

const TITLE = 'Fleet overview';

const data = await unpack<OverviewData>();
const { fleet, scope, notices } = data;
const weeks = everyWeek(fleet);
const incidents = new Map(
  [
    ...fleet.unhealthy.map(({ incident }) => incident),
    ...[fleet.incidents, ...fleet.causes, ...weeks.map((week) => week.incidents)].flatMap(({ worst }) => worst),
  ].map((incident) => [keyOfIncident(incident), incident]),
);

// The fleet's view is only hidden, so that Back finds its lists as they were left.
const home = element('div', 'fleet', ...fleetView(data, weeks));
const trail = element('nav', 'trail');
const detail = Object.assign(element('div', 'detail'), { tabIndex: -1 });
let shown: { subject: object | undefined; section?: SectionView } = { subject: undefined };
let left: { top: number; focus: Element | null } = { top: 0, focus: null };

const incidentIn = ({ cluster, workload, incident: id = '' }: View): Incident | undefined =>
  incidents.get(keyOfIncident({ cluster: cluster ?? null, workload: workload ?? null, id }));

const titleOf = (incident: Incident): string => [workloadOf(incident), incident.cluster].filter(Boolean).join(' in ');

function show(view: View): void {
  const incident = incidentIn(view);
  const cause = fleet.causes.find((each) => keyOfCause(each) === view.cause);
  const week = weeks.find((each) => each.week === view.week);
  const subject = incident ?? cause ?? week;
  const title = (incident && titleOf(incident)) ?? (cause && causeInWords(cause)) ?? (week && `Week of ${week.week}`);
  document.title = [title, TITLE, 'rollout-replay'].filter(Boolean).join(' · ');

  if (subject !== shown.subject) {
    if (!shown.subject) left = { top: scrollY, focus: document.activeElement };
    home.hidden = Boolean(subject);
    const crumbs: Child[] = [link('link', {}, `← ${TITLE}`), incident ? clusterTag(incident) : null];
    fill(trail, ...(subject ? crumbs : []));
    fill(detail, ...((cause && causeView(cause)) ?? (week && weekView(week)) ?? []));
    shown = { subject, section: incident && showIncident(detail, incident, data) };
    ((subject ? detail : left.focus) as HTMLElement | null)?.focus({ preventScroll: true });
    shown.section?.show(view);
    // A link to the empty hash goes to the top only after this returns.
    requestAnimationFrame(() => scrollTo(0, subject ? 0 : left.top));
  } else shown.section?.show(view);
}

history.scrollRestoration = 'manual';
document.body.append(
  element(
    'header',
    '',
    element('h1', '', TITLE),
    element('span', 'faint', totalsInWords(fleet)),
    scope ? element('code', 'cluster', scope) : null,
    themeSwitch(() => shown.section?.draw()),
  ),
  ...notices.map((notice) => element('p', 'notice', notice)),
  trail,
  element('main', '', home, detail),
);
followView(show);
