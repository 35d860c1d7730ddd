// How a Canary's update stands, what it waits for, and why it ended.
import { blockerInWords } from '../../core/blockers.js';
import { groupBy } from '../../core/collections.js';
import { describeWait } from '../../core/describe.js';
import { NO_SETTINGS, type UpdateProgress, type Wait } from '../../core/frame.js';
import type { Outcome } from '../../core/report.js';
import { formatTime, wholeSecond } from '../../core/time.js';
import { listed, plural, sentence } from '../../core/words.js';
import { hooksOf, isAnalysing, isPromoting } from './canary.js';
import { type CanaryUpdate, type Course, settingsIn, templateIn } from './course.js';
import type { CheckFailure } from './facts.js';
import { strategyOf } from './model/spec.js';

const SUBJECTS: Record<CheckFailure['kind'], string> = {
  value: 'Metric',
  'no-values': 'Metric',
  error: 'Metric',
  webhook: 'Webhook',
};

function failureInWords(alike: readonly CheckFailure[]): string {
  const last = alike.at(-1) as CheckFailure;
  const subject = last.name === null ? 'A built-in metric' : `${SUBJECTS[last.kind]} ${last.name}`;
  const times = alike.length > 1 ? ` ${alike.length} times` : '';
  switch (last.kind) {
    case 'value':
      return `${subject} was ${listed(alike.flatMap((each) => (each.kind === 'value' ? each.value : [])).slice(-5))}; it must be ${last.bound}.`;
    case 'no-values':
      return `${subject} had no values${times}, which usually means that the canary got no traffic.`;
    case 'error':
      return sentence(`${subject} could not be measured${times}: ${last.answer}`);
    case 'webhook':
      return sentence(`${subject} failed${times}: ${last.answer}`);
  }
}

const failuresInWords = ({ failures }: CanaryUpdate): string =>
  [...groupBy(failures, ({ kind, name }) => `${kind} ${name}`).values()].map(failureInWords).join(' ');

const ASK_FLAGGER = 'Its Events, or Flagger’s log, would say';

function notReadyInWords({ notReady, update }: Course): string {
  const { side, why } = update?.awaited ?? notReady ?? { side: 'canary', why: null };
  return `the ${side} was not ready by its progress deadline${why ? ` (${why})` : ''}`;
}

function rollbackInWords(course: Course, update: CanaryUpdate): string {
  const { rollback, failures, blocker, failedChecks } = update;
  if (rollback?.cause === 'hook')
    return `${rollback.hook ? `Webhook ${rollback.hook}` : 'A webhook'} asked for a rollback.`;
  if (rollback?.cause === 'deadline')
    return `Flagger rolled it back: ${notReadyInWords(course)}.${blocker ? ` ${blockerInWords(blocker)}` : ''}`;
  if (!rollback) return `Flagger rolled it back. ${failuresInWords(update) || `${ASK_FLAGGER} why.`}`;
  return `Flagger rolled it back after ${plural(failedChecks, 'failed check')}. ${failures.length ? failuresInWords(update) : `${ASK_FLAGGER} which.`}`;
}

function endingOf(course: Course, update: CanaryUpdate): [Outcome, string] | null {
  const { ending, beganAs, blocker, template } = update;
  const done = beganAs === 'rollback' ? 'rolled-back' : 'completed';
  const primary = course.sides.primary?.progress;
  switch (ending) {
    case 'initialized':
      return ['completed', 'Flagger made the primary from it, which takes no analysis.'];
    case 'reverted':
      return ['rolled-back', 'It went back to the template that the primary has, which takes no analysis.'];
    case 'succeeded':
      return [done, `It passed its analysis and was promoted. ${failuresInWords(update)}`.trim()];
    case 'skipped':
      // Flagger does not wait for the primary then.
      if (primary && !primary.settled)
        return [primary.outcome, `It was promoted with skipAnalysis. The primary: ${primary.reason}`];
      return [done, 'It was promoted with no analysis, as skipAnalysis is set.'];
    case 'aborted': {
      const remains = template !== null && template === course.serving && beganAs !== 'rollback' && !update.wasOver;
      return [
        'aborted',
        `${rollbackInWords(course, update)}${remains ? ' The primary already has this template, and keeps it.' : ''}`,
      ];
    }
    case 'failed':
      return [
        'failed',
        `Its promotion failed: ${notReadyInWords(course)}. The canary is kept${course.weight ? `, with ${course.weight}% of the traffic` : ''}.${blocker ? ` ${blockerInWords(blocker)}` : ''}`,
      ];
    case 'deleted':
      return ['unknown', 'The Canary was deleted before the update had finished.'];
    case null:
      return null;
  }
}

/** A tick is late after this many intervals, and no sooner than a restart of Flagger may take. */
const LATE = { intervals: 5, seconds: 300 };

