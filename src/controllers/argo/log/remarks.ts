// What the controller states outright in a log's last syncs, in words. Much of a short excerpt is nothing else.
import type { SourceNote } from '../../../core/events.js';
import { partsOf } from '../../../core/observation.js';
import { refOf } from '../../../core/record.js';
import { plural } from '../../../core/words.js';
import { resultInWords } from '../analyses.js';
import type { RolloutSnapshot } from '../snapshot.js';
import type { SyncState } from './estimate.js';
import type { Marker } from './facts.js';
import { saysAborted } from './standing.js';
import type { Sync, SyncLine } from './sync.js';

/** The syncs at the end of a window whose lines are told. */
export const SYNCS_TOLD = 20;

const DEADLINES = {
  set: 'is given a time to be scaled down',
  removed: 'is no longer due to be scaled down',
  pending: 'keeps its pods until its scale-down time',
  reached: 'has reached its scale-down time',
};

const MARKERS: Partial<Record<Marker, (detail?: string) => string>> = {
  deleted: () => 'the Rollout is deleted',
  'steps-skipped': (to) => `it rolls back to the ${to} revision, and skips its steps`,
  'is-aborted': () => 'the controller treats it as aborted',
  'new-is-stable': () => 'the current revision is the stable one',
  'steps-changed': () => 'its steps have been edited',
  'fast-rollback': () => 'it is a fast rollback, which skips pauses and analyses',
  'rollback-window': () => 'the template is within the rollback window, which skips the steps',
  'revision-limit': (limit) => `only ${limit} of the old ReplicaSets may wait for the scale-down delay`,
  'auto-promotion': (seconds) => `it is promoted by itself after a pause of ${seconds}s`,
  unverified: () => 'the load balancer has not confirmed the weight',
  'abort-discarded': () => 'the controller clears the abort, as it is fully promoted',
  'header-route': (name) => `the header route ${name} leads to the canary`,
  'promote-full': () => 'a full promotion has been asked for',
  'abort-delay': (hash) => `the aborted ReplicaSet ${hash} is scaled down only after a delay`,
  'preview-unready': (hash) => `the new ReplicaSet ${hash} does not have all its pods`,
  'timed-out': () => 'its progress deadline has passed',
  'scaling-event': () => 'its replicas have changed',
  'user-paused': () => 'spec.paused is set',
  inconclusive: () => 'an inconclusive analysis holds it',
  'pause-waited': () => 'its pause has run its time',
  unpaused: () => 'it has been promoted past its pause',
};

const revisionOf = ({ revision }: { revision?: number | null }): string => (revision ? ` (revision ${revision})` : '');

function withheld(why: string, service: string | null): string {
  const [, from, to, reason] = /from (\w*) to (\w+): (.*)/.exec(why) ?? [];
  if (!to) return `the controller delays the ${why}`;
  return `the switch of ${service ? `Service ${service}` : 'a Service'}${from ? ` from ${from}` : ''} to ${to} is delayed: ${reason}`;
}

function restartIn(sync: Sync): string {
  const pods = plural(sync.markers.filter((marker) => marker === 'pod-restarted').length, 'pod');
  const { available = null, maxUnavailable } = sync.restarting?.fact ?? {};
  const budget = [
    available !== null && `${available} available`,
    maxUnavailable !== undefined && `maxUnavailable ${maxUnavailable}`,
  ].filter(Boolean);
  return `a restart evicts ${pods}${budget.length ? `, with ${budget.join(' and ')}` : ''}`;
}

const isIdle = ({ fact }: SyncLine): boolean =>
  fact.type === 'marker'
    ? !(fact.marker in MARKERS)
    : fact.type === 'sync-start' || fact.type === 'sync-end' || fact.type === 'active';

/** What a patch or a decision of the same sync tells is left out. */
function wordsFor({ fact, subject }: SyncLine, { sync, status, decided }: Told): string | false | undefined {
  const isPatched = sync.patches.length > 0;
  switch (fact.type) {
    case 'marker':
      if (fact.marker === 'status-unchanged')
        return !decided.length && sync.lines.every(isIdle) && 'a sync finds nothing to do';
      return fact.marker === 'pod-restarted' ? restartIn(sync) : MARKERS[fact.marker]?.(fact.detail);
    case 'template':
      return fact.old !== null && `the template changes from ${fact.old} to ${fact.hash}`;
    case 'revision':
      return !sync.created && `ReplicaSet ${fact.hash} is numbered revision ${fact.revision}`;
    case 'created':
      return `ReplicaSet ${fact.hash} is created${revisionOf(fact)}`;
    case 'resized':
      return (
        !decided.includes(fact.hash) &&
        `ReplicaSet ${fact.hash} ${fact.from === null ? 'to ' : `${fact.from}→`}${fact.to}`
      );
    case 'available':
      return fact.awaited === null
        ? `the old ReplicaSet ${fact.hash} has ${plural(fact.pods, 'pod')} available`
        : `traffic waits for ReplicaSet ${fact.hash}, which has ${fact.pods} of ${plural(fact.awaited, 'pod')} available`;
    case 'referenced':
      return `the old ReplicaSet ${fact.hash} is kept, as it is still referenced`;
    case 'deadline':
      return `ReplicaSet ${fact.hash} ${DEADLINES[fact.change]}`;
    case 'switch-withheld':
      // After an abort the controller says this on every sync.
      return !status.abort && !saysAborted(sync) && withheld(fact.why, fact.service);
    case 'subsets':
      return `the DestinationRule selects canary ${fact.canary ?? 'any'} and stable ${fact.stable ?? 'any'}`;
    case 'step-done':
      return !decided.includes('step') && `step ${fact.index} is done`;
    case 'promoted':
      return !isPatched && `${fact.hash} becomes the stable revision: ${fact.why}`;
    case 'aborted':
      return (
        (fact.cause !== null || !isPatched) &&
        `revision ${fact.revision} is aborted${fact.cause ? `: ${fact.cause}` : ''}`
      );
    case 'run':
      return fact.phase !== null && `the Rollout sees analysis ${fact.run} ${fact.phase}`;
    case 'measured':
    case 'metric-ended':
    case 'run-ended':
      return resultInWords(fact, partsOf(subject).name) ?? false;
    default:
      return false;
  }
}

interface Told extends Pick<SyncState, 'sync' | 'status'> {
  /** The targets of the decisions that are told in their own words. */
  decided: readonly string[];
}

export function remarksIn({ sync, status }: SyncState, { decisions, standing }: RolloutSnapshot): SourceNote[] {
  // Where the status is not known, a decision's words would give a ReplicaSet a role that is only a guess.
  const told = { sync, status, decided: standing ? [] : decisions.map(({ seen }) => seen.target) };
  const remarks: SourceNote[] = [];
  for (const line of sync.lines) {
    const text = wordsFor(line, told);
    if (text) remarks.push({ text, ref: refOf(line), at: sync.at });
  }
  return remarks;
}

/** The last few lines that bear on the Rollout from outside its syncs. */
export const asidesIn = (remarks: readonly SyncLine<'remark'>[]): SourceNote[] =>
  remarks.slice(-SYNCS_TOLD).map((line) => ({ text: line.fact.text, ref: refOf(line), at: line.at }));
