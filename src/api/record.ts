import { setTimeout as sleep } from 'node:timers/promises';
import { type ConnectOptions, connect } from '../cluster/api.js';
import { now } from '../cluster/clock.js';
import { runCommand } from '../cluster/command.js';
import { type Follower, followCluster } from '../cluster/follow.js';
import { type RecordingFile, createRecording } from '../cluster/recording-file.js';
import { inWords } from '../cluster/resources.js';
import type { Report } from '../core/report.js';
import { formatDuration, secondsBetween } from '../core/time.js';
import { findingOf } from '../policy/finding.js';
import { type CheckOptions, checkWith, policyOf } from './check.js';
import { type Awaited, type Target, awaitedIn, focusOn } from './common/awaited.js';
import { givenVersions } from './common/versions.js';

export interface RecordOptions extends ConnectOptions, Target {
  out: string;
  namespace?: string;
  allNamespaces?: boolean;
  selector?: string;
  /** In seconds. */
  timeout?: number;
  /** The user's Ctrl-C. */
  interrupt: AbortSignal;
  onNotice: (notice: string) => void;
  onProgress: (awaited: readonly Awaited[]) => void;
}

export interface Recorded {
  path: string;
  lines: number;
  awaited: Awaited[];
  /** Why this run cannot pass, whatever the recording shows. */
  trouble: string | null;
}

const POLL_MS = 1000;
/** Replaying takes at most one part in so many of the time, which leaves the rest for stamping arrivals. */
const POLL_SHARE = 10;
/** How long all must stay at rest: a command's last change may still be on its way. */
const QUIET_MS = 2000;
/** How long after the command a controller is given to begin an update. */
const BEGIN_MS = 10_000;
/** Watches end and resume all the time, and only a longer outage is worth a word. */
const NOTICED_SECONDS = 3;

/** Records while the command runs and its updates settle; with neither a command nor a target, until interrupted. */
export async function record(command: readonly string[], options: RecordOptions): Promise<Recorded> {
  const { out, timeout, interrupt, selector, onNotice } = options;
  const api = connect(options);
  const namespace = options.allNamespaces ? null : (options.namespace ?? api.namespace);
  const stop = new AbortController();
  const timer = timeout === undefined ? undefined : setTimeout(() => stop.abort(), timeout * 1000).unref();
  interrupt.addEventListener('abort', () => stop.abort());

  const file = await createRecording(out);
  // The error is thrown once the watches are closed.
  file.written.catch(() => stop.abort());
  const listener = { onEvent: file.event, onListing: file.listing, onNotice };
  const follower = await followCluster(api, { namespace, selector }, listener, stop.signal);
  const opening = file.lines();
  const look = (): Promise<Awaited[]> => awaitedIn(out, opening, options);
  const awaits = command.length > 0 || options.for !== undefined;
  onNotice(`Recording ${inWords(namespace)} to ${out}${awaits ? '' : ', until Ctrl-C'}.`);

  let failure: string | null;
  try {
    failure = await untilAtRest(command, { file, follower, look, awaits, stop: stop.signal }, options);
  } finally {
    clearTimeout(timer);
    await follower.stop();
  }
  if (stop.signal.aborted && !interrupt.aborted)
    failure = `The recording timed out after ${formatDuration(timeout ?? 0)}.`;
  else if (interrupt.aborted) failure = awaits ? 'The recording was interrupted.' : null;

  await file.flushed();
  const awaited = await look();
  for (const { workload, missed } of awaited) if (missed !== 'nothing') file.lateStart(workload);
  await file.end();
  return { path: out, lines: file.lines(), awaited, trouble: failure ?? (awaits ? nothingIn(awaited) : null) };
}

interface Session {
  file: RecordingFile;
  follower: Follower;
  look: () => Promise<Awaited[]>;
  awaits: boolean;
  stop: AbortSignal;
}

/** Resolves to what went wrong with the command, or null. */
async function untilAtRest(
  command: readonly string[],
  { file, follower, look, awaits, stop }: Session,
  options: RecordOptions,
): Promise<string | null> {
  const run: { failure?: string | null } = command.length ? {} : { failure: null };
  if (command.length) void runCommand(command, stop).then((failure) => Object.assign(run, { failure }));
  let awaited: Awaited[] = [];
  let seen = 0;
  let quietSince = Infinity;
  let wasDown = false;

  while (!stop.aborted && !run.failure) {
    const began = performance.now();
    if (file.lines() > seen) {
      seen = file.lines();
      await file.flushed();
      awaited = await look();
      options.onProgress(awaited);
    }
    const outage = follower.outage();
    const down = outage !== null && secondsBetween(outage.since, now()) > NOTICED_SECONDS;
    if (down !== wasDown) options.onNotice(down ? `Reconnecting: ${outage.why}.` : 'Connected again.');
    wasDown = down;

    const ready = awaits && run.failure === null && !outage && (awaited.length > 0 || options.for === undefined);
    quietSince = ready && awaited.every(({ resting }) => resting) ? Math.min(quietSince, began) : Infinity;
    if (began - quietSince >= (nothingIn(awaited) ? BEGIN_MS : QUIET_MS)) break;
    const pause = Math.max(POLL_MS, (performance.now() - began) * POLL_SHARE);
    await sleep(pause, null, { signal: stop }).catch(() => null);
  }
  return run.failure ?? null;
}

function nothingIn(awaited: readonly Awaited[]): string | null {
  if (awaited.some(({ missed }) => missed !== 'all')) return null;
  return awaited.length ? 'The update was over before the recording began.' : 'Nothing rolled out.';
}

/** The validated options of a gate, which requires the outcome `completed` unless it is told otherwise. */
export async function gateOf(options: Omit<CheckOptions, 'namespace'>): Promise<CheckOptions> {
  const { argoVersion, kubernetesVersion } = options;
  givenVersions(options);
  const { requireOutcome = ['completed'], ...policy } = (await policyOf(options)) ?? {};
  return { argoVersion, kubernetesVersion, policy: { ...policy, requireOutcome } };
}

/** `check`, on the awaited updates alone. */
export async function checkRecorded({ path, awaited, trouble }: Recorded, options: CheckOptions): Promise<Report> {
  const report = await checkWith([path], options, { focus: (whole) => focusOn(awaited, whole) });
  const message = trouble ?? nothingIn(awaited);
  if (message === null) return report;
  // Added after the policy is enforced, so that no ignore can make such a run pass.
  const finding = findingOf(['recording'], { rule: 'policy', message, facts: { requirement: 'recording' } });
  return { ...report, verdict: 'fail', findings: [finding, ...report.findings] };
}
