import type { JsonObject } from './json.js';
import type { Fact } from './observation.js';
import type { SourceRef } from './record.js';
import type { Instant } from './time.js';

/** pino's numbers. */
export const LEVELS = { trace: 10, debug: 20, info: 30, warn: 40, error: 50, fatal: 60 } as const;

export type LogLevel = keyof typeof LEVELS;

/** A line of a controller's log, as `logs` prints it. */
export interface ControllerLine extends SourceRef {
  at: Instant | null;
  level: LogLevel;
  subject: string;
  message: string;
  fact: Fact | undefined;
  /** It says something that not every sync does. */
  informative: boolean;
  /** A finer time that the message itself gives. */
  clock: Instant | null;
  /** The merge patch of the workload's status that it reports. */
  patch: JsonObject | null;
  /** An Event is logged in place and again as an echo; an error again by klog. */
  copy: 'event' | 'echo' | 'klog' | null;
}
