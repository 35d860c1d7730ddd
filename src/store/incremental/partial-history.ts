// The part of a cluster's history that a replay has in hand: the new sources, and what it asks for of the old.
import type { DuckDBConnection } from '@duckdb/node-api';
import { groupBy } from '../../core/collections.js';
import type { History } from '../../core/history.js';
import type { Fact, Observation } from '../../core/observation.js';
import type { Source } from '../../core/record.js';
import type { Instant } from '../../core/time.js';
import { ObservationBuffer } from '../../engine/buffer.js';
import { namesWorkload, relatedTo } from '../../engine/subjects.js';
import { decodeStored } from '../decode.js';
import { storedRecords } from '../recall.js';
import type { Cluster } from '../schema.js';
import { type RecordSpan, findSpans, spansOf } from '../spans.js';

/** Where the new records lie, and the subjects that each workload's new records refer to. */
export interface LoadIndex {
  spans: RecordSpan[];
  related: Map<string, Set<string>>;
}

export class PartialHistory implements History {
  readonly #recalled = new ObservationBuffer();
  /** From when each subject's old records have been read back. */
  readonly #reached = new Map<string, Instant>();
  /** Of the new sources' facts, by subject. */
  readonly #types = new Map<string, Set<Fact['type']>>();

  /** `decoded` holds the observations of the sources `inHand`, and perhaps of others, which do not count. */
  constructor(
    private readonly connection: DuckDBConnection,
    private readonly cluster: Cluster,
    private readonly sources: readonly Source[],
    private readonly decoded: History,
    private readonly inHand: ReadonlySet<number>,
  ) {}

  subjects(): string[] {
    return [...new Set([...this.decoded.subjects(), ...this.#recalled.subjects()])];
  }

  /** In the order of loading, as `check --db` has them. */
  about(subject: string): Observation[] {
    const decoded = this.decoded.about(subject).filter(({ source }) => this.inHand.has(source));
    const recalled = this.#recalled.about(subject);
    return recalled.length
      ? recalled.concat(decoded).sort((a, b) => a.source - b.source || a.record - b.record)
      : decoded;
  }

  typesAbout(subject: string): Fact['type'][] {
    return [...new Set([...(this.#types.get(subject) ?? []), ...this.#recalled.typesAbout(subject)])];
  }

  /** Those of a subject's observations that were read back from the database. */
  recalledAbout(subject: string): Observation[] {
    return this.#recalled.about(subject);
  }

  /** Reads back those of the new sources that are not in hand, and surveys them all in one pass. */
  async open(fresh: readonly number[]): Promise<LoadIndex> {
    const missing = fresh.filter((source) => !this.inHand.has(source));
    if (missing.length) await this.#read(`source IN (${missing.join()})`, () => true);
    const byId = new Map(this.sources.map((source) => [source.id, source]));
    const loadIndex: LoadIndex = { spans: [], related: new Map() };
    for (const subject of this.subjects()) {
      const all = this.about(subject);
      this.#types.set(subject, new Set(all.map(({ fact }) => fact.type)));
      if (namesWorkload(subject)) loadIndex.related.set(subject, relatedTo(subject, this, all));
      for (const [source, observations] of groupBy(all, ({ source }) => byId.get(source)))
        if (source) loadIndex.spans.push(...spansOf(subject, source, observations));
    }
    return loadIndex;
  }

  /** Reads back what a replay of each subject from that time needs, and gives the spans that were not yet in hand. */
  async reach(times: ReadonlyMap<string, Instant>): Promise<Pick<RecordSpan, 'subject' | 'since'>[]> {
    const requests = [...times]
      .map(([subject, from]) => ({ subject, from, below: this.#reached.get(subject) ?? null }))
      .filter(({ from, below }) => below === null || from < below);
    if (!requests.length) return [];
    for (const { subject, from } of requests) this.#reached.set(subject, from);
    const { spans, condition } = await findSpans(this.connection, this.cluster, requests);
    // One record may be about several subjects.
    const wanted = new Set(spans.map(({ source, subject }) => `${source} ${subject}`));
    if (spans.length) await this.#read(condition, ({ source, subject }) => wanted.has(`${source} ${subject}`));
    return spans;
  }

  close(): void {
    this.#recalled.close();
  }

  #read(condition: string, isWanted: (observation: Observation) => boolean): Promise<void> {
    return decodeStored(storedRecords(this.connection, condition), this.sources, (observation) => {
      if (isWanted(observation)) this.#recalled.add(observation);
    });
  }
}
