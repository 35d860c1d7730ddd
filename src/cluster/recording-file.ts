// Writes a recording: masked, and flushed line by line, so that it can be read at any moment.
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { constants, createGzip } from 'node:zlib';
import { mask } from '../../parsers/input/mask.js';
import { readObject } from '../../parsers/kubernetes/object.js';
import { InputError } from '../core/errors.js';
import { subjectOf } from '../core/observation.js';
import { RECORDING_API, RECORDING_FORMAT, type RecordedEvent } from '../core/recording.js';
import { type Instant, formatTime } from '../core/time.js';
import { namesWorkload } from '../engine/subjects.js';
import { now } from './clock.js';

export interface RecordingFile {
  lines(): number;
  event: (event: RecordedEvent) => void;
  /** `gap` is the one that the listing ends. */
  listing: (events: RecordedEvent[], gap: { since: Instant; why: string } | null) => void;
  lateStart(workload: string): void;
  /** Resolves when all is written, and rejects as soon as anything cannot be. */
  written: Promise<void>;
  /** Resolves when the lines so far can be read from the file. */
  flushed(): Promise<void>;
  end(): Promise<void>;
}

export const headingOf = (started: string): object => ({
  apiVersion: RECORDING_API,
  kind: 'Recording',
  formatVersion: RECORDING_FORMAT,
  started,
});

export async function createRecording(path: string): Promise<RecordingFile> {
  const unwritable = ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError(`Cannot write ${path} (${code}). Give --output another file.`);
  };
  const file = await open(path, 'w').catch(unwritable);
  const gzip = createGzip({ flush: constants.Z_SYNC_FLUSH });
  const output = file.createWriteStream();
  const written = pipeline(gzip, output).catch(unwritable);
  const workloads = new Set<string>();
  /** The latest of each object whose workload has not been seen: it is not selected, or its watch is behind. */
  const held = new Map<string, Map<string, RecordedEvent>>();
  const started = formatTime(now());
  let lines = 0;

  function write(line: object): void {
    lines++;
    gzip.write(`${JSON.stringify(line)}\n`);
  }
  const note = (kind: string, fields: object): void => write({ apiVersion: RECORDING_API, kind, ...fields });

  /** The lines to write now. */
  function admit(event: RecordedEvent): RecordedEvent[] {
    const reading = readObject(mask(event.object) as RecordedEvent['object']);
    if (reading === 'unrelated') return [];
    // `check` will say what is wrong with it.
    if ('skipped' in reading) return [event];
    const { subjects, object } = reading;
    const own = subjectOf(object.kind, object.namespace, object.name);
    if (namesWorkload(own)) {
      const waiting = [...(held.get(own)?.values() ?? [])];
      workloads.add(own);
      held.delete(own);
      return [event, ...waiting];
    }
    if (subjects.some((subject) => workloads.has(subject) || !namesWorkload(subject))) return [event];
    for (const subject of subjects) {
      const waiting = held.get(subject) ?? new Map<string, RecordedEvent>();
      if (event.type === 'DELETED') waiting.delete(own);
      else waiting.set(own, event);
      held.set(subject, waiting);
    }
    return [];
  }

  write(headingOf(started));
  return {
    lines: () => lines,
    event: (event) => admit(event).forEach(write),
    listing(events, gap) {
      held.clear();
      // First, so that the gap also names the workloads that were made during it.
      const admitted = events.flatMap(admit);
      const until = events[0]?.arrived ?? formatTime(now());
      if (gap) note('Gap', { since: formatTime(gap.since), until, why: gap.why, workloads: [...workloads] });
      admitted.forEach(write);
    },
    lateStart: (workload) => note('Gap', { until: started, why: 'the update began before it', workloads: [workload] }),
    written,
    async flushed() {
      while (gzip.writableLength + gzip.readableLength + output.writableLength > 0)
        await Promise.race([written, sleep(5)]);
    },
    end() {
      gzip.end();
      return written;
    },
  };
}
