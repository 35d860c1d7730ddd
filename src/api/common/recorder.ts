// A cluster's writes, into a recording and a live engine at once.
import { decodeBatch } from '../../../parsers/decode.js';
import { newSource } from '../../../parsers/input/records.js';
import type { Api } from '../../cluster/api.js';
import { now } from '../../cluster/clock.js';
import { followCluster } from '../../cluster/follow.js';
import { type RecordingFile, createRecording } from '../../cluster/recording-file.js';
import type { Reach } from '../../cluster/resources.js';
import type { LiveEvent } from '../../core/live-event.js';
import type { Policy } from '../../core/policy.js';
import type { InputRecord } from '../../core/record.js';
import { type Instant, secondsBetween } from '../../core/time.js';
import type { LiveEngine } from '../../engine/live/engine.js';
import { lastNews, liveEngine } from './live.js';
import type { VersionOptions } from './versions.js';

export interface RecorderOptions extends VersionOptions {
  out: string;
  /** What findings call the file. */
  label?: string;
  reach: Reach;
  policy: Policy | undefined;
  inScope: (id: string) => boolean;
  onNotice: (notice: string) => void;
}

export interface Recorder {
  file: RecordingFile;
  engine: LiveEngine;
  /** The first listing: its time, and the line at which it ends. */
  opening: { at: Instant; lines: number };
  /** Replays what has come since the last call. It rejects if the file cannot be written. */
  look(): Promise<{ events: LiveEvent[]; connected: boolean }>;
  /** Ends the watches, and replays the rest. */
  stop(): Promise<LiveEvent[]>;
}

/** Watches end and resume all the time, and only a longer outage is worth a word. */
const NOTICED_SECONDS = 3;

export const reachOf = (
  api: Api,
  options: { namespace?: string; allNamespaces?: boolean; selector?: string },
): Reach => ({
  namespace: options.allNamespaces ? null : (options.namespace ?? api.namespace),
  selector: options.selector,
});

/** Resolves once all is listed. `start` gives that up. */
export async function startRecorder(api: Api, options: RecorderOptions, start: AbortSignal): Promise<Recorder> {
  const { out, label = out, reach, onNotice } = options;
  const source = newSource(0, label, 'records');
  const engine = liveEngine([source], options);
  const unread: InputRecord[] = [];
  const file = await createRecording(out, (content) => {
    const line = ++source.lines;
    unread.push({ source: source.id, line, record: line, content, time: null, origin: null });
  });
  let unwritable: Error | null = null;
  file.written.catch((error: Error) => {
    unwritable = error;
  });
  const follower = await followCluster(api, reach, { onEvent: file.event, onListing: file.listing, onNotice }, start);
  let wasDown = false;

  async function read(): Promise<void> {
    for (const decoded of await decodeBatch(unread.splice(0), 'records'))
      if (Array.isArray(decoded)) for (const observation of decoded) engine.add(observation);
  }

  /** While a watch is down, nothing shows that a wait goes on. */
  const clock = (): Instant => follower.outage()?.since ?? now();

  return {
    file,
    engine,
    opening: { at: now(), lines: file.lines() },
    async look() {
      if (unwritable) throw unwritable;
      const outage = follower.outage();
      const isDown = outage !== null && secondsBetween(outage.since, now()) > NOTICED_SECONDS;
      if (isDown !== wasDown) onNotice(isDown ? `Reconnecting: ${outage.why}.` : 'Connected again.');
      wasDown = isDown;
      await read();
      return { events: engine.look(clock()), connected: !outage };
    },
    async stop() {
      await follower.stop();
      await read();
      return lastNews(engine, clock());
    },
  };
}
