// Moves a Canary's course on by one of Flagger's messages.
import type { Violation } from '../../core/frame.js';
import { SIDES, isAnalysing } from './canary.js';
import {
  type Course,
  type Moment,
  begin,
  end,
  enter,
  failCheck,
  openUpdate,
  settingsIn,
  startAnalysis,
} from './course.js';
import type { Meaning, MessageFact, NotReady } from './facts.js';
import { countIteration, weightDecision } from './weights.js';

/** What the messages have to tell, since no object on record does. They always tell the reasons. */
export interface Tells {
  phases: boolean;
  weights: boolean;
  /** The last message was a tick or so ago, so that none is missing. */
  unbroken: boolean;
}

/** A tick that says one of these has got past whatever held the last one. */
const PAST_PODS = new Set<Meaning['what']>([
  'analysing',
  'advanced',
  'iterated',
  'switched',
  'copying',
  'returned',
  'succeeded',
  'check-failed',
  'threshold',
  'rollback-hook',
]);

export function takeMessage(course: Course, moment: Moment, { text, means, lossy }: MessageFact, tells: Tells): void {
  if (means.what === 'remark') return;
  course.messages++;
  const before = course.notReady;
  if (tells.weights) takeWeight(course, moment, means, tells.unbroken && !lossy);
  if (tells.phases) takePhase(course, moment, means, text);
  takeReason(course, moment, means, text, before);
  if (!moment.decisions.length && !moment.events.length) moment.remarks.push({ text, ref: moment.ref, at: moment.at });
}

function weightAfter(course: Course, means: Meaning): number | null {
  if ('weight' in means) return means.weight;
  switch (means.what) {
    case 'initialized':
    case 'restarted':
    case 'skipped':
    case 'succeeded':
    case 'failed':
    case 'overdue':
      return 0;
    case 'detected':
    case 'analysing':
      return course.weight ?? 0;
    case 'iterated':
      return settingsIn(course).strategy === 'ab-testing' ? 100 : null;
    case 'promotion-failed':
      // With the provider kubernetes there is no route.
      return course.weight === 0 && course.inferred.iterations && course.spec?.analysis?.match === undefined
        ? null
        : 100;
    default:
      return null;
  }
}

function takeWeight(course: Course, moment: Moment, means: Meaning, isWhole: boolean): void {
  const to = weightAfter(course, means);
  if (to === null) return;
  const { what } = means;
  const unready = 'notReady' in means ? means.notReady : course.notReady;
  // An excerpt may open in mid-analysis, and a message may come after the status that it led to.
  const phase = what === 'returned' ? 'Promoting' : (course.phase ?? 'Progressing');
  const decision = weightDecision({ ...course, phase }, moment, to, {
    newRevision: what === 'restarted',
    unready: unready ? [unready.side] : [],
    rollbackHook: course.update?.rollback?.cause === 'hook',
    certain: course.spec !== null && isWhole && what === 'advanced' && isAnalysing(course.phase),
  });
  if (decision) moment.decisions.push(decision);
  else if (what === 'advanced' && isWhole) moment.violations.push(repeatedStep(to, moment));
  course.weight = to;
}

const repeatedStep = (weight: number, { ref }: Moment): Violation => ({
  rule: 'illegal-transition',
  key: 'repeated-step',
  severity: 'warning',
  message: `Flagger took the step to weight ${weight} again, so the route had lost its weight.`,
  repeated: `Flagger took the step to weight ${weight} again, {times} times: the route keeps losing its weight.`,
  statesBasis: true,
  shows: `the weight goes to ${weight} again`,
  advice:
    'Look for what rewrites the routing object between ticks: a GitOps tool, a mutating webhook, or Flagger itself.',
  cause: 'unknown',
  basis: 'stored',
  ref,
});

