// The updates that `record` waits for.
import { inWords } from '../../cluster/resources.js';
import type { Frame } from '../../core/frame.js';
import type { Workload } from '../../core/report.js';
import type { TracedUpdate } from '../../core/segment.js';
import { type Instant, compareTimes, parseTime } from '../../core/time.js';
import { sentence } from '../../core/words.js';
import type { LiveWorkload } from '../../engine/live/engine.js';
import { healthInWords } from '../../output/health.js';

export interface Target {
  /** A workload, as `check --workload` takes it. */
  for?: string;
  /** Of any container, in the update to wait for. */
  image?: string;
  /** Workloads with no update count too, and have to be healthy. */
  allowNoChange?: boolean;
  /** Manifests, whose workloads alone count. */
  onlyIn?: readonly string[];
}

export interface AwaitedWorkload {
  workload: Workload;
  /** Among the workload's updates. Empty if it has not changed. */
  updates: number[];
  /** How much of the first of them came before the recording. */
  missed: 'nothing' | 'beginning' | 'all';
  /** They are over, or will not go on without a person. */
  resting: boolean;
  latest: Frame;
  /** Its available pods when the recording began. */
  availableAtStart: number;
}

/** The recording's first listing. */
export interface Opening {
  at: Instant;
  lines: number;
  /** By workload. */
  available: ReadonlyMap<string, number | null>;
}

export function awaitedIn(workloads: readonly LiveWorkload[], opening: Opening, target: Target): AwaitedWorkload[] {
  const all = workloads.flatMap(({ workload, updates, frames }): AwaitedWorkload[] => {
    const latest = frames.at(-1);
    if (!latest) return [];
    const { image } = target;
    const availableAtStart = opening.available.get(workload.id) ?? 0;
    const isNew = ({ ref }: TracedUpdate): boolean => ref.line > opening.lines;
    const chosen =
      image === undefined ? updates.filter(isNew) : updates.filter(({ images }) => images?.includes(image)).slice(-1);
    const [first] = chosen;
    if (!first && image !== undefined) return [];
    const wasOver =
      !first || (!isNew(first) && first.settled && compareTimes(parseTime(first.update.to), opening.at) <= 0);
    if (wasOver)
      return [
        {
          workload,
          updates: first ? [first.index] : [],
          missed: 'all',
          resting: workload.health.status !== 'progressing',
          latest,
          availableAtStart,
        },
      ];
    const { progress, wait } = latest;
    const isSuperseded = chosen.at(-1) !== updates.at(-1);
    const resting = isSuperseded || !!progress?.settled || progress?.outcome === 'failed' || wait?.kind === 'person';
    return [
      {
        workload,
        updates: chosen.map(({ index }) => index),
        missed: isNew(first) ? 'nothing' : 'beginning',
        resting,
        latest,
        availableAtStart,
      },
    ];
  });
  const changed = all.filter(({ updates }) => updates.length);
  // Beside an update, its unchanged neighbours are none of this run's business unless it names them.
  if (!target.allowNoChange || (changed.length && !target.onlyIn)) return changed;
  return all.filter((each) => changed.includes(each) || isRunning(each));
}

/** It is not deleted, nor a Job, which has no state to keep. */
const isRunning = ({ workload, latest }: AwaitedWorkload): boolean =>
  workload.health.desired !== null && latest.progress?.strategy !== 'job';

export const hasRolledOut = (awaited: readonly AwaitedWorkload[]): boolean =>
  awaited.some(({ missed }) => missed !== 'all');

/** How it stands, in a line. */
export function stateOf({ workload: { health }, updates, latest: { progress } }: AwaitedWorkload): string {
  if (!updates.length || !progress) return `no update; ${healthInWords(health)}.`;
  const revision = progress.revision ? `revision ${progress.revision}: ` : '';
  // A controller's own count may lag behind the pods, and two counts in a line would disagree.
  const isCounted = health.available === null || progress.reason?.includes('available');
  const available = isCounted ? '' : `, ${health.available} available`;
  return `${revision}${progress.outcome}${available}. ${progress.reason ?? ''}`.trim();
}

/** As `stateOf`, with what the pods complain of, even if that may yet be a slow start. */
export function lastStateOf(awaited: AwaitedWorkload): string {
  const { blocker } = awaited.latest;
  return blocker
    ? `${stateOf(awaited)} ${sentence(`the latest complaint: ${blocker.blocker.message}`)}`
    : stateOf(awaited);
}

/** What a run that was cut short still lacked, if it was not the end of an update. */
export function yetToCome(
  awaited: readonly AwaitedWorkload[],
  workloads: readonly string[],
  { for: name, image }: Target,
): string | null {
  if (awaited.some(({ updates }) => updates.length)) return null;
  if (name === undefined) return 'No update had begun.';
  if (!workloads.length) return `No workload matches ${name}: check the name and the namespace.`;
  return `No update of ${name}${image === undefined ? '' : ` to ${image}`} had begun.`;
}

/** Why a run with these cannot pass, if it has nothing to judge. */
export function nothingIn(
  awaited: readonly AwaitedWorkload[],
  namespace: string | null,
  { allowNoChange }: Target,
): string | null {
  if (allowNoChange ? awaited.length : hasRolledOut(awaited)) return null;
  const elsewhere = namespace === null ? 'check the context' : 'if it went to another namespace, give -n';
  if (allowNoChange) return `There is no workload to judge in ${inWords(namespace)}: ${elsewhere}.`;
  const allowing = '--allow-no-change passes such a run if the workloads are healthy';
  if (awaited.length) return `The update was over before the recording began. ${allowing}.`;
  return `Nothing rolled out in ${inWords(namespace)}: no pod template changed. ${allowing}; ${elsewhere}.`;
}
