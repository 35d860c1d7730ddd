// Lists of workloads, incidents and causes, each row of which is a link.
import type { Cause, Incident, Unhealthy } from '../../../../core/fleet.js';
import { plural } from '../../../../core/words.js';
import { availableInWords } from '../../../health.js';
import { causeInWords, count, duration, minuteOf } from '../../overview/words.js';
import { type Child, badge, button, element } from '../dom.js';
import { link, viewOfCause, viewOfIncident } from './links.js';

const MORE = 50;

/** Rows are made only as they are asked for. */
export function listOf<T>(items: readonly T[], first: number, rowOf: (item: T) => HTMLElement): HTMLElement {
  const rows = element('div', 'rows');
  const more = button('control more', () => extend(MORE)[0]?.focus());
  function extend(by: number): HTMLElement[] {
    const added = items.slice(rows.childElementCount, rows.childElementCount + by).map(rowOf);
    rows.append(...added);
    const left = items.length - rows.childElementCount;
    more.textContent = left > MORE ? `Show ${MORE} more of ${count(left)}` : `Show ${left} more`;
    if (!left) more.remove();
    return added;
  }
  const list = element('div', '', rows, more);
  extend(first);
  return list;
}

export const workloadOf = ({ workload }: Incident): string => workload ?? 'The controller';

export const clusterTag = ({ cluster }: Incident): Child => cluster && element('span', 'cluster', cluster);

export const incidentBadge = ({ error }: Incident): HTMLElement =>
  error ? badge('error') : badge('warning', 'failed');

export const unhealthyBadge = ({ health }: Unhealthy): HTMLElement =>
  health === 'down' || health === 'degraded' ? badge(health) : badge('', 'stuck');

export function restoreInWords({ restore }: Incident): string {
  if (!restore) return '';
  return restore.seconds === null ? 'not restored' : `restored in ${duration(restore.seconds)}`;
}

const entry = (incident: Incident, mark: HTMLElement, text: string | null, facts: string[]): HTMLElement =>
  link(
    'entry',
    viewOfIncident(incident),
    mark,
    element('span', 'name', element('strong', '', workloadOf(incident)), ' ', clusterTag(incident)),
    element('span', 'said', text ?? 'The records do not show why.'),
    element('span', 'when faint', facts.filter(Boolean).join(' · ')),
  );

export const incidentRow = (incident: Incident): HTMLElement =>
  entry(incident, incidentBadge(incident), incident.message, [minuteOf(incident.at), restoreInWords(incident)]);

export const unhealthyRow = (each: Unhealthy): HTMLElement =>
  entry(each.incident, unhealthyBadge(each), each.incident.message, [
    availableInWords(each),
    each.lastSeen ? `last seen ${minuteOf(each.lastSeen)}` : '',
  ]);

export function causeRow(cause: Cause, most: number): HTMLElement {
  const share = element('i', '');
  share.style.width = `${(100 * cause.count) / most}%`;
  return link(
    'reason',
    viewOfCause(cause),
    element('span', '', causeInWords(cause)),
    element('span', 'faint', count(cause.count), cause.workloads ? ` in ${plural(cause.workloads, 'workload')}` : null),
    element('span', 'share', share),
  );
}
