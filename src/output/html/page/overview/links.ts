// The overview's views, as links.
import type { Cause, Incident, Week } from '../../../../core/fleet.js';
import { keyOfCause } from '../../overview/words.js';
import { type Child, element } from '../dom.js';
import { type View, linkTo } from '../view.js';

export const link = (className: string, view: View, ...children: Child[]): HTMLAnchorElement =>
  Object.assign(element('a', className, ...children), { href: linkTo(view) });

export const viewOfIncident = ({ cluster, workload, id, finding }: Incident): View => ({
  cluster: cluster ?? '',
  workload: workload ?? '',
  incident: id,
  finding: finding ?? '',
});

export const viewOfCause = (cause: Cause): View => ({ cause: keyOfCause(cause) });

export const viewOfWeek = ({ week }: Week): View => ({ week });
