// What keeps a workload's pods from being ready, by their statuses and their Events.
import { compareText, groupBy, once } from '../core/collections.js';
import type { SourceNote } from '../core/events.js';
import type { SeenBlocker } from '../core/frame.js';
import { type Observation, ofType, partsOf, subjectOf } from '../core/observation.js';
import { refOf } from '../core/record.js';
import type { Blocker, BlockerReason } from '../core/report.js';
import { type Instant, compareTimes, later, plusSeconds, secondsBetween } from '../core/time.js';
import { shellWord } from '../core/words.js';
import type { EventFact } from './facts.js';
import type { ApiObject, Pod, PodTrouble, ReplicaSet } from './objects.js';
import { keyOf } from './writes.js';

type Complaint = Observation<EventFact>;
type Place = Pick<SourceNote, 'ref' | 'at'>;

/** All that a stretch of records says beside the objects as they stand. */
export interface BlockerContext {
  /** By the name of their object, oldest first. A repeat only updates an Event, so each is taken to hold for its object's whole life. */
  events: ReadonlyMap<string, readonly Complaint[]>;
  /** Where each object was last shown. */
  places: Map<string, Place>;
  /** Where each is first shown, for those that have yet to be. */
  firstPlaces: () => ReadonlyMap<string, Place>;
  /** The longest that a pod has taken from running to ready. */
  slowestStart: number | null;
}

function firstPlacesIn(ordered: readonly Observation[]): Map<string, Place> {
  const places = new Map<string, Place>();
  for (const each of ordered.filter(ofType('object')).reverse())
    places.set(keyOf(each.fact.object), { ref: refOf(each), at: each.at });
  return places;
}

export const blockerContextOf = (ordered: readonly Observation[]): BlockerContext => ({
  events: groupBy(ordered.filter(ofType('event')), ({ subject }) => partsOf(subject).name),
  places: new Map(),
  firstPlaces: once(() => firstPlacesIn(ordered)),
  slowestStart: null,
});

const placeOf = ({ places, firstPlaces }: BlockerContext, object: ApiObject): Place | undefined =>
  places.get(keyOf(object)) ?? firstPlaces().get(keyOf(object));

/** A pod that seems to have taken longer than this has more likely turned unready in between. */
const LONGEST_START_SECONDS = 600;

export function noteStart(context: BlockerContext, { runningSince, readySince }: Pod): void {
  if (runningSince === null || readySince === null) return;
  const seconds = secondsBetween(runningSince, readySince);
  if (seconds <= LONGEST_START_SECONDS) context.slowestStart = Math.max(context.slowestStart ?? 0, seconds);
}

function lastEvent(
  { events }: BlockerContext,
  { kind, namespace, name, uid }: ApiObject,
  pattern: RegExp,
): Complaint | undefined {
  return events
    .get(name)
    ?.findLast(
      ({ subject, fact }) =>
        subject === subjectOf(kind, namespace, name) &&
        (fact.objectUid ?? uid) === (uid ?? fact.objectUid) &&
        pattern.test(`${fact.reason} ${fact.message}`),
    );
}

interface Diagnosis extends Pick<Blocker, 'reason' | 'message'> {
  from: Instant | null;
}

const PULLING = /Image/;
const CONFIGURING = /^CreateContainer/;

function diagnoseTrouble(
  pod: Pod,
  { reason, message, container, init, exit }: PodTrouble,
  context: BlockerContext,
): Diagnosis {
  const told = (blocker: BlockerReason, detail = message): Diagnosis => ({
    reason: blocker,
    message: detail ? `${reason}: ${detail}` : reason,
    from: null,
  });
  const said = (pattern: RegExp): string | undefined => lastEvent(context, pod, pattern)?.fact.message;

  if (container === null && !init && exit === null && pod.node === null) return told('unschedulable');
  if (PULLING.test(reason)) return told('image-pull', said(/^Failed Failed to pull/) ?? message);
  if (CONFIGURING.test(reason)) return told('container-config');
  if (init) return told('init-container', message ?? container);
  if (exit?.reason === 'OOMKilled')
    return { ...told('oom-killed'), message: reason === 'OOMKilled' ? reason : `OOMKilled, then ${reason}` };
  const killed = said(/^Killing .* probe/);
  return killed
    ? told('liveness-probe', said(/^Unhealthy (Liveness|Startup)/) ?? killed)
    : told('crash-loop', message ?? (reason === 'Error' ? `container ${container} exited` : null));
}

/** With nothing to go by, a pod that does not listen yet is given this long beyond its probes. */
const UNKNOWN_START_SECONDS = 120;
const NOT_LISTENING = /connection refused|no route to host/;

/** A mount often fails once or twice while the kubelet fills its caches. */
const LASTING_FAILURES = 3;

