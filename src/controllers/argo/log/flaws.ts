// What a log promises of itself: each sync opens, logs its status or that nothing changed, and closes.
import { once, scan } from '../../../core/collections.js';
import type { Aspect, Damage } from '../../../core/damage.js';
import { type Range, intersect } from '../../../core/range.js';
import { refOf } from '../../../core/record.js';
import { releases } from '../../../core/release.js';
import type { SyncState } from './estimate.js';
import { type Sync, type SyncLine, markerLine, says } from './sync.js';

export interface Flaw {
  /** `status`: the sync's own patch is lost. `hole`: syncs before it are. `order`: its lines are not its own. */
  kind: 'status' | 'hole' | 'order';
  damage: Damage;
}

export const FETCH_WHOLE_LOG =
  'Export the log again from every controller pod, with no filter, sampling or line limit.';
const FETCH_IN_ORDER = 'Export the log again in the order in which it was written, or with a finer timestamp.';

/** 0.9.0 logs neither its patches nor its failures under the Rollout's name. */
const LOGS_STATUS = releases('0.9.1');

/** A sync stops once it has made a ReplicaSet or patched the conditions. */
const STOPS_EARLY = releases('1.10');

export const hasStatusLine = (sync: Sync): boolean =>
  says(sync, 'status-unchanged') || sync.patches.some(({ fact }) => !fact.conditionsOnly);

function owesStatus(sync: Sync, versions: Range): boolean {
  if (sync.panic !== null || !intersect(versions, LOGS_STATUS)) return false;
  if (says(sync, 'pod-restarted') || says(sync, 'deleted')) return false;
  // A changed template is noticed only as the status is worked out.
  const stoppedEarly = !sync.template && (sync.created !== null || sync.revision !== null || sync.patches.length > 0);
  const setsDefault = sync.start?.fact.generation === 1 && sync.end !== null && !sync.lines.some(isOwnWork);
  return !setsDefault && !(stoppedEarly && intersect(versions, STOPS_EARLY));
}

const isOwnWork = ({ subject, fact }: SyncLine): boolean =>
  subject.startsWith('Rollout/') &&
  !fact.type.startsWith('sync-') &&
  !fact.copy &&
  !(fact.type === 'marker' && fact.marker === 'version');

/** A status that was written gives the Rollout a new resourceVersion. */
const wroteNothing = ({ start }: Sync, next: Sync | undefined): boolean =>
  Boolean(start?.fact.resourceVersion) && start?.fact.resourceVersion === next?.start?.fact.resourceVersion;

/** Fewer syncs than this may all have lost lines by chance. */
const ENOUGH_SYNCS = 8;

/** Lost lines break a sync here and there. A store that returns a second's lines in any order breaks most. */
function isShuffled(syncs: readonly Sync[]): boolean {
  const count = (test: (sync: Sync) => unknown): number => syncs.filter(test).length;
  const opened = count(({ start }) => start);
  if (opened < ENOUGH_SYNCS || count(({ end }) => end) < opened / 2) return false;
  return count(({ start, end }) => start && end) < opened * 0.75;
}

export const damageAt = (sync: Sync, text: string, advice: string, touches: Damage['touches']): Damage => ({
  text,
  ref: refOf(sync.end ?? (sync.lines[0] as SyncLine)),
  at: sync.at,
  touches,
  advice,
});

/** Sets the `flaw` of each sync that breaks the promise. The first and the last may be cut by the record's ends. */
export function markFlaws(syncs: readonly Sync[], versionsOfAll: () => readonly Range[]): void {
  const own = syncs.filter(({ start, end }) => start ?? end);
  if (isShuffled(own)) {
    const broken = own.find(({ start, end }, i) => i > 0 && !(start && end)) as Sync;
    const text = 'its lines are out of order within each second';
    const flaw: Flaw = { kind: 'order', damage: damageAt(broken, text, FETCH_IN_ORDER, ['pods', 'sizes', 'status']) };
    for (const sync of syncs) sync.flaw = flaw;
    return;
  }
  // People filter this line out, and it then promises nothing.
  if (!own.some((sync) => says(sync, 'status-unchanged'))) return;
  const versions = once(() => new Map(versionsOfAll().map((range, i) => [syncs[i], range])));
  for (const [i, sync] of own.entries()) {
    const isCut = (i === 0 && !sync.start) || (i === own.length - 1 && !sync.end);
    if (isCut || hasStatusLine(sync) || sync.error || wroteNothing(sync, own[i + 1])) continue;
    if (!owesStatus(sync, versions().get(sync) as Range)) continue;
    sync.statusLost = true;
    sync.flaw = {
      kind: 'status',
      damage: damageAt(sync, 'a sync has no status line', FETCH_WHOLE_LOG, ['pods', 'status']),
    };
  }
}

/** The damage that bears on each sync: its own, and what earlier syncs left in doubt and no line has stated since. */
export function damageIn(views: readonly SyncState[]): (readonly Damage[])[] {
  return scan(views, [] as readonly Damage[], (last, { sync, status, sizing }) => {
    const resent = markerLine(sync, 'resent');
    if (sync.flaw?.kind === 'order') return [sync.flaw.damage];
    if (!last.length && !sync.flaw && !sizing.untold && !resent) return last;
    const stated: Record<Aspect, boolean> = {
      pods: status.availableReplicas !== undefined,
      status: sync.patches.length > 0,
      sizes: sizing.known,
    };
    const standing = last
      .map((damage) => ({ ...damage, touches: damage.touches.filter((aspect) => !stated[aspect]) }))
      .filter(({ touches }) => touches.length);
    const own = [
      sync.flaw?.damage,
      sizing.untold && damageAt(sync, 'a sync resizes, and no line says to what', FETCH_WHOLE_LOG, ['sizes']),
      resent && { ...damageAt(sync, 'a batch of lines comes twice', FETCH_WHOLE_LOG, []), ref: refOf(resent) },
    ].filter((damage) => typeof damage === 'object' && damage !== null);
    return [...standing.filter(({ text }) => !own.some((damage) => damage.text === text)), ...own];
  });
}
