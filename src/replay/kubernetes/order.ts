// Puts the API's records, from any number of files, into the order in which things happened.
import { compareText, groupBy } from '../../domain/collections.js';
import { type Observation, subjectOf } from '../../domain/observation.js';
import { compareTimes, type Instant, later } from '../../domain/time.js';
import { compareResourceVersions, type Version } from './lineage.js';
import { lives } from './lives.js';
import { placeOf, withResponses } from './responses.js';

/** Where a record stands among those of other objects. */
interface Position {
  /** The cluster had reached this resourceVersion. */
  reached: bigint | null;
  /** Its place when the files are laid end to end. */
  index: number;
}

const START: Position = { reached: null, index: -1 };

const comparePositions = (a: Position, b: Position): number =>
  compareResourceVersions(a.reached, b.reached) || a.index - b.index;

const nameOf = ({ fact: { object } }: Version): string => subjectOf(object.kind, object.namespace, object.name);

/** Each version of each object once. Observations that are not the API's are left out. */
export function order(observations: readonly Observation[]): Version[] {
  const files = filesByContent(withResponses(observations));
  const positions = positionsIn(files);
  const placed = [...groupBy(files.flat(), nameOf).values()].flatMap((records) => {
    let position = START;
    return lives(records).map((version) => {
      const { reached, index } = positions.get(placeOf(version)) ?? START;
      const { verb, basis, review, resourceVersion } = version.fact;
      const own =
        basis === 'stored' && (verb === 'seen' || review === null)
          ? { reached: resourceVersion, index: START.index }
          : { reached, index };
      // Nothing may move a version ahead of the one that it replaced.
      if (comparePositions(own, position) > 0) position = own;
      return { version, position };
    });
  });
  placed.sort((a, b) => comparePositions(a.position, b.position));
  return withRunningTime(placed.map(({ version }) => version));
}

/** The records of each file, with the files in an order that owes nothing to how they were given. */
function filesByContent(records: readonly Version[]): Version[][] {
  const content = (file: readonly Version[]): string =>
    JSON.stringify(
      file.map(({ line, at, fact }) => [line, at, fact]),
      (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value),
    );
  return [...groupBy(records, ({ source }) => source).values()]
    .map((file) => file.sort((a, b) => a.record - b.record))
    .sort((a, b) => compareTimes(a[0]?.at ?? null, b[0]?.at ?? null) || compareText(content(a), content(b)));
}

/** A review has no resourceVersion of its own, but it came after all those that its file has shown so far. */
function positionsIn(files: readonly Version[][]): Map<string, Position> {
  const positions = new Map<string, Position>();
  for (const file of files) {
    let reached: bigint | null = null;
    for (const record of file) {
      if (compareResourceVersions(record.fact.resourceVersion, reached) > 0) reached = record.fact.resourceVersion;
      positions.set(placeOf(record), { reached, index: positions.size });
    }
  }
  return positions;
}

/** A stamp in an object is only a lower bound, so whatever came before it raises it. */
function withRunningTime(versions: readonly Version[]): Version[] {
  let latest: Instant | null = null;
  return versions.map((version) => {
    latest = later(latest, version.at);
    return version.fact.timed ? version : { ...version, at: latest };
  });
}
