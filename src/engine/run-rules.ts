import { describeController } from '../core/controller.js';
import { notesIn } from '../core/describe.js';
import { type Frame, UNEVENTFUL } from '../core/frame.js';
import type { RuleConfig } from '../core/policy.js';
import type { Tally, Workload } from '../core/report.js';
import type { Checkpoint, Moment, Segment } from '../core/segment.js';
import { type Instant, later } from '../core/time.js';
import { RULES } from '../rules/index.js';
import { type RuleFinding, evidenceOf, finishFindings } from './findings.js';
import { withWhatIf } from './fixed-version.js';
import { trackUpdates } from './updates.js';

export interface Stretch {
  workload: string;
  cluster: string | null;
  frames: Generator<Frame, unknown>;
  carried: Checkpoint | null;
  /** The midnight at which to cut, if the workload is then at rest; null for the last stretch. */
  until: Instant | null;
  /** When the records end. */
  end: Instant | null;
  keepFrames: boolean;
  config: RuleConfig;
  pathOf: (source: number) => string;
}

/** How many of the last things that happened a report tells. */
export const LATEST = 5;

/** A what-if needs the frames again. Past this many, a finding goes without one. */
const MOST_SIMULATED = 20_000;

const nothing = (): Tally => ({ reproduced: 0, diverged: 0, undetermined: 0 });
export const noDecisions = (): Workload['replay'] => ({
  resize: nothing(),
  step: nothing(),
  traffic: nothing(),
  status: nothing(),
});

/** Runs every rule over one stretch of frames. It has a checkpoint if a segment may end there. */
export function runRules(stretch: Stretch): Segment {
  const { workload, cluster, frames, carried, until, end, keepFrames, config, pathOf } = stretch;
  const findings: RuleFinding[] = [];
  const watchers = RULES.map((rule) => rule.watch((finding) => findings.push({ rule: rule.id, finding }), config));
  const follower = trackUpdates(carried);
  const replay = noDecisions();
  const kept: Moment[] = [];
  let [from, to]: [Instant | null, Instant | null] = [null, null];
  let last: Frame | null = null;
  let availabilityFrom: Segment['availabilityFrom'] = null;
  let labels: Segment['labels'] = null;
  let judged = false;
  const eventful: Frame[] = [];

  if (carried?.last) for (const watcher of watchers) watcher.next({ frame: carried.last, update: null });

  let step = frames.next();
  for (; !step.done; step = frames.next()) {
    const frame = (last = step.value);
    const { floor, available } = frame.capacity;
    const moment = { frame, update: follower.next(frame) };
    for (const watcher of watchers) watcher.next(moment);
    for (const { seen, result } of frame.decisions) {
      replay[seen.kind][result]++;
      judged ||= result !== 'undetermined';
    }
    judged ||= frame.checked || (available !== null && floor !== null && floor.min > 0);
    if (available !== null) availabilityFrom = frame.capacity.from;
    labels = frame.labels ?? labels;
    from ??= frame.at;
    to = later(to, frame.at);
    const isEventful = frame.decisions.length || frame.events.length || frame.sync?.error;
    if (isEventful && eventful.push(frame) > LATEST) eventful.shift();
    if (keepFrames || kept.length < MOST_SIMULATED) kept.push(moment);
  }
  for (const watcher of watchers) watcher.end?.(later(to, until ?? end), follower.updates);

  const { updates } = follower;
  const atRest = follower.atRest() && !findings.some(({ finding }) => finding.ongoing);
  return {
    from,
    to,
    updates,
    findings: finishFindings(
      { workload, cluster },
      findings.map((each) => withWhatIf(workload, each, kept)),
      pathOf,
    ),
    replay,
    latest: eventful
      .flatMap(notesIn)
      .slice(-LATEST)
      .map((told) => evidenceOf(told, pathOf)),
    judged,
    controller: last && describeController(last.controller),
    availabilityFrom,
    labels,
    frames: keepFrames ? kept : [],
    checkpoint:
      until !== null && atRest
        ? {
            until,
            updates: (carried?.updates ?? 0) + updates.length,
            lastKey: follower.lastKey(),
            last: last && { ...last, ...UNEVENTFUL, statusWrites: [], sync: undefined },
            state: step.value,
          }
        : null,
  };
}
