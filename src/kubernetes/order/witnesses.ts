// A watch or an audit log shows every write while it runs, so an attempt that it lacks was not stored.
import { groupBy } from '../../core/collections.js';
import { type ObjectVersion, compareResourceVersions, kindOf } from './api-record.js';

/** An audit policy may leave out subresources and verbs. */
const sortOfWrite = (version: ObjectVersion): string =>
  `${kindOf(version)} ${version.fact.verb === 'delete' ? 'delete' : version.fact.subresource}`;

/** Whether some file would show this attempt, had it been stored just after the cluster `reached` that version. */
export function witnesses(
  versions: readonly ObjectVersion[],
): (attempt: ObjectVersion, reached: bigint | null) => boolean {
  const writes = versions.filter(
    ({ fact }) => fact.basis === 'stored' && fact.verb !== 'seen' && fact.resourceVersion !== null,
  );
  const files = [...groupBy(writes, ({ source }) => source).values()].map((file) => {
    const numbers = file.map(({ fact }) => fact.resourceVersion).sort(compareResourceVersions);
    const shows = new Set(file.map((write) => (write.fact.actor === null ? kindOf(write) : sortOfWrite(write))));
    return { from: numbers[0] ?? null, to: numbers.at(-1) ?? null, shows };
  });
  return (attempt, reached) =>
    files.some(
      ({ from, to, shows }) =>
        compareResourceVersions(from, reached) <= 0 &&
        compareResourceVersions(reached, to) < 0 &&
        (shows.has(kindOf(attempt)) || shows.has(sortOfWrite(attempt))),
    );
}
