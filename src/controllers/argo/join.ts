// A log shows what the controller believed; the API's records show what was true, and who did it. Where both cover a
// stretch, the API's snapshots carry the history and the log adds what only it can tell.
import { groupBy } from '../../core/collections.js';
import { damageTo } from '../../core/damage.js';
import { type Frame, frameAfter } from '../../core/frame.js';
import { type Instant, END_OF_TIME, SECOND, byTime, compareTimes, later } from '../../core/time.js';
import type { ReplicaSetsMoment } from './api/replica-sets.js';
import { PENDING } from './api/templates.js';
import { type RolloutSnapshot, UNNAMED, carryForward, isNamed } from './snapshot.js';

/** Both clocks mostly tell whole seconds. */
const MARGIN = 2n * SECOND;
/** Resizes further apart than this are not the same one under two clocks. */
const MOST_SKEW = 600n * SECOND;

const size = (span: bigint): bigint => (span < 0n ? -span : span);

type Moment = Pick<Frame, 'at' | 'decisions'>;

const resizesIn = (snapshots: readonly Moment[]): { key: string; at: Instant }[] =>
  snapshots.flatMap(({ at, decisions }) =>
    decisions.flatMap(({ seen }) =>
      seen.kind === 'resize' && at !== null ? { key: `${seen.target} ${seen.to}`, at } : [],
    ),
  );

/** How far the API server's clock is ahead of the controller's, going by the resizes that both show. */
export function skewBetween(log: readonly Moment[], api: readonly Moment[]): bigint {
  if (!log.length) return 0n;
  const logged = groupBy(resizesIn(log), ({ key }) => key);
  const nearest = resizesIn(api).flatMap(({ key, at }) =>
    (logged.get(key) ?? [])
      .map((twin) => at - twin.at)
      .sort((a, b) => Number(size(a) - size(b)))
      .slice(0, 1),
  );
  const median = nearest.sort(compareTimes)[nearest.length >> 1] ?? 0n;
  const isFine = (moments: readonly Moment[]): boolean => resizesIn(moments).some(({ at }) => at % SECOND > 0n);
  // A line that tells whole seconds was written half a second later, on average.
  const skew = isFine(api) && !isFine(log) ? median - SECOND / 2n : median;
  return size(skew) > (isFine(api) ? SECOND : MARGIN) && size(skew) < MOST_SKEW && nearest.length ? skew : 0n;
}

/** The place in the log of the last resize that the API's records show, or -1. */
function lastShared(log: readonly RolloutSnapshot[], api: readonly RolloutSnapshot[]): number {
  const last = resizesIn(api).at(-1);
  const twins = log.flatMap((snapshot, index) =>
    resizesIn([snapshot]).flatMap(({ key, at }) => (key === last?.key ? { index, apart: size(at - last.at) } : [])),
  );
  const [nearest] = twins.sort((a, b) => Number(a.apart - b.apart));
  return nearest && nearest.apart < MOST_SKEW ? nearest.index : -1;
}

/** What a sync adds to a stretch that the API's records tell. */
const asCarriedForward = (sync: RolloutSnapshot, setting: RolloutSnapshot, at: Instant | null): RolloutSnapshot => ({
  ...carryForward(setting, later(at, setting.at), sync.ref),
  sync: sync.sync,
  sourceBoundary: false,
});

function joinStretch(log: readonly RolloutSnapshot[], api: readonly RolloutSnapshot[]): readonly RolloutSnapshot[] {
  const from = api[0]?.at ?? 0n;
  const to = api.at(-1)?.at ?? 0n;
  const earlier = log.filter((snapshot) => (snapshot.at ?? from) < from - MARGIN);
  const shared = lastShared(log, api);
  const isAfterwards = (snapshot: RolloutSnapshot): boolean =>
    (snapshot.at ?? to) > to + MARGIN &&
    (snapshot.decisions.length > 0 ||
      snapshot.losses.length > 0 ||
      (snapshot.template !== api.at(-1)?.template && !api.at(-1)?.template?.startsWith(PENDING)));
  // Too close to the end for the clocks to tell, a resize after the last that both show is still news.
  const isNews = (snapshot: RolloutSnapshot): boolean =>
    shared >= 0 && (snapshot.at ?? to) >= to - MARGIN && resizesIn([snapshot]).length > 0;
  const resumes = log.findIndex((snapshot, i) => i > shared && (isAfterwards(snapshot) || isNews(snapshot)));
  const during = log.slice(earlier.length, resumes < 0 ? undefined : resumes);

  const joined = [...earlier];
  let next = 0;
  for (const [i, snapshot] of api.entries()) {
    joined.push(i === 0 && earlier.length ? { ...snapshot, sourceBoundary: true } : snapshot);
    if (snapshot.basis === 'refused') continue;
    const until = api[i + 1]?.at;
    for (
      let sync = during[next];
      sync && (until === undefined || compareTimes(sync.at, until) < 0);
      sync = during[++next]
    ) {
      joined.push(asCarriedForward(sync, snapshot, sync.at));
    }
  }
  const [first, ...rest] = resumes < 0 ? [] : log.slice(resumes);
  return first ? [...joined, { ...first, sourceBoundary: true }, ...rest] : joined;
}

