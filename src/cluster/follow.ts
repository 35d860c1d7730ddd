// Lists and watches a cluster. When any watch cannot be resumed, all start again from one new listing.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../core/errors.js';
import type { RecordedEvent } from '../core/recording.js';
import { compareTimes, formatTime } from '../core/time.js';
import { type Api, Refusal, reasonOf } from './api.js';
import { now } from './clock.js';
import { type Listing, listAll } from './list.js';
import { type Reach, collectionsIn } from './resources.js';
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

function controller(): AbortController {
  const made = new AbortController();
  setMaxListeners(0, made.signal);
  return made;
}

/** Resolves once the first listing is told: from then on, nothing is missed without a gap. */
export async function followCluster(api: Api, reach: Reach, listener: Listener, start: AbortSignal): Promise<Follower> {
  const unusable = (error: unknown): never => {
    if (error instanceof InputError) throw error;
    const problem = error instanceof Refusal ? 'refuses' : 'cannot be reached';
    const reason = start.aborted ? 'no answer in time' : reasonOf(error);
    throw new InputError(`The cluster at ${api.server} ${problem}: ${reason}. Check the context and the options.`);
  };
  setMaxListeners(0, start);
  const collections = await collectionsIn(api, reach, start, listener.onNotice).catch(unusable);
  const opening = await listAll(api, collections, start).catch(unusable);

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
      const arrived = formatTime(now());
      const objects = listings.flatMap((listing) => listing.objects);
      listener.onListing(
        objects.map((object) => ({ type: 'ADDED', arrived, listed: true, object })),
        gap,
      );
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

  const running = run();
  return {
    outage,
    async stop() {
      whole.abort();
      round.abort();
      await running;
    },
  };
}
