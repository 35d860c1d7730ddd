// After a gap, a recording lists everything anew. So does the replay start anew, and nobody is blamed for the difference.
import { type Frame, UNEVENTFUL, type UpdateProgress, type Violation } from '../core/frame.js';
import { type Observation, ofType } from '../core/observation.js';
import { refOf } from '../core/record.js';
import type { GapFact } from '../core/recording.js';
import type { Context, Replayer } from '../core/replayer.js';
import { sameJson } from '../core/same-json.js';
import { compareTimes, formatDuration, later, secondsBetween } from '../core/time.js';

type GapObservation = Observation<GapFact>;
const isGap = ofType('gap');

const LOST = { outcome: 'unknown', reason: 'Nothing is seen of it after a gap.', settled: true } as const;

interface Bridged<State> {
  /** Null at a new start. */
  state: State | null;
  /** The latest update, and the key that the replay has had for it since its last start. */
  known: (Pick<UpdateProgress, 'key' | 'revision' | 'images' | 'beganAs'> & { alias: string | null }) | null;
}

export const acrossGaps = <State>(replayer: Replayer<State>): Replayer<Bridged<State>> => ({
  related: (own, carried) => replayer.related(own, carried?.state ?? null),
  order: (observations) => orderAround(replayer, observations),
  replay: (ordered, context, carried) => replayAround(replayer, ordered, context, carried),
});

function orderAround<State>(replayer: Replayer<State>, observations: readonly Observation[]): Observation[] {
  const gaps = observations.filter(isGap).sort((a, b) => compareTimes(a.at, b.at));
  if (!gaps.length) return replayer.order(observations);
  let rest = observations.filter((each) => !isGap(each));
  const stretches = gaps.map((gap) => {
    const { since } = gap.fact;
    if (since === null) return [gap];
    const follows = ({ source, record, at }: Observation): boolean =>
      source === gap.source ? record > gap.record : compareTimes(at, gap.at) > 0;
    // While one watch was down, the others told half a story.
    const isPartial = ({ source, at }: Observation): boolean => source === gap.source && compareTimes(at, since) > 0;
    const before = rest.filter((each) => !follows(each) && !isPartial(each));
    rest = rest.filter(follows);
    return [...replayer.order(before), gap];
  });
  return [...stretches.flat(), ...replayer.order(rest)];
}

function* replayAround<State>(
  replayer: Replayer<State>,
  ordered: readonly Observation[],
  context: Context,
  carried: Bridged<State> | null,
): Generator<Frame, Bridged<State>> {
  let { state, known } = carried ?? { state: null, known: null };
  let last: Frame | undefined;
  let untold: Violation[] = [];

  /** An update that spans a gap stays one update. */
  function joined(progress: UpdateProgress): UpdateProgress {
    const { key, revision, images, beganAs, settled } = progress;
    const resumes = known?.alias === null;
    if (known && resumes && (known.revision ?? revision) === revision && sameJson(known.images, images))
      known = { ...known, alias: key };
    if (known?.alias !== key) known = { key, alias: key, revision, images, beganAs };
    else if (known.revision !== revision || known.images !== images) known = { ...known, revision, images };
    let same = known.key === key ? progress : { ...progress, key: known.key, beganAs: known.beganAs };
    if (same !== progress && same.beganAs === 'rollback' && same.outcome === 'completed')
      same = { ...same, outcome: 'rolled-back' };
    return resumes && settled
      ? { ...same, reason: 'It ended during a gap in the recording.', endedAt: undefined }
      : same;
  }

  for (const { stretch, gap } of cutAtGaps(ordered)) {
    if (stretch.length) {
      const frames = replayer.replay(stretch, context, state);
      let step = frames.next();
      for (; !step.done; step = frames.next()) {
        last = step.value;
        const progress = last.progress && joined(last.progress);
        if (progress !== last.progress || untold.length)
          last = { ...last, progress, violations: [...untold, ...last.violations] };
        untold = [];
        yield last;
      }
      state = step.value;
    }
    if (!gap) break;
    untold.push(violationOf(gap));
    if (gap.fact.since === null) continue;
    [state, known] = [null, known && { ...known, alias: null }];
    // Whatever it was waiting for may have come at any time since.
    if (last) yield (last = { ...uneventful(last), at: later(last.at, gap.fact.since), ref: refOf(gap), wait: null });
  }
  if (last && untold.length) {
    // It was deleted in the gap, or the recording ends in it.
    const lost = known?.alias === null && last.progress?.settled === false ? last.progress : null;
    yield { ...uneventful(last), violations: untold, ...(lost && { progress: { ...lost, ...LOST } }) };
  }
  return { state, known };
}

const uneventful = (frame: Frame): Frame => ({ ...frame, ...UNEVENTFUL, statusWrites: [], sync: undefined });

function* cutAtGaps(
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

function violationOf(gap: GapObservation): Violation {
  const { since, why } = gap.fact;
  const lacks = since === null ? 'the beginning' : formatDuration(secondsBetween(since, gap.at));
  return {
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
}
