import type { Fact, Observation } from './observation.js';

/** Observations by subject, as gathered from files or from a database. */
export interface History {
  subjects(): string[];
  /** In the order in which they were added; empty for an unknown subject. */
  about(subject: string): Observation[];
  /** The types of their facts, which costs less than fetching them. */
  typesAbout(subject: string): Fact['type'][];
}
