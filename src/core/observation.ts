import type { ProcessFact } from './process.js';
import type { SourceRef } from './record.js';
import type { GapFact, GateFact } from './recording.js';
import type { Instant } from './time.js';

/** Each source adds its own family here, by declaration merging. The `type`s of all families are distinct. */
export interface FactFamilies {
  gap: GapFact;
  gate: GateFact;
  process: ProcessFact;
}

export type Fact = FactFamilies[keyof FactFamilies];

/** A typed fact from one record. Plain data, so that it can be spilled to disk or sent between threads. */
export interface Observation<F extends Fact = Fact> extends SourceRef {
  /**
   * `Kind/namespace/name` of the workload, where the record tells which it is. Otherwise that of the object
   * itself (a Service, an AnalysisRun), which the workloads that refer to it then ask for.
   */
  subject: string;
  at: Instant | null;
  fact: F;
}

export const observed = <F extends Fact>(
  { source, line, record }: SourceRef,
  subject: string,
  at: Instant | null,
  fact: F,
): Observation<F> => ({ source, line, record, subject, at, fact });

/** What a parser makes of one record. */
export type Decoded = Observation[] | 'unrelated' | { skipped: string };

/** The subject of what is about a controller's own process: starts, leaders, panics. */
export const CONTROLLER = 'Controller//';

export const subjectOf = (kind: string, namespace: string, name: string): string => `${kind}/${namespace}/${name}`;

export function partsOf(subject: string): { kind: string; namespace: string; name: string } {
  const [, kind = '', namespace = '', name = ''] = /^([^/]*)\/?([^/]*)\/?(.*)/s.exec(subject) ?? [];
  return { kind, namespace, name };
}

export const ofType =
  <T extends Fact['type']>(type: T, ...others: T[]) =>
  (observation: Observation): observation is Observation<Extract<Fact, { type: T }>> =>
    observation.fact.type === type || (others.length > 0 && (others as string[]).includes(observation.fact.type));
