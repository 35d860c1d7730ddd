// One incident: in full if the file has it, and otherwise as it is stored.
import type { Incident, Unhealthy } from '../../../../core/fleet.js';
import { sentence } from '../../../../core/words.js';
import { availableInWords } from '../../../health.js';
import { stated } from '../../../phrases.js';
import { type OverviewData, keyOfIncident } from '../../overview/data.js';
import { commandFor, minuteOf } from '../../overview/words.js';
import { type Child, card, element, fill, table, terms } from '../dom.js';
import { type SectionView, showSection } from '../section.js';
import { incidentBadge, restoreInWords, unhealthyBadge, workloadOf } from './lists.js';

function storedView(incident: Incident, unhealthy: Unhealthy | undefined): Child[] {
  const { message, revision, at, why, advice, evidence } = incident;
  const rows = evidence.map(({ time, role, shows, path, line }) => [
    time?.slice(11, 19) ?? '',
    element('span', role, role),
    element('span', '', shows, element('span', 'place faint', `${path}:${line}`)),
  ]);
  return [
    element(
      'p',
      'subject',
      unhealthy ? unhealthyBadge(unhealthy) : incidentBadge(incident),
      element('strong', '', workloadOf(incident)),
      unhealthy ? availableInWords(unhealthy) : null,
    ),
    element('h2', '', message === null ? 'The records do not show why.' : sentence(message)),
    terms(
      stated({
        Began: at && `${minuteOf(at)} UTC`,
        Revision: revision,
        Why: why,
        Do: advice,
        'Failed deploy': restoreInWords(incident),
      }),
    ),
    rows.length ? card('Evidence', table(['UTC', 'Role', 'What the line shows'], rows)) : null,
  ];
}

function commandCard(title: string, command: string): HTMLElement {
  // A line would otherwise break at the hyphens of a flag.
  const words = command.split(/( )/).map((word) => (word === ' ' ? word : element('span', '', word)));
  return card(title, element('pre', 'command', ...words));
}

/** `host` is in the document, so that a chart can measure it. */
export function showIncident(host: HTMLElement, incident: Incident, data: OverviewData): SectionView | undefined {
  const command = commandFor(incident, data);
  const page = data.pages[keyOfIncident(incident)];
  const section = page?.sections[0];
  const unhealthy = data.fleet.unhealthy.find((each) => each.incident === incident);
  if (!section) {
    fill(
      host,
      ...storedView(incident, unhealthy),
      commandCard('This file has only the stored finding. For the whole incident, run', command),
    );
    return undefined;
  }
  const body = element('div', '');
  const notices = page.notices.map((notice) => element('p', 'notice', notice));
  // The section speaks of the workload's health when its records end, and of the last update in the stretch.
  const told = [incident.message === section.headline ? null : incident.message, restoreInWords(incident)];
  const lead = [`Began ${minuteOf(incident.at)} UTC`, ...told].filter(Boolean).join(' · ');
  fill(
    host,
    unhealthy ? null : element('p', 'lead', incidentBadge(incident), ' ', lead),
    ...notices,
    body,
    commandCard('For this incident as a page of its own, run', command),
  );
  return showSection(body, section, page.lines);
}
