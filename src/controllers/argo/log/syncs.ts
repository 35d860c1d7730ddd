// Groups a workload's log lines by the sync that wrote them.
import type { Observation } from '../../../core/observation.js';
import { type Instant, later, secondsBetween } from '../../../core/time.js';
import type { LogFact, Marker } from './facts.js';
import type { Flaw } from './flaws.js';

export type SyncLine<T extends LogFact['type'] = LogFact['type']> = Observation<Extract<LogFact, { type: T }>>;

export interface Sync {
  at: Instant | null;
  /** Null for lines that lie outside any sync, or whose opening line the record lacks. */
  start: SyncLine<'sync-start'> | null;
  end: SyncLine<'sync-end'> | null;
  error: SyncLine<'sync-error'> | null;
  markers: Marker[];
  /** All of its lines, and those that other workers logged meanwhile about the workload's analyses. */
  lines: SyncLine[];
  /** Their facts' types. Each sync is asked about dozens, and most it lacks. */
  types: LogFact['type'][];
  /** The idle syncs that follow it and tell nothing new. */
  repeats: Sync[];
  /** What the log lacks of it, or before it. */
  flaw: Flaw | null;
}

const NONE: readonly never[] = [];

export function linesOf<T extends LogFact['type']>({ lines, types }: Sync, type: T): readonly SyncLine<T>[] {
  const first = types.indexOf(type);
  if (first < 0) return NONE;
  const found = types.includes(type, first + 1) ? lines.filter((_, i) => types[i] === type) : [lines[first]];
  return found as SyncLine<T>[];
}

export function lineOf<T extends LogFact['type']>({ lines, types }: Sync, type: T): SyncLine<T> | undefined {
  const index = types.indexOf(type);
  return index < 0 ? undefined : (lines[index] as SyncLine & SyncLine<T>);
}

function add(sync: Sync, line: SyncLine): void {
  sync.lines.push(line);
  sync.types.push(line.fact.type);
}

export const markerLine = (sync: Sync, marker: Marker): SyncLine<'marker'> | undefined =>
  sync.markers.includes(marker) ? linesOf(sync, 'marker').find(({ fact }) => fact.marker === marker) : undefined;

/** The two copies of an event are printed within moments of each other. */
const ECHO_SECONDS = 5;

function eventKey({ fact }: SyncLine): string {
  let key = '';
  for (const field in fact) {
    const value = fact[field as keyof LogFact];
    if (typeof value !== 'object' && field !== 'copy') key += ` ${value}`;
  }
  return key;
}

/** Pairs the copies one to one, since an event can really repeat, and drops the echo of each pair. */
function withoutEchoes(lines: readonly SyncLine[]): readonly SyncLine[] {
  const waiting = new Map<string, SyncLine[]>();
  const dropped = new Set<SyncLine>();
  for (const line of lines) {
    if (!line.fact.copy) continue;
    const key = eventKey(line);
    const unpaired = waiting.get(key) ?? [];
    while (unpaired[0] && secondsBetween(unpaired[0].at, line.at) > ECHO_SECONDS) unpaired.shift();
    const twin = unpaired[0]?.fact.copy === line.fact.copy ? undefined : unpaired.shift();
    if (twin) dropped.add(twin.fact.copy === 'echo' ? twin : line);
    else unpaired.push(line);
    waiting.set(key, unpaired);
  }
  return dropped.size ? lines.filter((line) => !line.fact.copy || !dropped.has(line)) : lines;
}

/** How many syncs back an echo may belong. */
const ECHO_SYNCS = 4;

/** Up to 0.10 a resize has only its echo. The sync that made it said so, in a line that gives no sizes. */
function ownerOfEcho(hash: string, recent: readonly Sync[]): Sync | undefined {
  const claims = (sync: Sync): number =>
    sync.lines.filter(({ fact }) => fact.type === 'resizing' || (fact.type === 'revision' && fact.hash === hash))
      .length + sync.markers.filter((marker) => marker === 'resized-stable' || marker === 'resized-old').length;
  const fits = (sync: Sync): boolean => [undefined, hash].includes(lineOf(sync, 'resizing')?.fact.hash);
  return recent.find((sync) => fits(sync) && !sync.error && claims(sync) > linesOf(sync, 'resized').length);
}

const isRolloutLine = ({ subject }: SyncLine): boolean => subject.startsWith('Rollout/');

export function assembleSyncs(lines: readonly SyncLine[]): Sync[] {
  const syncs: Sync[] = [];
  const echoes: [SyncLine<'resized'>, number][] = [];
  let open: Sync | null = null;
  let last: Sync | null = null;
  let now: Instant | null = null;
  const begin = (start: Sync['start']): Sync => {
    const sync = { at: now, start, end: null, error: null, markers: [], lines: [], types: [], repeats: [], flaw: null };
    syncs.push(sync);
    return sync;
  };

  for (const line of withoutEchoes(lines)) {
    const { fact } = line;
    now = later(now, fact.type === 'sync-start' || fact.type === 'run-synced' ? later(line.at, fact.clock) : line.at);
    if (fact.type === 'sync-start') open = begin(line as SyncLine<'sync-start'>);
    // These trail the sync that they are about.
    const trailing =
      fact.copy === 'echo' ||
      fact.type === 'panic' ||
      (fact.type === 'sync-error' && fact.late) ||
      (fact.type === 'marker' && (fact.marker === 'version' || fact.marker === 'resent'));
    const sync: Sync = open ?? (trailing ? last : null) ?? begin(null);
    if (!sync.start && isRolloutLine(line) && !trailing) open = sync;
    last = open ?? (trailing ? sync : last);

    if (fact.type === 'resized' && fact.copy === 'echo')
      echoes.push([line as SyncLine<'resized'>, syncs.lastIndexOf(sync)]);
    else add(sync, line);
    // A throttled sync writes long after it began.
    if (fact.copy === 'in-place') sync.at = now;
    if (fact.type === 'marker') sync.markers.push(fact.marker);
    else if (fact.type === 'sync-error') sync.error ??= line as SyncLine<'sync-error'>;
    else if (fact.type === 'sync-end') {
      sync.end = line as SyncLine<'sync-end'>;
      open = null;
    }
  }

  let earliest = 0;
  for (const [echo, position] of echoes) {
    const first = Math.max(earliest, position - ECHO_SYNCS);
    const owner = ownerOfEcho(echo.fact.hash, syncs.slice(first, position + 1)) ?? syncs[position];
    if (!owner) continue;
    add(owner, echo);
    earliest = syncs.indexOf(owner, first);
  }
  return syncs.filter((sync) => sync.lines.length);
}
