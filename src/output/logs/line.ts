import type { LogLevel } from '../../core/log-line.js';
import type { SourceRef } from '../../core/record.js';
import type { Instant } from '../../core/time.js';
import type { Citation } from '../citations.js';

/** One record in words, whatever its kind. */
export interface DescribedRecord extends SourceRef {
  at: Instant | null;
  level: LogLevel;
  /** As in an observation. */
  subject: string;
  message: string;
  /** Chatter, or a copy of what another record says. */
  routine: boolean;
}

export interface LogLine extends DescribedRecord {
  path: string;
  /** The workload in whose history the subject is. */
  workload: string | null;
  findings: Citation[];
  /** How many equal lines it stands for. */
  count: number;
}
