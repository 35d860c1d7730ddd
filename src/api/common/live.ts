// What `check --follow`, `watch` and `record` share: a live engine under a policy, and the pace of its looks.
import { setTimeout as sleep } from 'node:timers/promises';
import { without } from '../../core/collections.js';
import type { LiveEvent } from '../../core/live-event.js';
import type { Policy } from '../../core/policy.js';
import type { Source } from '../../core/record.js';
import type { Finding, Workload } from '../../core/report.js';
import type { Instant } from '../../core/time.js';
import { type LiveEngine, createLiveEngine } from '../../engine/live/engine.js';
import { reviewed } from '../../policy/enforce.js';
import { today } from '../check.js';
import { type VersionOptions, givenVersions } from './versions.js';

/** An update that is under way has yet to get an outcome. */
const isPremature = ({ facts, to }: Finding): boolean =>
  facts.requirement === 'requireOutcome' && to === null && facts.outcome !== 'failed' && facts.outcome !== 'aborted';

export function liveEngine(
  sources: readonly Source[],
  options: VersionOptions & { policy: Policy | undefined; cluster?: string; inScope: (id: string) => boolean },
): LiveEngine {
  const { policy = {}, cluster, inScope } = options;
  const review = (workload: Workload): Workload => ({
    ...workload,
    findings: reviewed(without(workload.findings, isPremature), workload.id, policy, today()),
  });
  return createLiveEngine(sources, { ...givenVersions(options), policy, cluster, inScope, review });
}

/** It takes two looks to tell of anything. */
const LOOK_MS = 400;

/** Looking takes at most one part in so many of the time, which leaves the rest for reading. */
const LOOK_SHARE = 3;

/** Calls `look` again and again, until it gives a result or `stop` is signalled. */
export async function keepLooking<T>(look: () => Promise<T | void> | T | void, stop: AbortSignal): Promise<T | null> {
  while (!stop.aborted) {
    const began = performance.now();
    const result = await look();
    if (result) return result;
    await sleep(Math.max(LOOK_MS, (performance.now() - began) * LOOK_SHARE), null, { signal: stop }).catch(() => null);
  }
  return null;
}

/** What the last records have left untold. */
export const lastNews = (engine: LiveEngine, now: Instant | null): LiveEvent[] =>
  [1, 2, 3].flatMap(() => engine.look(now));