function diagnose(pod: Pod, context: BlockerContext): Diagnosis | null {
  const { trouble, runningSince, unreadySince, startSeconds } = pod;
  if (trouble) return diagnoseTrouble(pod, trouble, context);
  if (runningSince === null) {
    const mount = lastEvent(context, pod, /^Failed(Mount|AttachVolume)/);
    return mount && mount.fact.count >= LASTING_FAILURES
      ? { reason: 'volume-mount', message: mount.fact.message, from: mount.at }
      : null;
  }

  const probe = lastEvent(context, pod, /^Unhealthy (Readiness|Startup)/)?.fact.message;
  const answers = probe !== undefined && !NOT_LISTENING.test(probe);
  const usual = context.slowestStart ?? (answers ? 0 : (startSeconds + UNKNOWN_START_SECONDS) / 2);
  const hadBeenReady = secondsBetween(runningSince, unreadySince) > 1;
  return {
    reason: 'readiness-probe',
    message: probe ?? 'it is running, and not ready',
    from: hadBeenReady ? null : plusSeconds(runningSince, Math.max(startSeconds, 2 * usual, LEAST_START_SECONDS)),
  };
}

/** Stamps tell whole seconds, and a probe's first try may come a period late. */
const LEAST_START_SECONDS = 10;

const kubectl = (namespace: string, ...words: string[]): string =>
  `kubectl ${words.join(' ')}${namespace ? ` -n ${shellWord(namespace)}` : ''}`;

function commandFor({ namespace, name, trouble }: Pod): string {
  if (!trouble?.exit) return kubectl(namespace, 'describe', 'pod', shellWord(name));
  const container = trouble.container === null ? [] : ['-c', shellWord(trouble.container)];
  return kubectl(namespace, 'logs', shellWord(name), ...container, ...(trouble.restarts ? ['--previous'] : []));
}

/** The revisions by their hashes, where ReplicaSets number them. */
type ReplicaSets = ReadonlyMap<string, ReplicaSet>;

/** The first in that order. */
const least = <T>(items: readonly T[], compare: (a: T, b: T) => number): T | undefined =>
  items.length ? items.reduce((best, item) => (compare(item, best) < 0 ? item : best)) : undefined;

function amongPods(pods: readonly Pod[], replicaSets: ReplicaSets, context: BlockerContext): SeenBlocker | null {
  const diagnosed: (Diagnosis & { pod: Pod })[] = [];
  for (const pod of pods) {
    const diagnosis = diagnose(pod, context);
    if (diagnosis) diagnosed.push({ pod, reason: diagnosis.reason, message: diagnosis.message, from: diagnosis.from });
  }

  const newest = least(diagnosed, (a, b) => compareTimes(b.pod.createdAt, a.pod.createdAt))?.pod.hash;
  // What is certain comes first, and then the newest revision, and the pod that has been tried most often.
  const chosen = least(
    diagnosed,
    (a, b) =>
      compareTimes(a.from, b.from) ||
      Number(b.pod.hash === newest) - Number(a.pod.hash === newest) ||
      (b.pod.trouble?.restarts ?? 0) - (a.pod.trouble?.restarts ?? 0) ||
      compareText(a.pod.name, b.pod.name),
  );
  const place = chosen && placeOf(context, chosen.pod);
  if (!chosen || !place) return null;
  const { pod, reason, message, from } = chosen;
  const blocker = {
    reason,
    message,
    revision: replicaSets.get(pod.hash ?? '')?.revision?.toString() ?? pod.hash?.split('-').at(-1) ?? null,
    pods: diagnosed.filter((other) => other.reason === reason && other.pod.hash === pod.hash).length,
    pod: pod.name,
    container: pod.trouble?.container ?? null,
    exitCode: pod.trouble?.exit?.code ?? null,
    restarts: pod.trouble?.exit ? pod.trouble.restarts : null,
    command: commandFor(pod),
  };
  const lastAt = pods.map((each) => each.unreadySince ?? each.createdAt).reduce(later, null);
  return {
    blocker,
    from,
    began: { group: pod.hash, at: pod.unreadySince ?? pod.createdAt, lastAt },
    ref: place.ref,
    at: place.at,
  };
}

/** An object that asks for more pods than it has. */
export interface Shortage {
  owner: ApiObject;
  lacking: number;
  /** Why it cannot create them, if its status says. */
  failure: string | null;
}

function refusal({ owner, lacking, failure }: Shortage, context: BlockerContext): SeenBlocker | null {
  const event = failure === null ? lastEvent(context, owner, /^FailedCreate .*(forbidden|denied|webhook)/s) : undefined;
  const message = failure ?? event?.fact.message;
  const place = event ? { ref: refOf(event), at: event.at } : placeOf(context, owner);
  if (!message || !place) return null;
  const reason = /(exceeded|failed) quota/.test(message) ? 'quota' : 'admission-denied';
  const described = reason === 'quota' ? ['resourcequota'] : [owner.kind.toLowerCase(), shellWord(owner.name)];
  const blocker = {
    reason,
    message,
    revision: ('revision' in owner && owner.revision?.toString()) || null,
    pods: lacking,
    pod: null,
    container: null,
    exitCode: null,
    restarts: null,
    command: kubectl(owner.namespace, 'describe', ...described),
  } as const;
  const began = owner.kind === 'ReplicaSet' ? { group: owner.hash, at: owner.failingSince ?? null } : undefined;
  return { blocker, from: null, began, ...place };
}

/** `unready` are the pods that it wants, and that are not ready. */
export function findBlocker(
  unready: readonly Pod[],
  shortages: readonly Shortage[],
  replicaSets: ReplicaSets,
  context: BlockerContext,
): SeenBlocker | null {
  const held = unready.length ? amongPods(unready, replicaSets, context) : null;
  if (held?.from === null) return held;
  return shortages.map((each) => refusal(each, context)).find(Boolean) ?? held;
}
