// A log shows what the controller believed; the API's records show what was true, and who did it. Where both cover a
// stretch, the API's snapshots carry the history and the log adds what only it can tell.
import { groupBy } from '../../core/collections.js';
import { type Instant, SECOND, compareTimes, later } from '../../core/time.js';
import { PENDING } from './api/templates.js';
import { type RolloutSnapshot, carryForward } from './snapshot.js';

/** Both clocks mostly tell whole seconds. */
const MARGIN = 2n * SECOND;
/** Resizes further apart than this are not the same one under two clocks. */
const MOST_SKEW = 600n * SECOND;

const size = (span: bigint): bigint => (span < 0n ? -span : span);

const resizesIn = (snapshots: readonly RolloutSnapshot[]): { key: string; at: Instant }[] =>
  snapshots.flatMap(({ at, decisions }) =>
    decisions.flatMap(({ seen }) =>
      seen.kind === 'resize' && at !== null ? { key: `${seen.target} ${seen.to}`, at } : [],
    ),
  );

/** How far the API server's clock is ahead of the controller's, going by the resizes that both show. */
function skewBetween(log: readonly RolloutSnapshot[], api: readonly RolloutSnapshot[]): bigint {
  const logged = groupBy(resizesIn(log), ({ key }) => key);
  const nearest = resizesIn(api).flatMap(({ key, at }) =>
    (logged.get(key) ?? [])
      .map((twin) => at - twin.at)
      .sort((a, b) => Number(size(a) - size(b)))
      .slice(0, 1),
  );
  const median = nearest.sort(compareTimes)[nearest.length >> 1] ?? 0n;
  return size(median) > MARGIN && size(median) < MOST_SKEW ? median : 0n;
}

/** The place in the log of the last resize that the API's records show, or -1. */
function lastShared(log: readonly RolloutSnapshot[], api: readonly RolloutSnapshot[], skew: bigint): number {
  const last = resizesIn(api).at(-1);
  const twins = log.flatMap((snapshot, index) =>
    resizesIn([snapshot]).flatMap(({ key, at }) =>
      key === last?.key ? { index, apart: size(at + skew - last.at) } : [],
    ),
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

export function joinSnapshots(
  log: readonly RolloutSnapshot[],
  api: readonly RolloutSnapshot[],
): readonly RolloutSnapshot[] {
  if (!log.length || !api.length) return log.length ? log : api;
  const skew = skewBetween(log, api);
  const timeOf = ({ at }: RolloutSnapshot): Instant | null => at && at + skew;
  const from = api[0]?.at ?? 0n;
  const to = api.at(-1)?.at ?? 0n;
  const earlier = log.filter((snapshot) => (timeOf(snapshot) ?? from) < from - MARGIN);
  const shared = lastShared(log, api, skew);
  const isAfterwards = (snapshot: RolloutSnapshot): boolean =>
    (timeOf(snapshot) ?? to) > to + MARGIN &&
    (snapshot.decisions.length > 0 ||
      snapshot.losses.length > 0 ||
      (snapshot.template !== api.at(-1)?.template && !api.at(-1)?.template?.startsWith(PENDING)));
  // Too close to the end for the clocks to tell, a resize after the last that both show is still news.
  const isNews = (snapshot: RolloutSnapshot): boolean =>
    shared >= 0 && (timeOf(snapshot) ?? to) >= to - MARGIN && resizesIn([snapshot]).length > 0;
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
      sync && (until === undefined || compareTimes(timeOf(sync), until) < 0);
      sync = during[++next]
    ) {
      joined.push(asCarriedForward(sync, snapshot, timeOf(sync)));
    }
  }
  const [first, ...rest] = resumes < 0 ? [] : log.slice(resumes);
  return first ? [...joined, { ...first, sourceBoundary: true }, ...rest] : joined;
}
