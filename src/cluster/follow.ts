// Lists and watches a cluster. When any watch cannot be resumed, all start again from one new listing.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RecordedEvent } from '../core/recording.js';
import { compareTimes, formatTime } from '../core/time.js';
import { type Api, unusable } from './api.js';
import { now } from './clock.js';
import { followEvents } from './events.js';
import { type Listing, asEvents, listAll } from './list.js';
import { EVENTS, type Reach, isSame, watchableIn } from './resources.js';
import { type Outage, RETRY_MS, type Watch, watch } from './watch.js';

export interface Listener {
  onEvent: (event: RecordedEvent) => void;
  /** Everything as it stands, at the start and after each gap. It is empty if the gap lasts to the end. */
  onListing: (events: RecordedEvent[], gap: Outage | null) => void;
  onNotice: (notice: string) => void;
}

export interface Follower {
  /** The oldest that still lasts. */
  outage(): Outage | null;
  stop(): Promise<void>;
}

const LAST_CHANCE_MS = 3000;
const POLL_MS = 100;

function controller(): AbortController {
  const made = new AbortController();
  setMaxListeners(0, made.signal);
  return made;
}

/** Resolves once the first listing is told: from then on, nothing is missed without a gap. */
export async function followCluster(api: Api, reach: Reach, listener: Listener, start: AbortSignal): Promise<Follower> {
  const giveUp = (error: unknown): never => {
    throw unusable(api, error, start.aborted ? 'no answer in time' : undefined);
  };
  setMaxListeners(0, start);
  const watchable = await watchableIn(api, reach, start, listener.onNotice).catch(giveUp);
  const events = watchable.find((each) => isSame(each, EVENTS));
  const collections = watchable.filter((each) => each !== events);
  const opening = await listAll(api, collections, start).catch(giveUp);

  const whole = controller();
  let round = controller();
  let watches: Watch[] = [];
  let gap: Outage | null = null;
  const outage = (): Outage | null =>
    gap ?? watches.flatMap((each) => each.outage() ?? []).sort((a, b) => compareTimes(a.since, b.since))[0] ?? null;

  async function listAgain(): Promise<Listing[] | null> {
    while (!whole.signal.aborted) {
      const listings = await listAll(api, collections, whole.signal).catch(() => null);
      if (listings) return whole.signal.aborted ? null : listings;
      await sleep(RETRY_MS, null, { signal: whole.signal }).catch(() => null);
    }
    return null;
  }

  async function run(): Promise<void> {
    for (let listings: Listing[] | null = opening; listings; listings = await listAgain()) {
      listener.onListing(asEvents(listings, formatTime(now())), gap);
      gap = null;
      round = controller();
      watches = listings.map((listing) => watch(api, listing, round.signal, listener.onEvent));
      const first = await Promise.race(watches.map((each) => each.ended.then(() => each)));
      const oldest = outage();
      gap = oldest && { since: oldest.since, why: (first.outage() ?? oldest).why };
      round.abort();
    }
    if (gap) listener.onListing([], gap);
  }

  const running = Promise.all([run(), events && followEvents(api, events, whole.signal, listener.onEvent)]);
  return {
    outage,
    async stop() {
      // A gap voids all since it began, so a watch that is only slow is given a moment to catch up.
      for (let waited = 0; outage() && waited < LAST_CHANCE_MS; waited += POLL_MS) await sleep(POLL_MS);
      whole.abort();
      round.abort();
      await running;
    },
  };
}
