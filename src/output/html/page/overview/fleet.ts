// The view on which the page opens, and those of one week and one cause.
import type { Cause, Figures, Fleet, Incidents, Week } from '../../../../core/fleet.js';
import { plural } from '../../../../core/words.js';
import { IN_FULL, type OverviewData } from '../../overview/data.js';
import {
  MOST_WEEKS,
  causeInWords,
  clusterInWords,
  count,
  duration,
  failureRate,
  minuteOf,
  percent,
  unhealthyCounts,
} from '../../overview/words.js';
import { type Child, bullets, card, element, table } from '../dom.js';
import { MEASURES, figureOf, figuresOf } from './figures.js';
import { link, viewOfWeek } from './links.js';
import { causeRow, incidentRow, listOf, unhealthyRow } from './lists.js';

/** The rows that a list begins with. */
const FIRST = 5;

const FIGURE_COLUMNS = ['Deploys', 'Failed', 'Rate', 'Restore'];

const cellsOf = (figures: Figures): string[] => [
  count(figures.deploys),
  count(figures.failures),
  percent(failureRate(figures)),
  duration(figures.restoreSeconds),
];

const note = (text: string): HTMLElement => element('p', 'faint note-line', text);

function headlineOf(fleet: Fleet): string {
  if (!fleet.workloads) return 'No workload was found.';
  const counts = unhealthyCounts(fleet);
  const all = plural(fleet.workloads, 'workload');
  return counts ? `Of ${all}: ${counts}.` : `Of ${all}, none is known to be down, degraded or stuck.`;
}

function incidentsCard(title: string, { count: all, worst }: Incidents, first: number): HTMLElement {
  if (!all) return card(title, note('No deploy failed, and no invariant broke.'));
  const told = plural(all, 'incident');
  return card(
    title,
    note(worst.length < all ? `The worst ${worst.length} of ${told}, without repeats.` : `${told}, worst first.`),
    listOf(worst, first, incidentRow),
  );
}

function weeksCard(weeks: readonly Week[]): HTMLElement {
  const rows = weeks.toReversed().map((week) => [link('link', viewOfWeek(week), week.week), ...cellsOf(week)]);
  return card('By week', element('div', 'numbers', table(['Week of', ...FIGURE_COLUMNS], rows)));
}

function clustersCard({ clusters }: Fleet): HTMLElement {
  const rows = clusters.map((each) => [clusterInWords(each.cluster), count(each.workloads), ...cellsOf(each)]);
  return card('By cluster', element('div', 'numbers', table(['Cluster', 'Workloads', ...FIGURE_COLUMNS], rows)));
}

const basisOf = ({ pages }: OverviewData, weeks: readonly Week[]): string[] => [
  'A deploy is a change or a retry. It failed if it was aborted, failed or was rolled back, or if an error followed before the next update. One that has not ended counts as neither.',
  'An incident is a failed deploy or an error. Errors come first, by the share of the service that was lost and for how long; then the slowest to be restored.',
  `This file shows ${plural(Object.keys(pages).length, 'incident')} in full: the first ${IN_FULL} unhealthy workloads, the ${IN_FULL} worst incidents, and the worst of each of the ${IN_FULL} commonest causes. Any other has its stored finding, and the command that writes its page.`,
  `Times are in UTC, and weeks begin on Monday. The first and last may be partial.${weeks.length === MOST_WEEKS ? ` Only the latest ${MOST_WEEKS} are drawn.` : ''}`,
];

export function fleetView(data: OverviewData, weeks: readonly Week[]): Child[] {
  const { fleet } = data;
  const { unhealthy, causes, lastRecord, clusters } = fleet;
  const asOf = `As of the last record${lastRecord ? `, ${minuteOf(lastRecord)} UTC` : ''}. This page is not live.`;
  return [
    element('h2', '', headlineOf(fleet)),
    note(asOf),
    figuresOf(fleet, weeks),
    element(
      'div',
      'columns',
      card(
        'Unhealthy now',
        note(unhealthy.length ? 'Each as its own records end, worst first.' : 'None, as the records end.'),
        listOf(unhealthy, FIRST, unhealthyRow),
      ),
      incidentsCard('Worst incidents', fleet.incidents, FIRST),
    ),
    element(
      'div',
      'columns',
      causes.length
        ? card(
            'Commonest causes',
            listOf(causes, 8, (cause) => causeRow(cause, causes[0]?.count ?? 1)),
          )
        : null,
      weeks.length ? weeksCard(weeks) : null,
    ),
    element(
      'div',
      'columns',
      clusters.length > 1 ? clustersCard(fleet) : null,
      card('How to read this', bullets(basisOf(data, weeks))),
    ),
  ];
}

export const weekView = (week: Week): Child[] => [
  element('h2', '', `Week of ${week.week}`),
  element('div', 'figures', ...MEASURES.map((measure) => element('section', 'card', ...figureOf(measure, week)))),
  incidentsCard('Incidents', week.incidents, Infinity),
];

export const causeView = (cause: Cause): Child[] => [
  element('h2', '', causeInWords(cause)),
  incidentsCard('Incidents', cause, Infinity),
];
