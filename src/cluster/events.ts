// Follows a namespace's Events. They only explain, so a break in them is no gap in a recording.
import { setTimeout as sleep } from 'node:timers/promises';
import { part } from '../../parsers/kubernetes/schema.js';
import type { RecordedEvent } from '../core/recording.js';
import { formatTime } from '../core/time.js';
import type { Api } from './api.js';
import { now } from './clock.js';
import { asEvents, list } from './list.js';
import type { Collection } from './resources.js';
import { RETRY_MS, watch } from './watch.js';

const versionOf = ({ object }: RecordedEvent): number => Number(part(object.metadata).resourceVersion);

/** Resolves on the signal. A server keeps no cache of Events, so a quiet watch of them often cannot be resumed. */
export async function followEvents(
  api: Api,
  events: Collection,
  signal: AbortSignal,
  onEvent: (event: RecordedEvent) => void,
): Promise<void> {
  let told = 0;
  function tell(event: RecordedEvent): void {
    told = Math.max(told, versionOf(event));
    // They expire, which says nothing.
    if (event.type !== 'DELETED') onEvent(event);
  }
  while (!signal.aborted) {
    const listing = await list(api, events, {}, signal).catch(() => null);
    if (listing && !signal.aborted) {
      asEvents([listing], formatTime(now()))
        .filter((event) => versionOf(event) > told)
        .forEach(tell);
      await watch(api, listing, signal, tell).ended;
    }
    await sleep(RETRY_MS, null, { signal }).catch(() => null);
  }
}
