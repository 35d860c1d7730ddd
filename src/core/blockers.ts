// What keeps pods from being ready, in words.
import type { SourceNote } from './events.js';
import type { Frame, SeenBlocker } from './frame.js';
import type { Blocker, BlockerReason } from './report.js';
import { type Instant, compareTimes } from './time.js';
import { plural, sentence } from './words.js';

/** The blocker, if it holds at that time. A passed deadline ends the benefit of the doubt. */
export function blockerAt(
  { blocker, condition }: Pick<Frame, 'blocker' | 'condition'>,
  now: Instant | null,
): SeenBlocker | null {
  return blocker && (condition === 'failed' || compareTimes(blocker.from, now) <= 0) ? blocker : null;
}

/** What one pod does, and what several do. */
const TROUBLES: Record<BlockerReason, [string, string]> = {
  'image-pull': ['cannot pull its image', 'cannot pull their image'],
  'crash-loop': ['crashes', 'crash'],
  'oom-killed': ['runs out of memory', 'run out of memory'],
  'readiness-probe': ['fails its readiness probe', 'fail their readiness probe'],
  'liveness-probe': ['is killed by its liveness probe', 'are killed by their liveness probe'],
  'container-config': ['cannot start its container', 'cannot start their container'],
  'init-container': ['fails in an init container', 'fail in an init container'],
  'volume-mount': ['cannot mount a volume', 'cannot mount a volume'],
  unschedulable: ['fits on no node', 'fit on no node'],
  quota: ['is refused by a quota', 'are refused by a quota'],
  'admission-denied': ['is refused at admission', 'are refused at admission'],
};

/** A clause: `4 pods of revision 2 crash (exit code 1, 3 restarts)`. */
export function blockerInBrief({ reason, revision, pods, exitCode, restarts }: Blocker): string {
  const facts = [exitCode !== null && `exit code ${exitCode}`, restarts && plural(restarts, 'restart')].filter(Boolean);
  const whose = revision === null ? '' : ` of revision ${revision}`;
  return `${plural(pods, 'pod')}${whose} ${TROUBLES[reason][Number(pods !== 1)]}${facts.length ? ` (${facts.join(', ')})` : ''}`;
}

/** A sentence, with the cluster's own words. */
export const blockerInWords = (blocker: Blocker): string => sentence(`${blockerInBrief(blocker)}: ${blocker.message}`);

export const blockerNote = ({ blocker, ref, at }: SeenBlocker): SourceNote => ({
  ref,
  at,
  text: blockerInBrief(blocker),
});
