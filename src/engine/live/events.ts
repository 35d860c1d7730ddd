// What a replay shows, as the events of a live display. A replay is run again with each new record, so each event has
// a key by which it is told only once.
import { blockerAt, blockerInBrief } from '../../core/blockers.js';
import { describeDecision } from '../../core/describe.js';
import type { Frame } from '../../core/frame.js';
import type { LiveEvent } from '../../core/live-event.js';
import type { Finding, Health } from '../../core/report.js';
import { type Instant, timeOrNull, wholeSecond } from '../../core/time.js';
import { plural } from '../../core/words.js';

export interface KeyedEvent {
  key: string;
  event: LiveEvent;
}

export function healthInWords({ status, available, desired, blocker }: Health): string {
  const pods = available === null || desired === null ? '' : `, ${available} of ${plural(desired, 'pod')}`;
  return `${status}${pods}${blocker ? `: ${blockerInBrief(blocker)}` : ''}`;
}

export const healthEvent = (workload: string, health: Health, at: Instant | null): LiveEvent => ({
  time: timeOrNull(at),
  workload,
  type: 'health',
  message: healthInWords(health),
  health,
});

export function eventsInFrames(workload: string, frames: readonly Frame[]): KeyedEvent[] {
  const events: KeyedEvent[] = [];
  let before: Frame | undefined;
  for (const frame of frames) {
    const { at, progress, capacity, health: status } = frame;
    const second = at && wholeSecond(at);
    const tell = (type: LiveEvent['type'], key: string, message: string): void =>
      void events.push({ key: `${type} ${key}`, event: { time: timeOrNull(at), workload, type, message } });

    if (
      progress &&
      (progress.key !== before?.progress?.key || progress.outcome !== before.progress.outcome) &&
      frame.update !== null &&
      // One that was over before the records begin is no news.
      progress.endedAt !== null
    ) {
      const name = progress.revision ? `revision ${progress.revision}` : 'the update';
      tell(
        'update',
        `${frame.update} ${progress.outcome} ${second}`,
        `${name}: ${progress.outcome}. ${progress.reason ?? ''}`.trim(),
      );
    }
    for (const { seen } of frame.decisions) {
      if (seen.kind === 'step' || seen.target === 'weight')
        tell(seen.kind === 'step' ? 'step' : 'weight', `${seen.to} ${second}`, describeDecision(seen));
    }
    for (const event of frame.events)
      if (event.type === 'action' && event.action === 'reroute') tell('weight', `${event.ref.record}`, event.text);
    if (status !== before?.health && status !== 'unknown') {
      const health = {
        status,
        available: capacity.available,
        desired: capacity.desired,
        blocker: blockerAt(frame, at)?.blocker ?? null,
      };
      events.push({ key: `health ${status} ${second}`, event: healthEvent(workload, health, at) });
    }
    before = frame;
  }
  return events;
}

/** A live record has no end. */
const soFar = (message: string): string =>
  message.replace(/,? (?:and still did )?(?:when|until) the record ends/, ' so far');

export function findingEvent(
  workload: string,
  type: 'opened' | 'closed' | 'withdrawn',
  finding: Finding,
  now: Instant | null,
): LiveEvent {
  const time = { opened: finding.from, closed: finding.to, withdrawn: null }[type] ?? timeOrNull(now);
  return { time, workload, type, message: `${finding.severity} ${finding.rule}: ${soFar(finding.message)}`, finding };
}
