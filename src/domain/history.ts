import type { Observation } from './observation.js';

/** Observations by subject, as gathered from files or from a database. */
export interface History {
  subjects(): string[];
  /** In the order in which they were added; empty for an unknown subject. */
  about(subject: string): Observation[];
}
