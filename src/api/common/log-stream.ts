// Turns the records of a pipe into lines as they arrive. Findings need the whole input, so these lines cite none.
import { type EventLoopUtilization, performance } from 'node:perf_hooks';
import { controllerLineOf } from '../../../parsers/decode.js';
import { STDIN } from '../../../parsers/input/files.js';
import type { Item } from '../../../parsers/read.js';
import { controllerOf } from '../../controllers/registry.js';
import { memoize } from '../../core/collections.js';
import type { Observation } from '../../core/observation.js';
import { namesWorkload } from '../../engine/subjects.js';
import { recordDescriber } from '../../output/logs/api-lines.js';
import { lineDescriber } from '../../output/logs/controller-lines.js';
import type { LogLine } from '../../output/logs/line.js';

/** A pipe that has kept its reader waiting this long in all is still being written. */
const WAITING_MS = 1000;

const FLUSH_MS = 200;

/** From then on it empties `items` into `onLines`. */
export function streamOnceWaiting(
  items: Item[],
  onLines: (lines: LogLine[]) => void,
): { hasBegun: () => boolean; end: () => void } {
  const linesOf = itemDescriber();
  let opened: EventLoopUtilization | undefined;
  let begun = false;

  function flush(): void {
    if (items.length) opened ??= performance.eventLoopUtilization();
    begun ||= opened !== undefined && performance.eventLoopUtilization(opened).idle >= WAITING_MS;
    if (begun) onLines(items.splice(0).flatMap(linesOf));
  }

  const timer = setInterval(flush, FLUSH_MS);
  return {
    hasBegun: () => begun,
    end() {
      clearInterval(timer);
      if (begun) flush();
    },
  };
}

function itemDescriber(): (item: Item) => LogLine[] {
  const describeLine = lineDescriber();
  const describerOf = memoize((subject: string) => recordDescriber(controllerOf(subject)?.describe));
  const owners = new Map<string, string>();

  function noteOwner(observation: Observation): void {
    const { subject } = observation;
    if (!namesWorkload(subject)) return;
    for (const related of controllerOf(subject)?.related([observation]) ?? []) owners.set(related, subject);
  }

  return ({ record, observations }) => {
    observations.forEach(noteOwner);
    const line = controllerLineOf(record, observations);
    const described = line ? [describeLine(line)] : observations.map((each) => describerOf(each.subject)(each));
    return described.map((said) => ({
      ...said,
      path: STDIN,
      workload: namesWorkload(said.subject) ? said.subject : (owners.get(said.subject) ?? null),
      findings: [],
      count: 1,
    }));
  };
}
