// What last set the controller in motion: an action, and the failed metric behind an automatic one.
import type { SourceNote } from '../core/events.js';
import type { Frame } from '../core/frame.js';
import { secondsBetween } from '../core/time.js';
import { type RawEvidence, cite } from './rule.js';

export interface Triggers {
  failedMetric: SourceNote | null;
  latest: SourceNote[];
}

/** An action longer ago than this is no longer offered as what set a finding off. */
const TRIGGER_SECONDS = 3600;

export const noTriggers = (): Triggers => ({ failedMetric: null, latest: [] });

export function noteTriggers(triggers: Triggers, { events }: Frame): void {
  for (const event of events) {
    if (event.type === 'analysis' && event.level === 'metric' && event.phase !== 'Successful')
      triggers.failedMetric = event;
    if (event.type !== 'action' || ['evict', 'delete-pod', 'reroute'].includes(event.action)) continue;
    triggers.latest = event.automatic && triggers.failedMetric ? [triggers.failedMetric, event] : [event];
    triggers.failedMetric = null;
  }
}

export const triggersBefore = ({ latest }: Triggers, frame: Frame): RawEvidence[] =>
  latest.filter(({ at }) => secondsBetween(at, frame.at) <= TRIGGER_SECONDS).map((note) => cite('trigger', note));
