// Groups a workload's log lines by the sync that wrote them.
import { type Instant, later, secondsBetween } from '../../../core/time.js';
import type { LogFact } from './facts.js';
import { type Sync, type SyncLine, addLine, emptySync } from './sync.js';

/** The two copies of an event are printed within moments of each other, and with few other events between. */
const ECHO = { seconds: 5, events: 500 };

function areCopies(a: LogFact, b: LogFact): boolean {
  if (a.copy === b.copy || a.type !== b.type) return false;
  for (const key in a) {
    const value = a[key as keyof LogFact];
    if (key !== 'copy' && value !== b[key as keyof LogFact] && (value === null || typeof value !== 'object'))
      return false;
  }
  return true;
}

/** Pairs the copies one to one, since an event can really repeat, and drops the echo of each pair. */
function withoutEchoes(lines: readonly SyncLine[]): SyncLine[] {
  const kept: SyncLine[] = [];
  const unpaired: SyncLine[] = [];
  for (const line of lines) {
    const { fact, at } = line;
    if (fact.copy) {
      while (unpaired[0] && (unpaired.length > ECHO.events || secondsBetween(unpaired[0].at, at) > ECHO.seconds))
        unpaired.shift();
      const index = unpaired.findIndex((other) => areCopies(other.fact, fact));
      const [twin] = index < 0 ? [] : unpaired.splice(index, 1);
      if (!twin) unpaired.push(line);
      else if (fact.copy === 'echo') continue;
      else kept.splice(kept.lastIndexOf(twin), 1);
    }
    kept.push(line);
  }
  return kept;
}

/** How many syncs back an echo may belong. */
const ECHO_SYNCS = 4;

/** Up to 0.10 a resize has only its echo. The sync that made it said so, in a line that gives no sizes. */
function ownerOfEcho(hash: string, recent: readonly Sync[]): Sync | undefined {
  const claims = (sync: Sync): number =>
    sync.lines.filter(({ fact }) => fact.type === 'resizing' || (fact.type === 'revision' && fact.hash === hash))
      .length + sync.markers.filter((marker) => marker === 'resized-stable' || marker === 'resized-old').length;
  const fits = ({ resizing }: Sync): boolean => !resizing || resizing.fact.hash === hash;
  return recent.find((sync) => fits(sync) && !sync.error && claims(sync) > sync.resizes.length);
}

/** These trail the sync that they are about. */
const trails = (fact: LogFact): boolean =>
  fact.copy === 'echo' ||
  fact.type === 'panic' ||
  (fact.type === 'sync-error' && fact.late) ||
  (fact.type === 'marker' && (fact.marker === 'version' || fact.marker === 'resent'));

export function assembleSyncs(lines: readonly SyncLine[]): Sync[] {
  const syncs: Sync[] = [];
  const echoes: [SyncLine<'resized'>, number][] = [];
  let open: Sync | null = null;
  let last: Sync | null = null;
  let now: Instant | null = null;

  for (const line of withoutEchoes(lines)) {
    const { fact, at } = line;
    const { type, copy } = fact;
    if (at !== now) now = later(now, at);
    if (type === 'sync-start' || type === 'run-synced') now = later(now, fact.clock);

    let sync: Sync | null = type === 'sync-start' ? null : (open ?? (trails(fact) ? last : null));
    if (!sync) {
      sync = emptySync(now);
      syncs.push(sync);
      const opens = type === 'sync-start' || (!trails(fact) && line.subject.startsWith('Rollout/'));
      if (opens) open = sync;
      if (opens || trails(fact)) last = sync;
    }

    if (type === 'resized' && copy === 'echo') echoes.push([line as SyncLine<'resized'>, syncs.lastIndexOf(sync)]);
    else addLine(sync, line);
    // A throttled sync writes long after it began.
    if (copy === 'in-place') sync.at = now;
    if (type === 'sync-end') open = null;
  }

  let earliest = 0;
  for (const [echo, position] of echoes) {
    const first = Math.max(earliest, position - ECHO_SYNCS);
    const owner = ownerOfEcho(echo.fact.hash, syncs.slice(first, position + 1)) ?? syncs[position];
    if (!owner) continue;
    addLine(owner, echo);
    earliest = syncs.indexOf(owner, first);
  }
  return echoes.length ? syncs.filter((sync) => sync.lines.length) : syncs;
}
