import { type ConnectOptions, connect } from '../cluster/api.js';
import { now } from '../cluster/clock.js';
import { runCommand } from '../cluster/command.js';
import type { Ending } from '../cluster/recording-file.js';
import { inWords } from '../cluster/resources.js';
import type { LiveEvent } from '../core/live-event.js';
import { matchesWorkload, namesOf } from '../core/pattern.js';
import { type Instant, formatDuration, formatTime, secondsBetween } from '../core/time.js';
import { listed } from '../core/words.js';
import { keepLooking } from './common/live.js';
import { reachOf, startRecorder } from './common/recorder.js';
import type { VersionOptions } from './common/versions.js';
import {
  type AwaitedWorkload,
  type Opening,
  awaitedIn,
  lastStateOf,
  nothingIn,
  stateOf,
  yetToCome,
} from './gate/awaited.js';
import { type EndOptions, type Look, createEnder } from './gate/ending.js';
import { bearsOn, isInherited } from './gate/focus.js';
import { type Manifests, absentFrom, placeIn, readManifests } from './gate/manifests.js';

export interface RecordOptions extends ConnectOptions, VersionOptions, EndOptions {
  out: string;
  namespace?: string;
  allNamespaces?: boolean;
  selector?: string;
  /** The user's Ctrl-C. */
  interrupt: AbortSignal;
  onNotice: (notice: string) => void;
  /** Of the awaited workloads. */
  onEvent: (event: LiveEvent) => void;
}

export interface Recorded extends Ending {
  path: string;
  lines: number;
  /** Null for all. */
  namespace: string | null;
  began: Instant;
  awaited: AwaitedWorkload[];
  manifests: Manifests | null;
}

/** Records while the command runs and its updates settle; with neither a command nor a target, until interrupted. */
export async function record(command: readonly string[], options: RecordOptions): Promise<Recorded> {
  const { out, timeout, interrupt, onlyIn, policy, onNotice } = options;
  const started = now();
  const api = connect(options);
  const reach = reachOf(api, options);
  const { namespace } = reach;
  const manifests = onlyIn ? await readManifests(onlyIn, namespace, onNotice) : null;
  const inScope = (id: string): boolean =>
    (options.for === undefined || matchesWorkload(options.for, id)) &&
    (!manifests || placeIn(manifests, [id]) !== undefined);
  const inTime = timeout === undefined ? interrupt : AbortSignal.any([interrupt, AbortSignal.timeout(timeout * 1000)]);
  const recorder = await startRecorder(api, { ...options, reach, policy, inScope }, inTime);
  const awaits = command.length > 0 || options.for !== undefined || manifests !== null;
  // This look has only the listing, since the command has yet to run.
  await recorder.look();
  const opening: Opening = {
    ...recorder.opening,
    available: new Map(recorder.engine.workloads().map(({ workload }) => [workload.id, workload.health.available])),
  };
  onNotice(
    `Recording ${inWords(namespace)} in context ${api.context}, at ${api.server}, to ${out}${awaits ? '' : ', until Ctrl-C'}.`,
  );

  const running = new AbortController();
  const run: Pick<Look, 'failure'> = { failure: awaits && !command.length ? null : undefined };
  if (command.length) void runCommand(command, running.signal).then((failure) => Object.assign(run, { failure }));
  const needsUpdate =
    !command.length || options.image !== undefined || (options.for !== undefined && !options.allowNoChange);
  const began = opening.at;
  const awaitedNow = (): AwaitedWorkload[] => awaitedIn(recorder.engine.workloads(), opening, options);
  const ender = createEnder(options);
  const tell = progressTeller(options, began);

  let isCommandRunning = false;
  const ended = await keepLooking(async () => {
    const { events, connected } = await recorder.look();
    const awaited = awaitedNow();
    const ending = ender.look({
      ...run,
      seconds: secondsBetween(started, now()),
      needsUpdate,
      connected,
      awaited,
      began,
    });
    tell(awaited, events, ender.isSoaking());
    return ending ?? undefined;
  }, interrupt).finally(() => {
    isCommandRunning = command.length > 0 && run.failure === undefined;
    running.abort();
    return recorder.stop();
  });

  const awaited = awaitedNow();
  const { reason, trouble } = ended ?? {
    reason: 'interrupted',
    trouble: awaits ? 'The recording was interrupted.' : null,
  };
  const seen = recorder.engine.workloads().flatMap(({ workload }) => namesOf(workload));
  const absent = manifests && options.for === undefined && !reach.selector ? absentFrom(manifests, seen) : [];
  const isCutShort = trouble !== null && (reason === 'timeout' || reason === 'interrupted');
  const lacked = isCommandRunning ? 'The command had not ended.' : yetToCome(awaited, seen, options);
  const ending: Ending = {
    reason,
    trouble:
      (isCutShort && lacked ? `${trouble} ${lacked}` : trouble) ??
      (absent.length
        ? `The manifests have ${listed(absent.map((id) => id.replace('//', '/')))}, which ${inWords(namespace)} lacks. If they went to another namespace, give -n.`
        : null),
    waiting: awaited
      .filter(({ resting }) => !resting)
      .map((each) => ({ workload: each.workload.id, state: lastStateOf(each) })),
  };
  for (const { workload, missed } of awaited)
    if (missed === 'beginning' || (missed === 'all' && !options.allowNoChange)) recorder.file.lateStart(workload.id);
  await recorder.file.end(ending);
  const lacking = awaits ? nothingIn(awaited, namespace, options) : null;
  return {
    ...ending,
    trouble: ending.trouble ?? lacking,
    path: out,
    lines: recorder.file.lines(),
    namespace,
    began,
    awaited,
    manifests,
  };
}

/** Tells each change in how an awaited update stands, and its findings. */
function progressTeller(
  { onEvent, onNotice, soak }: RecordOptions,
  began: Instant,
): (awaited: readonly AwaitedWorkload[], events: readonly LiveEvent[], isSoaking: boolean) => void {
  const told = new Map<string, string>();
  let wasSoaking = false;
  return (awaited, events, isSoaking) => {
    for (const each of awaited.filter(({ updates }) => updates.length)) {
      const workload = each.workload.id;
      const message = stateOf(each);
      if (told.get(workload) !== message) onEvent({ time: formatTime(now()), workload, type: 'update', message });
      told.set(workload, message);
    }
    for (const event of events) {
      const own = awaited.find(({ workload }) => workload.id === event.workload);
      if (event.finding && own && bearsOn(event.finding, own, began) && !isInherited(event.finding, own, began))
        onEvent(event);
    }
    if (isSoaking && !wasSoaking) onNotice(`At rest. Soaking for ${formatDuration(soak ?? 0)}.`);
    wasSoaking = isSoaking;
  };
}
