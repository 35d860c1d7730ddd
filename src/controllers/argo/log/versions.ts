// Which releases of the controller could have written each sync.
import type { Observation } from '../../../core/observation.js';
import { type Range, UNKNOWN, exactly, intersect } from '../../../core/range.js';
import { releases } from '../../../core/release.js';
import { releasesOfStatus } from '../fingerprints.js';
import type { Sync } from './sync.js';

/** Only releases up to 0.9.1 write a third `abortedAt` in one abort; a stale cache can give a second. */
const REWRITES_ABORTED_AT = releases(null, '0.9.1');

/**
 * One range for each sync; syncs of one run of the controller share the object. A new run begins where the controller
 * starts, or where a line rules out every release so far, as after an upgrade that the record does not show.
 */
export function versionsOf(syncs: readonly Sync[], controller: readonly Observation[], carried: Range): Range[] {
  const starts = controller.filter(
    ({ fact }) => fact.type === 'release' || (fact.type === 'process' && fact.change === 'start'),
  );
  let run = { ...carried };
  let next = 0;
  let abortTimes = 0;

  function learn(range: Range | undefined): void {
    if (!range || (range.min <= run.min && run.max <= range.max)) return;
    const both = intersect(run, range);
    if (both) Object.assign(run, both);
    else run = { ...range };
  }

  return syncs.map((sync) => {
    for (let start = starts[next]; start && precedes(start, sync); start = starts[++next]) {
      const before = starts[next - 1];
      // From 1.0 the line with the version comes just before the one that every release writes.
      if (start.fact.type === 'release') run = exactly(start.fact.version);
      else if (before?.fact.type !== 'release') run = { ...UNKNOWN };
    }
    for (const { fact } of sync.lines) learn(fact.versions);
    for (const { lines } of sync.repeats) for (const { fact } of lines) learn(fact.versions);
    for (const { fact } of sync.patches) {
      learn(releasesOfStatus(fact.status));
      if (fact.status.abortedAt !== undefined) abortTimes = fact.status.abortedAt ? abortTimes + 1 : 0;
      if (abortTimes > 2 && intersect(run, REWRITES_ABORTED_AT)) learn(REWRITES_ABORTED_AT);
    }
    return run;
  });
}

/** Within one second, only the place in a file tells. */
function precedes(line: Observation, { at, lines }: Sync): boolean {
  const [first] = lines;
  if (line.at !== null && first?.at && line.at !== first.at) return line.at <= (at ?? 0n);
  const newestFirst = (lines.at(-1)?.record ?? 0) < (first?.record ?? 0);
  return line.source !== first?.source || line.record < first.record !== newestFirst;
}