function takePhase(course: Course, moment: Moment, means: Meaning, text: string): void {
  const { update, phase } = course;
  const isOpen = update !== null && !update.ending;
  switch (means.what) {
    case 'initializing':
      return void enter(course, moment, 'Initializing');
    case 'detected':
    case 'restarted':
      if (!isOpen || update.takenUp || update.lost) beginChange(course, moment, text);
      return startAnalysis(course, moment);
    case 'refused':
      if (means.gate === 'rollout' && !isOpen) beginChange(course, moment, text);
      if (means.gate === 'rollout') enter(course, moment, isAnalysing(phase) ? 'Progressing' : 'Waiting');
      else
        enter(
          course,
          moment,
          means.gate === 'promotion' || phase === 'WaitingPromotion' ? 'WaitingPromotion' : 'Progressing',
        );
      return;
    case 'not-ready':
      // At rest, only a new revision takes a tick this far. After a failure, Flagger has by then stored it as analysed.
      openUpdate(course, moment).lost = phase === 'Failed';
      return;
    case 'iterated':
      enter(course, moment, phase === 'WaitingPromotion' ? phase : 'Progressing');
      return countIteration(course, moment, means.iteration);
    case 'returned':
      return void enter(course, moment, means.weight ? 'Promoting' : 'Finalising');
    case 'copying':
      return void enter(course, moment, 'Promoting');
    case 'error':
      // It was only about to copy the template.
      if (phase === 'Promoting' && /template spec failed/.test(text))
        Object.assign(enter(course, moment, 'Progressing'), { copied: false });
      else if (!update) openUpdate(course, moment);
      return;
    case 'overdue':
    case 'promotion-failed':
    case 'failed':
      if (means.what === 'failed' && update?.ending === 'aborted' && update.rollback) return;
      course.notReady = 'notReady' in means ? means.notReady : course.notReady;
      openUpdate(course, moment).rollback ??= course.notReady && { cause: 'deadline' };
      return end(course, moment, means.what === 'promotion-failed' ? 'failed' : 'aborted');
    case 'initialized':
    case 'succeeded':
    case 'skipped':
      return end(course, moment, means.what);
    case 'suspended':
    case 'approved':
    case 'remark':
      return;
    default:
      enter(course, moment, phase === 'WaitingPromotion' && means.what !== 'switched' ? phase : 'Progressing');
  }
}

function beginChange(course: Course, moment: Moment, text: string): void {
  const { ref, at } = moment;
  begin(course, moment, 'change');
  const told = text.startsWith('Halt') ? 'Flagger holds a new revision' : 'Flagger detects a new revision';
  moment.events.push({ type: 'action', action: 'template', automatic: false, actor: null, text: told, ref, at });
}

function takeReason(course: Course, moment: Moment, means: Meaning, text: string, before: NotReady | null): void {
  const { what } = means;
  const update = course.update?.ending ? null : course.update;
  course.suspended = what === 'suspended';
  course.error = what === 'error' ? text : null;
  if (PAST_PODS.has(what) || (means.what === 'refused' && means.gate !== 'rollout')) course.vouched = SIDES;
  else if (what === 'detected' || what === 'restarted' || what === 'initialized') course.vouched = ['primary'];
  if ('notReady' in means) {
    course.notReady = means.notReady;
    course.vouched =
      means.notReady.side === 'canary' ? ['primary'] : course.vouched.filter((side) => side === 'canary');
  } else if (what !== 'failed' && what !== 'suspended' && course.vouched.includes(before?.side ?? 'primary'))
    course.notReady = null;

  if (means.what === 'check-failed') failCheck(course, moment, means.failure, text);
  if (!update) return;
  if (means.what === 'threshold')
    Object.assign(update, { failedChecks: means.failedChecks, rollback: { cause: 'threshold' } });
  if (means.what === 'rollback-hook' && update.rollback?.cause !== 'hook')
    update.rollback = { cause: 'hook', hook: means.hook };
  if (means.what === 'approved' ? course.gate?.kind === means.gate : what === 'advanced') course.gate = null;
  if (means.what !== 'refused' || (course.gate?.kind === 'promotion' && means.gate === 'traffic-increase')) return;
  course.gate = {
    kind: means.gate,
    hook: means.hook,
    since: course.gate?.kind === means.gate ? course.gate.since : moment.at,
  };
}
