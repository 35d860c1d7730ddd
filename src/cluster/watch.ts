// One collection's watch, resumed for as long as the server can resume it.
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import split from 'split2';
import { InputError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { RecordedEvent } from '../core/recording.js';
import { type Instant, SECOND, formatTime } from '../core/time.js';
import { type Api, Refusal, SILENCE_SECONDS, Silence, isRefusal, reasonOf } from './api.js';
import { now } from './clock.js';
import type { Listing } from './list.js';

type WatchEvent =
  | { type: RecordedEvent['type'] | 'BOOKMARK'; object: JsonObject & { metadata: { resourceVersion: string } } }
  | { type: 'ERROR'; object: { code: number; message: string; details?: { retryAfterSeconds?: number } } };

export interface Outage {
  since: Instant;
  why: string;
}

export interface Watch {
  outage(): Outage | null;
  /** Resolves when the server no longer has the events to resume from (410 Gone), or on the signal. */
  ended: Promise<void>;
}

export const RETRY_MS = 1000;
const LONGEST_RETRY_MS = 16_000;
/** The server ends a watch before its silence can be taken for a dead connection. */
const WATCH_SECONDS = String(SILENCE_SECONDS - 15);
/** How long a resumed watch is given to catch up, or to say that it cannot. */
const CATCH_UP = SECOND;

export function watch(api: Api, listing: Listing, signal: AbortSignal, onEvent: (event: RecordedEvent) => void): Watch {
  const { path, query, name } = listing.collection;
  let { resourceVersion } = listing;
  let heard = now();
  let outage: Outage | null = null;
  let backoff = RETRY_MS;
  /** Null while there is no connection. */
  let caughtUp: Instant | null = null;
  const current = (): Outage | null => (caughtUp !== null && now() > caughtUp ? null : outage);

  function take(event: WatchEvent): void {
    if (event.type === 'ERROR')
      throw new Refusal(event.object.code, event.object.message, event.object.details?.retryAfterSeconds);
    const { type, object } = event;
    heard = now();
    resourceVersion = object.metadata.resourceVersion;
    backoff = RETRY_MS;
    const since = current()?.since ?? heard;
    if (type === 'BOOKMARK' || signal.aborted) return;
    onEvent({ type, arrived: formatTime(heard), ...(heard - since > 2n * CATCH_UP && { late: true }), object });
  }

  async function follow(): Promise<void> {
    const resumed = { watch: 'true', allowWatchBookmarks: 'true', timeoutSeconds: WATCH_SECONDS, resourceVersion };
    const why = `the watch on ${name} has not begun`;
    // While the server throttles it or a plug-in logs in, silence does not mean that nothing happens.
    const slow = setTimeout(() => {
      outage ??= { since: heard, why };
    }, RETRY_MS);
    const response = await api.get(path, { ...query, ...resumed }, signal).finally(() => clearTimeout(slow));
    caughtUp = now() + CATCH_UP;
    // A broken connection surfaces in the loop. The promise form would hide what `take` throws behind an AbortError.
    const events: AsyncIterable<WatchEvent> = pipeline(response, split(JSON.parse), () => undefined);
    for await (const event of events) take(event);
  }

  async function run(): Promise<void> {
    while (!signal.aborted) {
      const began = now();
      const error: unknown = await follow().catch((failure: unknown) => failure);
      if (signal.aborted) return;
      // A server that was restored from a backup has yet to reach the version.
      const ahead = isRefusal(error, 504) && error.message.includes('Too large resource version');
      const gone = ahead || isRefusal(error, 410);
      const how = gone
        ? `could not be resumed (${ahead ? 'the server is at an older version' : '410 Gone'})`
        : `broke (${error ? reasonOf(error) : 'it was closed'})`;
      const since = current()?.since ?? (error instanceof Silence ? heard : now());
      outage = { since, why: `the watch on ${name} ${how}` };
      caughtUp = null;
      if (gone) return;
      // Asking again soon would add to a server's load, or run a credential plug-in each time.
      const refused = error instanceof Refusal || error instanceof InputError;
      const asked = error instanceof Refusal ? (error.retryAfter ?? 0) * 1000 : 0;
      const least = now() - began < SECOND ? RETRY_MS : 0;
      const pause = refused ? Math.max(backoff, asked) : least;
      backoff = refused ? Math.min(2 * backoff, LONGEST_RETRY_MS) : RETRY_MS;
      await sleep(pause, null, { signal }).catch(() => null);
    }
  }

  return { outage: current, ended: run() };
}
