// Groups a workload's log lines by the sync that wrote them.
import type { LogFact, Sign } from '../../../domain/argo-log.js';
import type { Observation } from '../../../domain/observation.js';
import { type Instant, later, secondsBetween } from '../../../domain/time.js';

export type Line<T extends LogFact['type'] = LogFact['type']> = Observation<Extract<LogFact, { type: T }>>;

export interface Sync {
  at: Instant | null;
  /** Null for lines that lie outside any sync, or whose opening line the record lacks. */
  start: Line<'sync-start'> | null;
  end: Line<'sync-end'> | null;
  error: Line<'sync-error'> | null;
  signs: Sign[];
  /** All of its lines, and those that other workers logged meanwhile about the workload's analyses. */
  lines: Line[];
  /** Their facts' types. Each sync is asked about dozens, and most it lacks. */
  types: LogFact['type'][];
}

const NONE: readonly never[] = [];

export function linesOf<T extends LogFact['type']>({ lines, types }: Sync, type: T): readonly Line<T>[] {
  const first = types.indexOf(type);
  if (first < 0) return NONE;
  const found = types.includes(type, first + 1) ? lines.filter((_, i) => types[i] === type) : [lines[first]];
  return found as Line<T>[];
}

export function lineOf<T extends LogFact['type']>({ lines, types }: Sync, type: T): Line<T> | undefined {
  const index = types.indexOf(type);
  return index < 0 ? undefined : (lines[index] as Line & Line<T>);
}

function add(sync: Sync, line: Line): void {
  sync.lines.push(line);
  sync.types.push(line.fact.type);
}

export const signLine = (sync: Sync, sign: Sign): Line | undefined =>
  sync.signs.includes(sign) ? linesOf(sync, 'sign').find(({ fact }) => fact.sign === sign) : undefined;

/** The two copies of an event are printed within moments of each other. */
const ECHO_SECONDS = 5;

const eventKey = ({ fact }: Line): string =>
  Object.values(fact)
    .filter((value) => typeof value !== 'object' && value !== fact.copy)
    .join();

/** Pairs the copies one to one, since an event can really repeat, and drops the echo of each pair. */
function withoutEchoes(lines: readonly Line[]): Line[] {
  const waiting = new Map<string, Line[]>();
  const dropped = new Set<Line>();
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
  return lines.filter((line) => !line.fact.copy || !dropped.has(line));
}

/** How many syncs back an echo may belong. */
const ECHO_SYNCS = 4;

/** Up to 0.10 a resize has only its echo. The sync that made it said so, in a line that gives no sizes. */
function ownerOfEcho(hash: string, recent: readonly Sync[]): Sync | undefined {
  const claims = (sync: Sync): number =>
    sync.lines.filter(({ fact }) => fact.type === 'resizing' || (fact.type === 'revision' && fact.hash === hash))
      .length + sync.signs.filter((sign) => sign === 'resized-stable' || sign === 'resized-old').length;
  const fits = (sync: Sync): boolean => [undefined, hash].includes(lineOf(sync, 'resizing')?.fact.hash);
  return recent.find((sync) => fits(sync) && !sync.error && claims(sync) > linesOf(sync, 'resized').length);
}

const isRolloutLine = ({ subject }: Line): boolean => subject.startsWith('Rollout/');

export function syncsOf(lines: readonly Line[]): Sync[] {
  const syncs: Sync[] = [];
  const echoes: [Line<'resized'>, number][] = [];
  let open: Sync | null = null;
  let last: Sync | null = null;
  let now: Instant | null = null;
  const begin = (start: Sync['start']): Sync => {
    const sync = { at: now, start, end: null, error: null, signs: [], lines: [], types: [] };
    syncs.push(sync);
    return sync;
  };

  for (const line of withoutEchoes(lines)) {
    const { fact } = line;
    now = later(now, fact.type === 'sync-start' || fact.type === 'run-synced' ? later(line.at, fact.clock) : line.at);
    if (fact.type === 'sync-start') open = last = begin(line as Line<'sync-start'>);
    // These trail the sync that they are about.
    const trailing =
      fact.copy === 'echo' ||
      fact.type === 'panic' ||
      (fact.type === 'sync-error' && fact.late) ||
      (fact.type === 'sign' && fact.sign === 'version');
    const sync: Sync = open ?? (trailing ? last : null) ?? begin(null);
    if (!sync.start && isRolloutLine(line) && !trailing) open = last = sync;

    if (fact.type === 'resized' && fact.copy === 'echo')
      echoes.push([line as Line<'resized'>, syncs.lastIndexOf(sync)]);
    else add(sync, line);
    if (fact.type === 'sign') sync.signs.push(fact.sign);
    else if (fact.type === 'sync-error') sync.error ??= line as Line<'sync-error'>;
    else if (fact.type === 'sync-end') {
      sync.end = line as Line<'sync-end'>;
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
