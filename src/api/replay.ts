import { listEvents } from '../core/describe.js';
import { InputError } from '../core/errors.js';
import type { Frame } from '../core/frame.js';
import type { SourceRef } from '../core/record.js';
import { type Instant, formatTime, timeOrNull } from '../core/time.js';
import { plural } from '../core/words.js';
import { citationsIn } from '../output/citations.js';
import { type Cite, type ReplayEntry, entriesOf } from '../output/replay/entries.js';
import { type FrameSummary, stateOf } from '../output/replay/state.js';
import type { CheckOptions } from './check.js';
import { replayCluster } from './common/histories.js';
import { duringScope, timeOption } from './common/scope.js';

export interface WorkloadHistory {
  workload: string;
  /** The inputs that its frames come from. */
  paths: string[];
  frames: Frame[];
  /** Those between `since` and `until`. */
  entries(): ReplayEntry[];
  /** `at` is a time, a line or `FILE:LINE`. */
  stateAt(at: string): FrameSummary;
}

const MOST_LISTED = 40;

/** The history of the one workload that the inputs hold, or that the options choose. */
export async function stepThrough(inputs: readonly string[], options: CheckOptions): Promise<WorkloadHistory> {
  const { report, frames: all, pathOf } = await replayCluster(inputs, options);
  const [chosen, other] = report.workloads;
  if (!chosen)
    throw new InputError('There is no workload to replay. check, with no filter, lists those that the inputs hold.');
  if (other) {
    const { length } = report.workloads;
    const list = report.workloads.slice(0, MOST_LISTED).map(({ id, verdict }) => `  ${verdict.padEnd(7)}  ${id}`);
    if (length > MOST_LISTED) list.push(`  and ${length - MOST_LISTED} more`);
    throw new InputError([`There are ${plural(length, 'workload')}. Choose one with --workload:`, ...list].join('\n'));
  }

  const frames = all.get(chosen.id) ?? [];
  const citations = citationsIn(report);
  const cite: Cite = ({ source, line, record }) => {
    const place = { path: pathOf(source), line, record };
    return { ...place, findings: citations(place) };
  };
  const during = duringScope(options);
  return {
    workload: chosen.id,
    paths: [...new Set(frames.flatMap(refsIn).map(({ source }) => pathOf(source)))].sort(),
    frames,
    entries: () => entriesOf(frames, ({ at }) => during({ from: timeOrNull(at), to: timeOrNull(at) }), cite),
    stateAt(at) {
      const [, path, line] = /^(?:(?!\d\d?:)(?!\d{4}-[\d-]{5}[T ])(.+):)?L?(\d+)$/.exec(at) ?? [];
      const index = line ? indexAtLine(frames, path, Number(line), pathOf) : indexAtTime(frames, at);
      return stateOf(frames[index] as Frame, frames[index - 1], cite);
    },
  };
}

const refsIn = (frame: Frame): SourceRef[] => [frame.ref, ...listEvents(frame).map(({ ref }) => ref)];

/** The frame that cites the line, or else the one whose lines come last before it. */
function indexAtLine(
  frames: readonly Frame[],
  path: string | undefined,
  line: number,
  pathOf: (source: number) => string,
): number {
  const all = frames.flatMap((frame, index) =>
    refsIn(frame).map((ref) => ({ ...ref, index, path: pathOf(ref.source) })),
  );
  const paths = [...new Set(all.map((ref) => ref.path))];
  const [file, other] = paths.filter((each) => path === undefined || `/${each}`.endsWith(`/${path}`));
  if (file === undefined || other !== undefined)
    throw new InputError(`Write --at as FILE:${line}, where FILE is one of: ${paths.join(', ')}.`);
  const refs = all.filter((ref) => ref.path === file);
  const newestFirst = (refs[0]?.line ?? 0) > (refs.at(-1)?.line ?? 0);
  const distance = (ref: SourceRef): number => (newestFirst ? ref.line - line : line - ref.line);
  const [nearest] = refs.filter((ref) => distance(ref) >= 0).sort((a, b) => distance(a) - distance(b));
  if (!nearest)
    throw new InputError(`--at ${line} comes before this workload’s history, which begins at line ${refs[0]?.line}.`);
  return nearest.index;
}

function indexAtTime(frames: readonly Frame[], text: string): number {
  const times = frames.flatMap(({ at }) => at ?? []);
  const first = times[0];
  const last = times.at(-1);
  if (first === undefined || last === undefined) throw new InputError('The records have no times: give --at a line.');
  const dayOf = (at: Instant): string => formatTime(at).slice(0, 10);
  const isClock = /^\d\d:\d\d(:\d\d(\.\d+)?)?Z?$/.test(text);
  if (isClock && dayOf(first) !== dayOf(last))
    throw new InputError(`The history spans several days: write --at as ${dayOf(first)}T${text}.`);
  // Printed times are cut short, so a fraction stands for every time that begins with its digits.
  const whole = text.replace(/(?<=:\d\d\.)\d+/, (digits) => digits.padEnd(9, '9'));
  const wanted = timeOption(isClock ? `${dayOf(first)}T${whole}` : whole);
  const index = frames.findLastIndex(({ at }) => at !== null && at <= wanted);
  if (index < 0)
    throw new InputError(`--at ${text} comes before this workload’s history, which begins at ${formatTime(first)}.`);
  return index;
}
