// Decides which of a replay's events and findings are news.
//
// The last records so far may be half a sync, or ahead of another watch, and so show what the next ones explain away.
// Something is therefore told only once two looks in a row have shown it.
import type { LiveEvent } from '../../core/live-event.js';
import type { Finding, Health, Severity, Workload } from '../../core/report.js';
import type { Instant } from '../../core/time.js';
import { type KeyedEvent, findingEvent, healthEvent } from './events.js';

export interface Announced {
  /** The keys that the last look showed, and whether each has been told. */
  events: Map<string, boolean>;
  findings: Map<string, { finding: Finding; told: 'nothing' | 'opened' | 'closed'; as: Severity | null }>;
  /** The last health that was told, and the one that the last look showed. */
  health: { told: string | null; shown: string | null };
}

export const nothingAnnounced = (): Announced => ({
  events: new Map(),
  findings: new Map(),
  health: { told: null, shown: null },
});

/** Something is waiting for its second look. */
export const hasPending = ({ events, findings, health }: Announced): boolean =>
  health.told !== health.shown ||
  [...events.values()].includes(false) ||
  [...findings.values()].some(
    ({ finding, told, as }) =>
      told === 'nothing' || (finding.severity === 'error' && as !== 'error') || (told === 'opened' && !finding.ongoing),
  );

const healthKey = ({ status, blocker }: Health): string => `${status} ${blocker?.reason}`;

export function announce(
  announced: Announced,
  { id, findings, health }: Workload,
  shown: readonly KeyedEvent[],
  now: Instant | null,
): LiveEvent[] {
  const news: LiveEvent[] = [];
  function tell(event: LiveEvent): void {
    if (event.health && healthKey(event.health) === announced.health.told) return;
    if (event.health) announced.health.told = healthKey(event.health);
    news.push(event);
  }

  const events = new Map<string, boolean>();
  for (const { key, event } of shown) {
    if (announced.events.get(key) === false && !events.has(key)) tell(event);
    events.set(key, announced.events.has(key));
  }
  announced.events = events;

  // The clock alone can change it, as when a pod has had its time to start.
  if (announced.health.shown === healthKey(health) && ![...events.values()].includes(false))
    tell(healthEvent(id, health, now));
  announced.health.shown = healthKey(health);

  const before = announced.findings;
  announced.findings = new Map();
  for (const finding of findings) {
    const last = before.get(finding.id);
    let told = last?.told ?? 'nothing';
    let as = last?.as ?? null;
    // It opens again if it has become an error.
    if (
      last &&
      (as === null || (as !== 'error' && finding.severity === 'error' && last.finding.severity === 'error'))
    ) {
      news.push(findingEvent(id, 'opened', finding, now));
      told = 'opened';
      as = finding.severity;
    }
    if (told === 'opened' && !finding.ongoing && !last?.finding.ongoing) {
      news.push(findingEvent(id, 'closed', finding, now));
      told = 'closed';
    }
    announced.findings.set(finding.id, { finding, told, as });
  }
  for (const [key, { finding, told }] of before) {
    if (told !== 'nothing' && !announced.findings.has(key)) news.push(findingEvent(id, 'withdrawn', finding, now));
  }
  return news;
}
