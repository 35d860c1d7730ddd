// After a gap, a recording lists everything anew. The replay starts anew too, and blames nobody for the difference.
import type { ReplayContext, WorkloadController } from '../core/controller.js';
import { excused } from '../core/decisions.js';
import { type Frame, type UpdateProgress, type Violation, frameAfter } from '../core/frame.js';
import { type Observation, ofType } from '../core/observation.js';
import { refOf } from '../core/record.js';
import type { GapFact } from '../core/recording.js';
import { sameJson } from '../core/same-json.js';
import { type Instant, compareTimes, formatDuration, later, secondsBetween } from '../core/time.js';
import { isRecorded } from './recordings.js';

type GapObservation = Observation<GapFact>;

const isGap = ofType('gap');

const LOST = { outcome: 'unknown', reason: 'Nothing is seen of it after a gap.', settled: true } as const;

export interface GapState {
  /** The controller's own, since the last gap. */
  inner: unknown;
  /** The latest update, and the key that the controller has had for it since the last gap. */
  known: (Pick<UpdateProgress, 'key' | 'revision' | 'images' | 'beganAs'> & { alias: string | null }) | null;
  last: Frame | null;
  /** Some of it came from `record`. */
  recorded: boolean;
}

export const initAcrossGaps = (controller: WorkloadController): GapState => ({
  inner: controller.init(),
  known: null,
  last: null,
  recorded: false,
});

export function orderAcrossGaps(controller: WorkloadController, observations: readonly Observation[]): Observation[] {
  const gaps = observations.filter(isGap).sort((a, b) => compareTimes(a.at, b.at));
  if (!gaps.length) return controller.order(observations);
  let rest = observations.filter((each) => !isGap(each));
  const stretches = gaps.map((gap) => {
    const { since } = gap.fact;
    if (since === null) return [gap];
    const follows = ({ source, record, at }: Observation): boolean =>
      source === gap.source ? record > gap.record : compareTimes(at, gap.at) > 0;
    // While one watch was down, the others showed only a part.
    const isPartial = ({ source, at }: Observation): boolean =>
      !gap.fact.edge && source === gap.source && compareTimes(at, since) > 0;
    const before = rest.filter((each) => !follows(each) && !isPartial(each));
    rest = rest.filter(follows);
    return [...controller.order(before), gap];
  });
  return [...stretches.flat(), ...controller.order(rest)];
}

/** An update that spans a gap stays one update. */
function bridged(state: GapState, progress: UpdateProgress): UpdateProgress {
  const { key, revision, images, beganAs, settled } = progress;
  const before = state.known;
  const resumes = before?.alias === null;
  const isSame =
    before?.alias === key || (resumes && (before.revision ?? revision) === revision && sameJson(before.images, images));
  if (!before || !isSame) state.known = { key, alias: key, revision, images, beganAs };
  else if (resumes || before.revision !== revision || before.images !== images)
    state.known = { key: before.key, alias: key, revision, images, beganAs: before.beganAs };

  let same =
    isSame && before && before.key !== key ? { ...progress, key: before.key, beganAs: before.beganAs } : progress;
  if (same !== progress && same.beganAs === 'rollback' && same.outcome === 'completed')
    same = { ...same, outcome: 'rolled-back' };
  return resumes && settled ? { ...same, reason: 'It ended during a gap in the recording.', endedAt: undefined } : same;
}

/** The model cannot be held to a state that the record does not show. */
const withoutDivergence = ({ decisions, damage }: Frame): Frame['decisions'] =>
  damage.some(({ touches }) => touches.length) ? decisions.map(excused) : decisions;

