// What the overview is given. It is plain JSON.
import type { Fleet, Incident } from '../../../core/fleet.js';
import type { PageData } from '../data.js';

export interface OverviewData {
  fleet: Fleet;
  /** The flags that narrow it, as they would be typed. */
  scope: string;
  /** The database's path, as given. */
  db: string;
  /** It has named clusters beside the one with no name, which no flag can then choose. */
  mixed: boolean;
  /** The incidents that are shown in full, by `keyOfIncident`. */
  pages: Record<string, PageData>;
  notices: string[];
}

export const keyOfIncident = ({ cluster, workload, id }: Pick<Incident, 'cluster' | 'workload' | 'id'>): string =>
  JSON.stringify([cluster, workload, id]);

/** The incidents that are shown in full: so many of the unhealthy, of the worst, and of the causes. */
export const IN_FULL = 10;

/** In the order in which the overview lists them, and without repeats. */
export function shownInFull({ unhealthy, incidents, causes }: Fleet): Incident[] {
  const lists = [
    unhealthy.map(({ incident }) => incident),
    incidents.worst,
    causes.flatMap(({ worst }) => worst.slice(0, 1)),
  ];
  const chosen = lists.flatMap((list) => list.slice(0, IN_FULL)).filter(({ workload }) => workload !== null);
  return [...new Map(chosen.map((incident) => [keyOfIncident(incident), incident])).values()];
}