/** The stretches that the API's records tell, without those in which they have lost count and the log has not. */
function stretchesOf(log: readonly RolloutSnapshot[], api: readonly RolloutSnapshot[]): RolloutSnapshot[][] {
  const counted = log.filter(({ capacity, damage }) => capacity.available !== null && !damageTo(damage, ['pods']));
  const from = counted[0]?.at ?? END_OF_TIME;
  const to = counted.at(-1)?.at ?? 0n;
  const stretches: RolloutSnapshot[][] = [[]];
  for (const snapshot of api) {
    const { at, damage } = snapshot;
    const lost = damageTo(damage, ['pods']);
    const stretch = stretches.at(-1) as RolloutSnapshot[];
    const last = stretch.at(-1);
    if (!lost || at === null || at < from || at > to + MARGIN) stretch.push(snapshot);
    else if (last) {
      stretch.push({ ...carryForward(last, last.at, last.ref), damage: [...last.damage, { ...lost, touches: [] }] });
      stretches.push([]);
    }
  }
  return stretches.filter((stretch) => stretch.length);
}

/** The result keeps the API server's time, which is `skew` ahead of the log's. */
export function joinSnapshots(
  logged: readonly RolloutSnapshot[],
  api: readonly RolloutSnapshot[],
  skew: bigint,
): readonly RolloutSnapshot[] {
  if (!logged.length || !api.length) return logged.length ? logged : api;
  const log = skew ? logged.map((snapshot) => ({ ...snapshot, at: snapshot.at && snapshot.at + skew })) : logged;
  const stretches = stretchesOf(log, api);
  if (!stretches.length) return log;
  let taken = 0;
  return stretches.flatMap((stretch, i) => {
    const until = stretches[i + 1]?.[0]?.at ?? END_OF_TIME;
    const start = taken;
    while (taken < log.length && compareTimes(log[taken]?.at ?? null, until) < 0) taken++;
    const resumed = i ? stretch.with(0, { ...(stretch[0] as RolloutSnapshot), sourceBoundary: true }) : stretch;
    return joinStretch(log.slice(start, taken), resumed);
  });
}

/** A log's frames, with what only the ReplicaSets show where the Rollout itself is not on record. */
export function joinReplicaSets(log: Frame[], moments: readonly ReplicaSetsMoment[]): Frame[] {
  const frames = moments.map(({ frame }) => frame);
  const skew = skewBetween(log, frames);
  const countsPods = log.some(({ capacity }) => capacity.available !== null);
  const shown = moments.map((moment) => ({ ...moment, at: moment.frame.at && moment.frame.at - skew }));
  let last: Frame | undefined;
  let sizedFor: ReplicaSetsMoment['sizedFor'] = new Map();
  return byTime<Frame | (typeof shown)[number]>([log, shown]).flatMap((each) => {
    if (!('frame' in each)) {
      last = withScalingConfirmed(each, sizedFor);
      return last;
    }
    const { frame, at } = each;
    ({ sizedFor } = each);
    if (countsPods || frame.capacity.available === null) return [];
    const { ref, capacity, losses, damage } = frame;
    return last
      ? frameAfter(last, { at, ref, capacity, losses, damage })
      : { ...frame, at, progress: null, decisions: [] };
  });
}

/** A log only lets one infer that the ReplicaSets in use were sized for different replicas. They state it. */
function withScalingConfirmed(frame: Frame, sizedFor: ReplicaSetsMoment['sizedFor']): Frame {
  const { wait, capacity } = frame;
  if (wait?.key !== 'scaling-event') return frame;
  const stamps = capacity.groups.flatMap(({ id, role }) => (role === 'old' ? [] : (sizedFor.get(id) ?? [])));
  return new Set(stamps).size > 1 ? { ...frame, wait: { ...wait, certain: true } } : frame;
}

/** A listing closes a log if it shows the state in which the log ends. It adds the pods, and what holds them up. */
export function listingAfter(last: RolloutSnapshot, listed: RolloutSnapshot): RolloutSnapshot | null {
  const { status, template, versions } = last;
  const isSameState =
    (template === listed.template || !isNamed(template ?? UNNAMED)) &&
    (['availableReplicas', 'currentStepIndex'] as const).every((field) =>
      [undefined, listed.status[field] ?? 0].includes(status[field]),
    ) &&
    Boolean(status.abort) === Boolean(listed.status.abort);
  if (!isSameState && compareTimes(listed.at, last.at) <= 0) return null;
  return {
    ...carryForward(listed, later(last.at, listed.at), listed.ref),
    events: listed.events,
    versions,
    inherited: false,
    sourceBoundary: true,
  };
}
