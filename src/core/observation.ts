import type { LogFact } from '../controllers/argo/log/facts.js';
import type { TimelineFact } from '../controllers/timeline/facts.js';
import type { ApiFact } from '../kubernetes/facts.js';
import type { SourceRef } from './record.js';
import type { GapFact } from './recording.js';
import type { Instant } from './time.js';

/** The `type`s of the families are distinct. */
export type Fact = LogFact | ApiFact | GapFact | TimelineFact;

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

/** The subject of what is about the controller itself: starts, leaders, panics. */
export const CONTROLLER = 'Controller//';

export const subjectOf = (kind: string, namespace: string, name: string): string => `${kind}/${namespace}/${name}`;

export function partsOf(subject: string): { kind: string; namespace: string; name: string } {
  const [kind = '', namespace = '', ...name] = subject.split('/');
  return { kind, namespace, name: name.join('/') };
}

export const ofType =
  <T extends Fact['type']>(type: T, ...others: T[]) =>
  (observation: Observation): observation is Observation<Extract<Fact, { type: T }>> =>
    observation.fact.type === type || (others.length > 0 && (others as string[]).includes(observation.fact.type));

/** It shows how an object stands, and no write to it. */
export const isListed = ({ fact }: Observation): boolean => fact.type === 'object' && fact.verb === 'seen';