export function waitIn(course: Course, isLossy: boolean): Wait | null {
  const { update, gate, error, spec, phase, weight, iterations } = course;
  if (!update || update.ending) return null;
  if (course.suspended || spec?.suspend)
    return { kind: 'person', key: 'suspend', text: 'someone to unset spec.suspend' };
  if (update.lost)
    return {
      kind: 'move',
      key: 'lost-revision',
      text: 'analyse the new revision, which it has stored as analysed',
      certain: true,
    };
  if (error) return { kind: 'error', key: 'error', text: `an error to clear (${error})` };
  if (gate) {
    const hooks = gate.hook === null ? hooksOf(spec, `confirm-${gate.kind}`) : [gate.hook];
    const since = gate.since === null ? '' : `, since ${formatTime(wholeSecond(gate.since))}`;
    return {
      kind: 'person',
      key: gate.kind,
      text: `the confirm-${gate.kind} webhook${hooks.length ? ` ${hooks.join(' or ')}` : ''} to approve${since}`,
    };
  }
  const unready = course.sides.canary || course.sides.primary ? update.awaited : course.notReady;
  if (unready)
    return { kind: 'pods', key: `pods ${unready.side}`, text: `the ${unready.side} to be ready (${unready.why})` };

  const { intervalSeconds, gates } = settingsIn(course);
  // A refusal to raise the traffic leaves no trace in the objects, and the last Events may have been dropped.
  const isTimed = (spec ?? course.inferred.interval) && !isLossy && !gates.includes('traffic-increase');
  const overdueSeconds = isTimed ? Math.max(LATE.seconds, LATE.intervals * intervalSeconds) : undefined;
  const key = `tick ${phase} ${weight} ${iterations} ${update.failedChecks} ${course.messages}`;
  return { kind: 'timer', key, text: update.takenUp ? 'Flagger’s next tick' : 'Flagger to take it up', overdueSeconds };
}

const MAY_BE_DROPPED = 'That is by its Events, of which the latest may have been dropped.';

function standingInWords(course: Course, update: CanaryUpdate, wait: Wait | null, isLossy: boolean): string {
  const { phase, weight, iterations } = course;
  const settings = settingsIn(course);
  const place = [
    phase === 'Initializing' && 'Flagger is making the primary',
    isPromoting(phase) && 'it is being promoted',
    update.takenUp &&
      weight &&
      `the canary has ${weight}% of the ${settings.strategy === 'ab-testing' ? 'matching requests' : 'traffic'}`,
    phase === 'Progressing' &&
      iterations &&
      iterations <= settings.iterations &&
      `iteration ${iterations} of ${settings.iterations} is done`,
  ].filter((part) => typeof part === 'string');
  const failed =
    failuresInWords(update) || (update.failedChecks ? `${plural(update.failedChecks, 'check')} failed.` : '');
  return [
    place.length && sentence(listed(place)),
    wait && sentence(describeWait(wait)),
    failed,
    isLossy && MAY_BE_DROPPED,
  ]
    .filter(Boolean)
    .join(' ');
}

function stepOf(course: Course): UpdateProgress['step'] {
  const { phase, weight, iterations } = course;
  const settings = settingsIn(course);
  if (!isAnalysing(phase) || weight === null || !course.update?.takenUp) return undefined;
  if (settings.strategy !== 'weighted')
    return {
      index: Math.max(0, iterations ?? 0),
      kind: 'analysis',
      text: `iteration ${Math.max(0, iterations ?? 0)}`,
      weight,
    };
  const index = settings.stepWeight
    ? Math.ceil(weight / settings.stepWeight)
    : settings.stepWeights.indexOf(weight) + 1;
  return index || !weight ? { index, kind: 'setWeight', text: `weight ${weight}`, weight } : undefined;
}

export function progressOf(course: Course, wait: Wait | null, isLossy: boolean): UpdateProgress | null {
  const { update, sides, spec, inferred } = course;
  if (!update) return null;
  const target = update.template === templateIn(course) ? sides.canary?.progress : null;
  update.revision = target?.revision ?? update.revision;
  update.images = target?.images ?? update.images;
  const [outcome, reason] = endingOf(course, update) ?? [
    wait?.kind === 'person' ? 'paused' : 'in-progress',
    standingInWords(course, update, wait, isLossy),
  ];
  const isKnown =
    spec !== null || inferred.iterations !== undefined || inferred.stepWeight !== undefined || Boolean(course.weight);
  return {
    key: update.key,
    revision: update.revision,
    strategy: isKnown ? strategyOf(settingsIn(course)) : null,
    outcome,
    reason,
    settled: outcome !== 'in-progress' && outcome !== 'paused' && outcome !== 'failed',
    settings: sides.primary?.progress?.settings ?? sides.canary?.progress?.settings ?? NO_SETTINGS,
    beganAs: update.beganAs,
    images: update.images,
    step: update.ending ? undefined : stepOf(course),
    startedAt: update.beganAs === undefined ? null : undefined,
    endedAt: update.wasOver ? null : undefined,
  };
}
