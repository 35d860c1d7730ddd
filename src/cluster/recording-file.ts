// Writes a recording: masked, and flushed line by line, so that it can be read at any moment.
import { appendFile, open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip, gzipSync } from 'node:zlib';
import { InputError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import {
  type EndReason,
  type GateFailure,
  RECORDING_API,
  RECORDING_FORMAT,
  type RecordedEvent,
} from '../core/recording.js';
import type { Verdict } from '../core/report.js';
import { type Instant, formatTime } from '../core/time.js';
import { now } from './clock.js';
import { createSelection } from './selection.js';

export interface Ending {
  reason: EndReason;
  /** Why the run cannot pass, whatever the recording shows. */
  trouble: string | null;
  /** The awaited workloads that had not come to rest, and how each stood. */
  waiting: { workload: string; state: string }[];
}

export interface RecordingFile {
  lines(): number;
  event: (event: RecordedEvent) => void;
  /** `gap` is the one that the listing ends. */
  listing: (events: RecordedEvent[], gap: { since: Instant; why: string } | null) => void;
  lateStart(workload: string): void;
  /** Resolves when all is written, and rejects as soon as anything cannot be. */
  written: Promise<void>;
  end(ending: Ending): Promise<void>;
}

export const headingOf = (started: string): object => ({
  apiVersion: RECORDING_API,
  kind: 'Recording',
  formatVersion: RECORDING_FORMAT,
  started,
});

/** `onLine` is given each line as it is written. */
export async function createRecording(path: string, onLine: (line: JsonObject) => void): Promise<RecordingFile> {
  const unwritable = ({ code }: NodeJS.ErrnoException): never => {
    throw new InputError(`Cannot write ${path} (${code}). Give --out another file.`);
  };
  const file = await open(path, 'w').catch(unwritable);
  const gzip = createGzip({ flush: constants.Z_SYNC_FLUSH });
  const output = file.createWriteStream();
  const written = pipeline(gzip, output).catch(unwritable);
  const { workloads, admit, forgetHeld } = createSelection();
  const started = formatTime(now());
  let lines = 0;

  function write(line: object): void {
    lines++;
    gzip.write(`${JSON.stringify(line)}\n`);
    onLine(line as JsonObject);
  }
  const note = (kind: string, fields: object): void => write({ apiVersion: RECORDING_API, kind, ...fields });

  write(headingOf(started));
  return {
    lines: () => lines,
    event: (event) => admit(event).forEach(write),
    listing(events, gap) {
      forgetHeld();
      // First, so that the gap also names the workloads that were made during it.
      const admitted = events.flatMap(admit);
      const until = events[0]?.arrived ?? formatTime(now());
      if (gap) note('Gap', { since: formatTime(gap.since), until, why: gap.why, workloads: [...workloads] });
      admitted.forEach(write);
    },
    lateStart: (workload) => note('Gap', { until: started, why: 'the update began before it', workloads: [workload] }),
    written,
    end(ending) {
      note('End', { at: formatTime(now()), ...ending, workloads: [...workloads] });
      gzip.end();
      return written;
    },
  };
}

/** Adds the verdict to a recording that has ended. */
export function noteVerdict(path: string, verdict: Verdict, failures: readonly GateFailure[]): Promise<void> {
  const note = { apiVersion: RECORDING_API, kind: 'Gate', at: formatTime(now()), verdict, failures };
  return appendFile(path, gzipSync(`${JSON.stringify(note)}\n`));
}
