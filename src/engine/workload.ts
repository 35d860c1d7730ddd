// Replays one workload, a window of observations at a time.
//
// A controller infers best from whole updates, so observations are buffered until the workload is at rest. Where a
// window ends depends only on the observations themselves: not on the clock, the files, or where a run was resumed.
import { deserialize, serialize } from 'node:v8';
import type { ReplayContext, WorkloadController } from '../core/controller.js';
import type { Frame } from '../core/frame.js';
import { type Observation, ofType } from '../core/observation.js';
import type { RuleConfig } from '../core/policy.js';
import type { Segment } from '../core/segment.js';
import { DAY, type Instant, SECOND, later } from '../core/time.js';
import { finishFindings } from './findings.js';
import { type GapState, initAcrossGaps, replayAcrossGaps } from './gaps.js';
import { healthAt } from './health.js';
import { type RuleResults, type RulesState, initRules, runRules, tickRules } from './rules.js';
import { summarize } from './segments.js';
import { withFixSimulated } from './what-if.js';

/** All that is known of a workload so far. A copy of it is a checkpoint. */
export interface WorkloadState {
  window: Observation[];
  /** The first and the latest time in the window. */
  since: Instant | null;
  latest: Instant | null;
  /** The window did not end at rest when it was half this long. Waiting for that keeps a long stall's cost linear. */
  retryAt: number;
  controller: GapState;
  rules: RulesState;
}

/** What stays the same throughout a workload's replay. */
export interface WorkloadRun {
  controller: WorkloadController;
  context: ReplayContext;
  config: RuleConfig;
  cluster: string | null;
  pathOf: (source: number) => string;
  /** Segments keep their frames and checkpoints. */
  detailed: boolean;
}

/** A window ends only in a silence, since the sources' clocks do not order records that lie closer together. */
const SILENCE = 60n * SECOND;

/** It is also this long or this large by then, so that a resync alone does not make a window. */
const LEAST = { span: DAY, observations: 5000 };

/** A workload that loops never comes to rest, so a window of this many may end in mid-update. */
const LONG = 20_000;

export const initWorkload = (controller: WorkloadController): WorkloadState => ({
  window: [],
  since: null,
  latest: null,
  retryAt: 0,
  controller: initAcrossGaps(controller),
  rules: initRules(),
});

/** The objects of one listing are dated by their own stamps, which may lie years apart. */
const isUndatedListing = (observation: Observation | undefined): boolean =>
  observation?.fact.type === 'object' && observation.fact.verb === 'seen' && !observation.fact.timed;

function mayEndBefore({ window, since, latest, retryAt }: WorkloadState, next: Observation): boolean {
  const { at } = next;
  if (at === null || since === null || latest === null || at - latest < SILENCE || window.length < retryAt)
    return false;
  return (at - since >= LEAST.span || window.length >= LEAST.observations) && !isUndatedListing(next);
}

/** Takes the next observation in order. Returns the segment that ends before it, if one does. */
export function push(state: WorkloadState, observation: Observation, run: WorkloadRun): Segment | null {
  const { at } = observation;
  const isLater = at !== null && at !== state.latest;
  const segment = isLater ? endWindow(state, observation, run) : null;
  state.window.push(observation);
  state.since ??= at;
  if (isLater) state.latest = later(state.latest, at);
  return segment;
}

function endWindow(state: WorkloadState, next: Observation, run: WorkloadRun): Segment | null {
  const { window, latest } = state;
  const { at } = next;
  if (at === null || latest === null) return null;
  if (window.length >= LONG && at > latest && (run.controller.mayCut?.(window, next) ?? true))
    return close(state, framesOf(state.controller, window, run), at, run);
  if (!mayEndBefore(state, next)) return null;
  const isAtRest = run.controller.isAtRest?.(window) ?? null;
  if (isAtRest !== null) return isAtRest ? close(state, framesOf(state.controller, window, run), at, run) : null;

  const saved = serialize(state.controller);
  const frames = framesOf(state.controller, window, run);
  if (frames.findLast(({ progress }) => progress)?.progress?.settled !== false) return close(state, frames, at, run);
  state.controller = deserialize(saved) as GapState;
  state.retryAt = 2 * window.length;
  return null;
}

function close(state: WorkloadState, frames: Frame[], until: Instant, run: WorkloadRun): Segment {
  const segment = segmentOf(frames, runRules(state.rules, frames, run.config), run);
  segment.health = healthAt(state.rules.health, state.latest);
  Object.assign(state, { window: [], since: null, latest: null, retryAt: 0 });
  if (run.detailed) segment.checkpoint = { until, state: serialize(state) };
  return segment;
}

/** A pod's Events may be in a file that tells nothing else of the workload. */
const lastEventIn = (window: readonly Observation[]): Instant | null => window.findLast(ofType('event'))?.at ?? null;

/** The last segment, with what is still open when the records end. It uses the state up: to go on, pass a copy. */
export function flush(state: WorkloadState, end: () => Instant | null, run: WorkloadRun): Segment {
  const frames = framesOf(state.controller, state.window, run);
  const closed = runRules(state.rules, frames, run.config);
  const now = frames.reduce((latest, { at }) => later(latest, at), later(end(), lastEventIn(state.window)));
  const open = tickRules(state.rules, now, run.config);
  const results = { updates: [...closed.updates, ...open.updates], findings: [...closed.findings, ...open.findings] };
  const segment = segmentOf(frames, results, run);
  segment.health = healthAt(state.rules.health, now);
  return segment;
}

/** What is open at a later time, with no new record. `state` is as `flush` left it, and does not change. */
export function openAt(
  { rules }: WorkloadState,
  now: Instant | null,
  { controller, context, cluster, config, pathOf }: WorkloadRun,
): Pick<Segment, 'findings' | 'health'> {
  const owner = { workload: context.workload, cluster, faults: controller.faults };
  return {
    findings: finishFindings(owner, tickRules(rules, now, config).findings, pathOf),
    health: healthAt(rules.health, now),
  };
}

function framesOf(state: GapState, window: readonly Observation[], { controller, context }: WorkloadRun): Frame[] {
  const frames: Frame[] = [];
  replayAcrossGaps(controller, state, window, context, (frame) => frames.push(frame));
  return frames;
}

function segmentOf(frames: Frame[], { updates, findings }: RuleResults, run: WorkloadRun): Segment {
  const { controller, context, cluster, pathOf, detailed } = run;
  const simulated = findings.map((finding) => withFixSimulated(controller, finding, frames));
  const segment = summarize(frames, pathOf);
  segment.updates = updates;
  segment.findings = finishFindings(
    { workload: context.workload, cluster, faults: controller.faults },
    simulated,
    pathOf,
  );
  if (detailed) segment.frames = frames;
  return segment;
}
