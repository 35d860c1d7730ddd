// The observations that a live replay may still need: each workload's since its last checkpoint.
import type { History } from '../../core/history.js';
import { type Fact, type Observation, ofType } from '../../core/observation.js';
import { type Instant, SECOND } from '../../core/time.js';

/** What no workload has asked for is kept this long, since a workload may be made after its Services. */
export const UNCLAIMED = 3600n * SECOND;

/** Enough to tell the controller's release, and its last restart. */
const MOST_UNCLAIMED = 1000;

const isObject = ofType('object');

export class RecentHistory implements History {
  readonly #bySubject = new Map<string, Observation[]>();

  add(observation: Observation): void {
    if (!this.#bySubject.get(observation.subject)?.push(observation))
      this.#bySubject.set(observation.subject, [observation]);
  }

  subjects(): string[] {
    return [...this.#bySubject.keys()];
  }

  about(subject: string): Observation[] {
    return this.#bySubject.get(subject) ?? [];
  }

  typesAbout(subject: string): Fact['type'][] {
    return [...new Set(this.about(subject).map(({ fact }) => fact.type))];
  }

  /** `neededFrom` gives the earliest checkpoint of the workloads that read a subject: null for none yet, undefined if none reads it. */
  trim(neededFrom: (subject: string) => Instant | null | undefined, now: Instant): void {
    for (const [subject, observations] of this.#bySubject) {
      const from = neededFrom(subject);
      if (from === null) continue;
      const first = observations.findIndex(({ at }) => at !== null && at >= (from ?? now - UNCLAIMED));
      const start = Math.max(
        first < 0 ? observations.length : first,
        from === undefined ? observations.length - MOST_UNCLAIMED : 0,
      );
      const standing =
        from === undefined
          ? observations.findLast(
              (each) => isObject(each) && each.fact.verb !== 'delete' && each === observations.at(-1),
            )
          : undefined;
      const kept = observations.filter((each, i) => i >= start || each === standing || isLasting(each));
      if (kept.length) this.#bySubject.set(subject, kept);
      else this.#bySubject.delete(subject);
    }
  }
}

const isLasting = ({ fact }: Observation): boolean => fact.type === 'manifest' || fact.type === 'release';
