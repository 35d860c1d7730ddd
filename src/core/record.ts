import type { JsonObject } from './json.js';
import type { Instant } from './time.js';

/** Where something was read. `line` and `record` count from 1. */
export interface SourceRef {
  source: number;
  line: number;
  record: number;
}

/** One log entry or document, out of its envelope and masked. */
export interface InputRecord extends SourceRef {
  /** A text log line, or a parsed JSON or YAML document (a JSON log line is one). */
  content: string | JsonObject;
  /** What the envelope says, if there was one: when it was collected, and from which pod. */
  time: Instant | null;
  origin: string | null;
}

/** One input file, and the account of its lines. */
export interface Source {
  id: number;
  /** As given; `-` is stdin. */
  path: string;
  /** `spec` if it came through `--spec`: its objects are manifests, whatever they hold. */
  role: 'records' | 'spec';
  lines: number;
  records: number;
  /** Lines or records that are not blank and were not understood, and the first few of them. */
  skipped: number;
  skippedAt: { line: number; why: string }[];
  /** Records that were understood and say nothing about rollouts: other kinds, and reads. */
  unrelated: number;
  truncated: boolean;
  /** How far reading has got, before unpacking. */
  bytesRead?: number;
  /** The latest time in it, which shows how long a silent workload went on being silent. */
  end: Instant | null;
}

export const refOf = ({ source, line, record }: SourceRef): SourceRef => ({ source, line, record });

/** `refused`: known not to have been stored. `attempted`: nothing tells, so it counts as stored. */
export type Basis = 'stored' | 'attempted' | 'refused';

export const isSameRecord = (a: SourceRef, b: SourceRef): boolean => a.source === b.source && a.record === b.record;