export function replayAcrossGaps(
  controller: WorkloadController,
  state: GapState,
  window: readonly Observation[],
  context: ReplayContext,
  emit: (frame: Frame) => void,
): void {
  const unreported: Violation[] = [];
  /** The last frame before a listing, if it was waiting. */
  let waiting: Frame | null = null;
  /** The frame before a gap, until the next one. */
  let beforeGap: Frame | null = null;
  function onFrame(frame: Frame): void {
    if (frame.damage.length) frame.decisions = withoutDivergence(frame);
    frame.progress &&= bridged(state, frame.progress);
    if (unreported.length) frame.violations = [...unreported.splice(0), ...frame.violations];
    // Unless the listing finds the same wait, nothing shows that it lasted beyond the one before.
    if (waiting && (frame.wait?.key !== waiting.wait?.key || frame.progress?.key !== waiting.progress?.key))
      emit(frameAfter(waiting, { at: waiting.at, ref: waiting.ref, wait: null }));
    waiting = null;
    const backdated = beforeGap && lossDuringGap(beforeGap, frame);
    if (backdated) emit(backdated);
    beforeGap = null;
    state.last = frame;
    emit(frame);
  }

  for (const { stretch, gap } of splitAtGaps(window)) {
    if (stretch.length) controller.replay(state.inner, stretch, context, onFrame);
    state.recorded ||= stretch.some(isRecorded);
    if (!gap) break;
    if (gap.fact.edge === 'end') {
      state.last &&= frameAfter(state.last, { at: later(state.last.at, gap.at), ref: refOf(gap) });
      continue;
    }
    if (gap.fact.edge && !state.recorded) continue;
    const since = gap.fact.edge ? (state.last?.at ?? null) : gap.fact.since;
    const isListing = gap.fact.why === null;
    if (!isListing) unreported.push(violationOf(gap, since));
    if (gap.fact.since === null) continue;
    state.inner = controller.init();
    state.known &&= { ...state.known, alias: null };
    if (isListing) {
      waiting = state.last?.wait ? state.last : null;
      continue;
    }
    // Whatever it was waiting for may have come at any time since.
    state.last &&= frameAfter(state.last, {
      at: later(state.last.at, since),
      ref: gap.fact.edge ? state.last.ref : refOf(gap),
      wait: null,
    });
    if (state.last) emit(state.last);
    beforeGap = state.last;
  }

  const { last, known } = state;
  if (!last || !unreported.length) return;
  // It was deleted in the gap, or the recording ends in it.
  const isLost = known?.alias === null && last.progress?.settled === false;
  const progress = isLost && last.progress ? { ...last.progress, ...LOST } : last.progress;
  emit(frameAfter(last, { ref: last.ref, violations: unreported, progress }));
}

/** Pods that turned unready during a gap tell when they did. */
function lossDuringGap(before: Frame, after: Frame): Frame | null {
  const at = after.blocker?.began?.lastAt ?? null;
  const hasFallen = (after.capacity.available ?? Infinity) < (before.capacity.available ?? 0);
  const isWithin = compareTimes(at, before.at) > 0 && compareTimes(at, after.at) < 0;
  return hasFallen && isWithin ? frameAfter(after, { at, ref: after.blocker?.ref ?? after.ref }) : null;
}

function* splitAtGaps(
  ordered: readonly Observation[],
): Generator<{ stretch: readonly Observation[]; gap?: GapObservation }> {
  let start = 0;
  for (const gap of ordered.filter(isGap)) {
    const index = ordered.indexOf(gap, start);
    yield { stretch: ordered.slice(start, index), gap };
    start = index + 1;
  }
  yield { stretch: start ? ordered.slice(start) : ordered };
}

function violationOf(gap: GapObservation, since: Instant | null): Violation {
  const { why, edge } = gap.fact;
  const lacks = since === null ? 'the beginning' : formatDuration(secondsBetween(since, gap.at));
  const violation: Violation = {
    rule: 'record-gap',
    key: since === null ? 'late-start' : `broken-watch ${since}`,
    message: `The recording lacks ${lacks}: ${why}. What happened then was not judged.`,
    shows: 'the recorder notes the gap',
    advice:
      since === null
        ? 'Start record before the change is applied.'
        : 'Record over a steadier connection, or check the audit log for that time.',
    cause: 'unknown',
    basis: 'stored',
    ref: refOf(gap),
  };
  if (!edge) return violation;
  return {
    ...violation,
    key: 'between-recordings',
    severity: 'note',
    message: `There are ${lacks} between two recordings. What happened then was not judged.`,
    repeated: 'There is time between recordings, {times} times. What happened then was not judged.',
    shows: 'the next recording begins',
    advice: 'Add the audit log for that time, or keep record running.',
    ref: { ...refOf(gap), record: gap.line },
  };
}
