// All that a log says of one sync, in one record.
import type { Observation } from '../../../core/observation.js';
import type { Instant } from '../../../core/time.js';
import type { LogFact, Marker } from './facts.js';
import type { Flaw } from './flaws.js';

export type SyncLine<T extends LogFact['type'] = LogFact['type']> = Observation<Extract<LogFact, { type: T }>>;

/** A field that is named for a kind of line has the first such line, or all of them. */
export interface Sync {
  at: Instant | null;
  /** All of its lines, and those that other workers logged meanwhile about the workload's analyses. */
  lines: SyncLine[];
  markers: Marker[];
  /** Null for lines that lie outside any sync, or whose opening line the record lacks. */
  start: SyncLine<'sync-start'> | null;
  end: SyncLine<'sync-end'> | null;
  error: SyncLine<'sync-error'> | null;
  panic: SyncLine<'panic'> | null;
  template: SyncLine<'template'> | null;
  revision: SyncLine<'revision'> | null;
  created: SyncLine<'created'> | null;
  resizing: SyncLine<'resizing'> | null;
  active: SyncLine<'active'> | null;
  floor: SyncLine<'floor'> | null;
  restarting: SyncLine<'restarting'> | null;
  onStep: SyncLine<'on-step'> | null;
  stepDone: SyncLine<'step-done'> | null;
  promoted: SyncLine<'promoted'> | null;
  aborted: SyncLine<'aborted'> | null;
  patches: readonly SyncLine<'patch'>[];
  resizes: readonly SyncLine<'resized'>[];
  available: readonly SyncLine<'available'>[];
  referenced: readonly SyncLine<'referenced'>[];
  deadlines: readonly SyncLine<'deadline'>[];
  selectors: readonly SyncLine<'selector'>[];
  weights: readonly SyncLine<'weight'>[];
  subsets: readonly SyncLine<'subsets'>[];
  analyses: readonly SyncLine<AnalysisType>[];
  /** The idle syncs that follow it and tell nothing new. */
  repeats: readonly Sync[];
  /** What the log lacks of it, or before it. */
  flaw: Flaw | null;
  /** Its patch is missing. That still holds where a hole before it has become its flaw. */
  statusLost: boolean;
}

type AnalysisType = 'run' | 'run-cancelled' | 'run-replaced' | 'measured' | 'metric-ended' | 'run-ended';

const NONE: readonly never[] = [];

export const emptySync = (at: Instant | null): Sync => ({
  at,
  lines: [],
  markers: [],
  start: null,
  end: null,
  error: null,
  panic: null,
  template: null,
  revision: null,
  created: null,
  resizing: null,
  active: null,
  floor: null,
  restarting: null,
  onStep: null,
  stepDone: null,
  promoted: null,
  aborted: null,
  patches: NONE,
  resizes: NONE,
  available: NONE,
  referenced: NONE,
  deadlines: NONE,
  selectors: NONE,
  weights: NONE,
  subsets: NONE,
  analyses: NONE,
  repeats: NONE,
  flaw: null,
  statusLost: false,
});

/** Most lists stay empty, and those share one array. */
export function plus<T>(list: readonly T[], item: T): readonly T[] {
  if (list === NONE) return [item];
  (list as T[]).push(item);
  return list;
}

export function addLine(sync: Sync, line: SyncLine): void {
  const { fact } = line;
  const { type } = fact;
  // TypeScript does not narrow a line by the type of its fact.
  const typed = line as never;
  sync.lines.push(line);
  if (type === 'marker') sync.markers.push(fact.marker);
  else if (type === 'sync-start') sync.start = typed;
  else if (type === 'sync-end') sync.end = typed;
  else if (type === 'patch') sync.patches = plus(sync.patches, typed);
  else if (type === 'resized') sync.resizes = plus(sync.resizes, typed);
  else if (type === 'available') sync.available = plus(sync.available, typed);
  else if (type === 'referenced') sync.referenced = plus(sync.referenced, typed);
  else if (type === 'deadline') sync.deadlines = plus(sync.deadlines, typed);
  else if (type === 'selector') sync.selectors = plus(sync.selectors, typed);
  else if (type === 'weight') sync.weights = plus(sync.weights, typed);
  else if (type === 'subsets') sync.subsets = plus(sync.subsets, typed);
  else if (type === 'sync-error') sync.error ??= typed;
  else if (type === 'panic') sync.panic ??= typed;
  else if (type === 'template') sync.template ??= typed;
  else if (type === 'revision') sync.revision ??= typed;
  else if (type === 'created') sync.created ??= typed;
  else if (type === 'resizing') sync.resizing ??= typed;
  else if (type === 'active') sync.active ??= typed;
  else if (type === 'floor') sync.floor ??= typed;
  else if (type === 'restarting') sync.restarting ??= typed;
  else if (type === 'on-step') sync.onStep ??= typed;
  else if (type === 'step-done') sync.stepDone ??= typed;
  else if (type === 'promoted') sync.promoted ??= typed;
  else if (type === 'aborted') sync.aborted ??= typed;
  else if (ANALYSIS_TYPES.has(type)) sync.analyses = plus(sync.analyses, typed);
}

const ANALYSIS_TYPES = new Set<LogFact['type']>([
  'run',
  'run-cancelled',
  'run-replaced',
  'measured',
  'metric-ended',
  'run-ended',
] satisfies AnalysisType[]);

/** `includes` would compare, letter by letter, any two words of one length. */
export function says({ markers }: Sync, marker: Marker): boolean {
  for (let i = 0; i < markers.length; i++) if (markers[i] === marker) return true;
  return false;
}

export const only = <T extends LogFact['type']>(type: T, lines: readonly SyncLine[]): readonly SyncLine<T>[] =>
  lines.length ? (lines.filter(({ fact }) => fact.type === type) as SyncLine<T>[]) : NONE;

export const markerLine = (sync: Sync, marker: Marker): SyncLine<'marker'> | undefined =>
  says(sync, marker) ? only('marker', sync.lines).find(({ fact }) => fact.marker === marker) : undefined;
