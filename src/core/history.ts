import type { Fact, Observation } from './observation.js';

/** Observations by subject, as gathered from files or from a database. */
export interface History {
  subjects(): string[];
  /** In the order in which they were added; empty for an unknown subject. */
  about(subject: string): Observation[];
  /**
   * The same in parts that follow one another in time, so that they need not all be in memory at once.
   * No second is split between two parts.
   */
  slices?(subject: string): Iterable<Observation[]>;
  /** The types of their facts, which costs less than fetching them. */
  typesAbout(subject: string): Fact['type'][];
}
