// Decides when `record` stops.
import type { Ending } from '../../cluster/recording-file.js';
import { blockerInWords } from '../../core/blockers.js';
import type { Policy } from '../../core/policy.js';
import type { Finding } from '../../core/report.js';
import { type Instant, formatDuration } from '../../core/time.js';
import { fails } from '../../core/verdict.js';
import { termsFor } from '../../policy/terms.js';
import { type AwaitedWorkload, type Target, hasRolledOut } from './awaited.js';
import { bearsOn, isInherited } from './focus.js';

export interface EndOptions extends Target {
  /** In seconds. */
  timeout?: number;
  soak?: number;
  failFast?: boolean;
  policy?: Policy;
}

/** How the run stands at one look. */
export interface Look {
  /** Since it began. */
  seconds: number;
  /** Undefined while the command runs, and otherwise what went wrong with it. */
  failure: string | null | undefined;
  /** An update has to come before it may end. */
  needsUpdate: boolean;
  connected: boolean;
  awaited: readonly AwaitedWorkload[];
  /** When the recording began. */
  began: Instant;
}

/** How long all must stay at rest: a command's last change may still be on its way. */
const QUIET_SECONDS = 2;

/** How long after the command a controller is given to begin an update. */
const BEGIN_SECONDS = 10;

/** One watch may be this far ahead of another, and show an error that the other explains away. */
const CONFIRM_SECONDS = 2;

/** A pod that turns ready between its crashes is blocked only now and then. */
const LASTING_RESTARTS = 3;

export interface Ender {
  look(look: Look): Pick<Ending, 'reason' | 'trouble'> | null;
  isSoaking(): boolean;
}

export function createEnder({ timeout = Infinity, soak = 0, failFast, policy = {} }: EndOptions): Ender {
  /** When each thing was first seen that has held ever since. */
  let firstSeen = new Map<string, number>();
  let soaking = false;

  function look({ seconds, failure, needsUpdate, connected, awaited, began }: Look): ReturnType<Ender['look']> {
    if (failure) return { reason: 'command-failed', trouble: failure };
    const before = firstSeen;
    firstSeen = new Map();
    const heldFor = (key: string): number =>
      seconds - (firstSeen.set(key, before.get(key) ?? seconds).get(key) as number);

    const troubles = awaited.map((each) => ({
      each,
      error: errorsIn(each, began, policy).filter(({ id }) => heldFor(id) >= CONFIRM_SECONDS)[0]?.message,
      blocker: lastingBlocker(each, heldFor, policy),
    }));
    // Until the command has ended, it may yet mend a workload that it has not changed.
    const lost = troubles.find(
      ({ each, error, blocker }) => (error ?? blocker) && each.updates.length && each.missed !== 'all',
    );
    const isOver = ({ each, blocker }: (typeof troubles)[number]): boolean =>
      each.resting && (each.missed !== 'all' || !each.workload.health.blocker || blocker !== null);
    // A watch that resumes loses nothing, so a soak goes on through a break. It cannot end in one.
    const mayEnd =
      failure === null && (connected || soaking) && (!needsUpdate || awaited.some(({ updates }) => updates.length));
    const quiet =
      mayEnd && troubles.every(isOver) ? heldFor('rest') - (hasRolledOut(awaited) ? QUIET_SECONDS : BEGIN_SECONDS) : -1;

    soaking = quiet >= 0 && soak > 0 && awaited.length > 0 && !awaited.some(hasFailed);
    const isDue = quiet >= (soaking ? soak : 0);
    if (isDue && connected) return { reason: 'settled', trouble: null };
    // What has come to rest is about to be judged anyway.
    if (failFast && lost && (soaking || !firstSeen.has('rest')))
      return {
        reason: 'fail-fast',
        trouble: `Stopped early, at ${lost.each.workload.id}. ${lost.error ?? lost.blocker}`,
      };
    if (seconds >= timeout && (!soaking || isDue))
      return { reason: 'timeout', trouble: `The recording timed out after ${formatDuration(timeout)}.` };
    return null;
  }

  return { look, isSoaking: () => soaking };
}

const hasFailed = ({ latest, missed }: AwaitedWorkload): boolean =>
  missed !== 'all' && ['aborted', 'failed'].includes(latest.progress?.outcome ?? '');

/** What was wrong before the update is what it may be there to mend, and an outcome ends the wait by itself. */
function errorsIn(awaited: AwaitedWorkload, began: Instant, policy: Policy): Finding[] {
  const { id, findings } = awaited.workload;
  return findings.filter(
    (finding) =>
      fails(finding, termsFor(policy, id).failOn) &&
      finding.facts.requirement !== 'requireOutcome' &&
      !isInherited(finding, awaited, began) &&
      bearsOn(finding, awaited, began),
  );
}

/** In words. */
function lastingBlocker(
  { workload: { id, health }, latest, missed }: AwaitedWorkload,
  heldFor: (key: string) => number,
  policy: Policy,
): string | null {
  const { thresholds } = termsFor(policy, id);
  const { blocker } = health;
  const { wait, progress, capacity } = latest;
  if (wait?.kind === 'spec' && heldFor(`${id} spec`) >= thresholds.blockerSeconds)
    return `It is waiting for ${wait.text}.`;
  const group = capacity.groups.find((each) => each.id === latest.blocker?.began?.group);
  const holdsUpdate = missed === 'all' || !group || group.role === 'new' || progress?.settled;
  // A Job has its own limit on retries.
  if (!blocker || !holdsUpdate || (progress?.strategy === 'job' && blocker.exitCode !== null)) return null;
  const limit = blocker.reason === 'unschedulable' ? thresholds.unschedulableSeconds : thresholds.blockerSeconds;
  const lasts =
    heldFor(`${id} ${blocker.revision}`) >= limit || (missed !== 'all' && (blocker.restarts ?? 0) >= LASTING_RESTARTS);
  return lasts ? blockerInWords(blocker) : null;
}
