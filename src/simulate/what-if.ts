import { raiseBar } from '../core/bar.js';
import { sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Frame, WrittenSpec } from '../core/frame.js';
import type { ClosedLoop } from '../core/model.js';
import { type Release, formatVersion } from '../core/release.js';
import type { PodLevel, PodSeries, WhatIf } from '../core/simulation.js';
import { secondsBetween, timeOrNull } from '../core/time.js';
import { runLoop } from './loop.js';
import { scenarioOf } from './scenario.js';
import { type SettingChange, applySettings, refuseIgnored } from './settings.js';

export interface Changes {
  version?: Release;
  settings?: readonly SettingChange[];
}

const ASSUMPTIONS = [
  'Edits, aborts, analysis results and lost pods come at the same points as in the record.',
  'Pods take as long to start as they did in the record.',
  'The controller acts at once, on a cache that is never stale.',
];

const isUsable = ({ spec, capacity: { available, groups } }: Frame): boolean =>
  spec !== undefined &&
  available !== null &&
  groups.some(({ role }) => role === 'new') &&
  groups.every(({ size }) => size !== null);

/** From the first moment at which all is up, so that a first deploy's empty start is not the lowest point. */
export function simulable(frames: readonly Frame[]): readonly Frame[] {
  const settled = frames.findIndex((frame) => isUsable(frame) && frame.progress?.settled);
  const start = settled < 0 ? frames.findIndex(isUsable) : settled;
  return start < 0 ? [] : frames.slice(start);
}

function seriesOf(levels: PodLevel[]): PodSeries {
  let bar = 0;
  const under = levels.map(({ available, floor }) => {
    bar = raiseBar(bar, available, floor);
    return available < bar;
  });
  return {
    lowestAvailable: levels.reduce((lowest, { available }) => Math.min(lowest, available), Infinity),
    secondsUnderFloor: sum([...levels.entries()], ([i, { seconds }]) =>
      under[i] ? (levels[i + 1]?.seconds ?? seconds) - seconds : 0,
    ),
    peakPods: levels.reduce((peak, { pods }) => Math.max(peak, pods), 0),
    seconds: levels.at(-1)?.seconds ?? 0,
    levels,
  };
}

function observedLevels(frames: readonly Frame[]): PodLevel[] {
  const levels: PodLevel[] = [];
  for (const {
    at,
    capacity: { available, groups, floor, likelyFloor },
  } of frames) {
    if (available === null || !floor) continue;
    const level = {
      seconds: secondsBetween(frames[0]?.at ?? null, at),
      available,
      pods: sum(groups, ({ size }) => size ?? 0),
      floor: likelyFloor ?? floor.min,
    };
    const last = levels.at(-1);
    if (last?.available !== available || last.pods !== level.pods || last.floor !== level.floor) levels.push(level);
  }
  return levels;
}

/** Reads the scenario off the frames once, and runs it with any changes. */
export function simulator(
  model: ClosedLoop<unknown, unknown>,
  frames: readonly Frame[],
): (changes: Changes) => PodSeries {
  const scenario = scenarioOf(frames, model);
  return ({ version = frames.at(-1)?.modelVersion, settings = [] }) => {
    const resolve = (written: WrittenSpec, template: string): unknown =>
      model.resolve(applySettings(written, settings, model), template, version);
    return seriesOf(runLoop(model, resolve, scenario));
  };
}

/** `frames` begin with the state to start from, as `simulable` gives them. */
export function whatIf(
  workload: string,
  model: ClosedLoop<unknown, unknown>,
  frames: readonly Frame[],
  { version, settings = [] }: Changes,
): WhatIf {
  const [first] = frames;

  if (!first)
    throw new InputError(
      `${workload} cannot be simulated: the record never shows its sizes and available pods together.`,
    );

  refuseIgnored(
    settings,
    frames.flatMap(({ progress }) => model.podStrategy ?? progress?.strategy ?? []),
  );
  const { newestRelease = Infinity } = model;
  if (version !== undefined && version > newestRelease) {
    const newest = formatVersion(newestRelease).replace(/\d+$/, 'x');
    throw new InputError(
      `--as-version ${formatVersion(version)}: the newest release that can be simulated is ${newest}.`,
    );
  }

  const inferred =
    frames.some(({ capacity }) => capacity.from === 'log') &&
    frames.some(
      ({ progress }) =>
        progress?.settings.maxUnavailable.source === 'inferred' ||
        progress?.settings.maxUnavailable.source === 'unknown',
    );
  return {
    workload,
    from: timeOrNull(first.at),
    changes: [
      ...(version === undefined ? [] : [`as ${formatVersion(version)}`]),
      ...settings.map(({ path, value }) => `${path.join('.')}=${value}`),
    ],
    assumptions: inferred
      ? [...ASSUMPTIONS, 'Settings that the log does not state are those that fit it best.']
      : ASSUMPTIONS,
    observed: seriesOf(observedLevels(frames)),
    simulated: simulator(model, frames)({ version, settings }),
  };
}
