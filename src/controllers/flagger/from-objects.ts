// Moves a Canary's course on by a write to the Canary, its routing object or one of its Deployments.
import { damageTo } from '../../core/damage.js';
import type { Action } from '../../core/events.js';
import type { Frame, Violation } from '../../core/frame.js';
import { valueAt } from '../../core/json-patch.js';
import { sameJson } from '../../core/same-json.js';
import { parseTime } from '../../core/time.js';
import { plural } from '../../core/words.js';
import { conditionOf } from '../../kubernetes/conditions.js';
import { FETCH_AGAIN } from '../../kubernetes/damage.js';
import { rerouting } from '../../kubernetes/routers.js';
import { type CanaryPhase, type CanaryStatus, SIDES, type Side, hooksOf, isAnalysing, isAtRest } from './canary.js';
import {
  type CanaryUpdate,
  type Course,
  GATE_IN,
  type Moment,
  begin,
  end,
  enter,
  openUpdate,
  podTemplateOf,
  settingsIn,
  startAnalysis,
  templateIn,
} from './course.js';
import { countIteration, weightDecision } from './weights.js';

const UNDER_WAY = new Set<string>([
  'Initializing',
  'Waiting',
  'Progressing',
  'WaitingPromotion',
  'Promoting',
  'Finalising',
]);

/** The primary's template has other labels and names of ConfigMaps than the target's, and these are the same. */
function imagesAndValues(frame: Frame | null): string | null {
  const containers = valueAt(podTemplateOf(frame), ['spec', 'containers']);
  if (!Array.isArray(containers)) return null;
  const valuesOf = (env: unknown): unknown => Array.isArray(env) && env.map((each) => valueAt(each, ['value']));
  return JSON.stringify(containers.map((each) => [valueAt(each, ['image']), valuesOf(valueAt(each, ['env']))]));
}

const isReady = (frame: Frame | null): boolean =>
  !frame ||
  frame.capacity.groups.every(({ role, size, available }) =>
    role === 'new' ? available === frame.capacity.desired : !size,
  );

const unreadyIn = ({ sides }: Course): Side[] => SIDES.filter((side) => !isReady(sides[side]));

/** `before` is null where the record first shows the Canary. */
export function takeStatus(course: Course, moment: Moment, status: CanaryStatus, before: CanaryStatus | null): void {
  const { phase = 'Initializing', failedChecks = 0, iterations = 0 } = status;
  const isRevised = before !== null && status.lastAppliedSpec !== before.lastAppliedSpec;
  if (!before) takeFirstSight(course, phase);
  else if (phase !== before.phase && (phase === 'Finalising' || phase === 'Succeeded')) expectNoWeight(course, moment);
  course.tracksConfigs = Object.keys(status.trackedConfigs ?? {}).length > 0;

  if (!UNDER_WAY.has(phase)) {
    if (phase !== course.phase || (!before && !course.update?.ending))
      takeEnding(course, moment, phase, before === null);
    else if (phase === 'Failed' && isRevised && course.update?.template) course.update.lost = !course.update.ending;
    return;
  }
  const isReconfigured = before !== null && !sameJson(status.trackedConfigs ?? {}, before.trackedConfigs ?? {});
  if (phase === 'Progressing' && before && (isRevised || isReconfigured || !isAnalysing(course.phase))) {
    const { update } = course;
    // A new template has begun its update already, where the record shows the target.
    if (update?.takenUp && (update.template === null || isReconfigured)) begin(course, moment, 'change');
    startAnalysis(course, moment);
  }
  if (
    phase === 'Progressing' &&
    before &&
    course.spec?.analysis?.iterations &&
    iterations <= course.spec.analysis.iterations
  )
    countIteration(course, moment, iterations);
  const update = enter(course, moment, phase as CanaryPhase);
  if (!before) noteAwaited(course, update);
  course.iterations = iterations;
  update.failedChecks = Math.max(update.failedChecks, failedChecks);
  const kind = phase.startsWith('Waiting') && GATE_IN[phase as CanaryPhase];
  if (!kind) return;
  const since = before ? moment.at : parseTime(conditionOf(status, 'Promoted')?.lastUpdateTime);
  course.gate ??= { kind, hook: null, since };
}

function takeFirstSight(course: Course, phase: string): void {
  const template = templateIn(course);
  const [target, primary] = SIDES.map((side) => imagesAndValues(course.sides[side]));
  const isCopied = target === primary || primary === null;
  course.analysed =
    phase === 'Waiting' || (isAtRest(phase as CanaryPhase) && phase !== 'Failed' && !isCopied) ? null : template;
  course.serving = isCopied && !isAnalysing(phase as CanaryPhase) ? template : null;
  course.promoted = course.serving;
  // Flagger has yet to notice a template that the primary does not have.
  if (course.update) course.update.template = course.analysed ?? (isAtRest(phase as CanaryPhase) ? EARLIER : template);
}

/** Stands for a template that the record does not show. */
const EARLIER = 'earlier';

function takeEnding(course: Course, moment: Moment, phase: string, isFirstSight: boolean): void {
  if (!isAtRest(phase as CanaryPhase)) return;
  const wasOver = isFirstSight && !course.update;
  const update = openUpdate(course, moment);
  update.wasOver = wasOver;
  if (wasOver && course.analysed === null && update.template !== null) update.template = EARLIER;
  if (phase === 'Initialized') return end(course, moment, 'initialized');
  if (phase === 'Succeeded') return end(course, moment, course.spec?.skipAnalysis ? 'skipped' : 'succeeded');
  // Releases before 1.44 roll a failed promotion back.
  const keepsCanary = course.sides.canary?.capacity.desired !== 0;
  if (!wasOver) noteRollback(course, update);
  const isPromotion = wasOver ? course.weight === 100 : update.copied && keepsCanary;
  end(course, moment, isPromotion ? 'failed' : 'aborted');
}

/** No status says why Flagger rolled back, so that follows from what came before. */
function noteRollback(course: Course, update: CanaryUpdate): void {
  const [hook = null, other] = hooksOf(course.spec, 'rollback');

  if (update.rollback) return;
  if (update.failedChecks >= settingsIn(course).threshold) update.rollback = { cause: 'threshold' };
  else if (update.awaited ?? course.notReady) update.rollback = { cause: 'deadline' };
  else if (hook) update.rollback = { cause: 'hook', hook: other ? null : hook };
}

/** A new template begins an update, unless a promotion is under way: Flagger finishes that first. */
export function takeTemplate(course: Course, moment: Moment): boolean {
  const { update, phase } = course;
  const template = templateIn(course);
  if (!update && isAtRest(phase) && course.sides.canary?.progress?.beganAs === 'change') {
    begin(course, moment, 'change');
    return true;
  }
  if (!update || template === null || template === update.template) return false;
  if (update.template === null || phase === 'Initializing') update.template = template;
  if (template === update.template || (update.copied && !update.ending)) return false;
  const begun = begin(course, moment, template === course.serving ? 'rollback' : 'change');
  if (isAtRest(phase) && template === course.promoted && template === course.serving && !course.weight)
    begun.ending = 'reverted';
  return true;
}

export function takeSide(course: Course, moment: Moment, side: Side, frame: Frame): void {
  const before = course.sides[side];
  const target = course.sides.canary;
  course.sides[side] = frame;
  moment.losses[side] = frame.losses;
  moment.events.push(...frame.events.flatMap((event) => (event.type === 'action' ? toldOf(side, event) : [])));
  if (damageTo(frame.damage, ['status']) && course.weight && course.isRouted) course.weight = null;
  const isScaledAway = side === 'canary' && frame.capacity.desired === 0 && before?.capacity.desired !== 0;
  if (isScaledAway && !moment.events.some((event) => event.type === 'action' && event.action !== 'delete-pod'))
    expectNoWeight(course, moment);
  const { update } = course;
  if (!update || update.ending) return;
  noteAwaited(course, update);
  if (
    side === 'canary' ||
    !before ||
    !isAnalysing(course.phase) ||
    sameJson(podTemplateOf(before), podTemplateOf(frame))
  )
    return;

  const template = templateIn(course);
  const isTargets = imagesAndValues(frame) === imagesAndValues(target);
  const isUnchecked =
    isTargets && course.analysed !== null && template !== course.analysed && template !== course.serving;
  // Where the primary's earlier template is not on record, a return to an earlier revision may be a return to it.
  const isOther = podTemplateOf(before)
    ? imagesAndValues(frame) !== imagesAndValues(before)
    : target?.progress?.beganAs !== 'rollback';
  if (isUnchecked && isOther && !course.spec?.skipAnalysis) moment.violations.push(unanalysed(frame, update));
  update.copied = true;
  course.serving = isTargets ? template : course.analysed;
}

/** What the update waits for, kept until a rollback has taken the pods away. */
function noteAwaited(course: Course, update: CanaryUpdate): void {
  const side = unreadyIn(course).at(-1);
  const frame = side && course.sides[side];
  if (course.sides.canary?.capacity.desired === 0 && update.takenUp) return;
  const { available = 0, size = 0 } = frame?.capacity.groups.find(({ role }) => role === 'new') ?? {};
  update.awaited = side ? { side, why: `${available} of ${plural(size ?? 0, 'new pod')} available`, pods: null } : null;
  update.blocker = frame ? (frame.blocker?.blocker ?? update.blocker) : null;
}

const unanalysed = ({ ref, progress }: Frame, { began }: CanaryUpdate): Violation => ({
  because: [{ ...began, text: 'the target gets a new template' }],
  rule: 'gate-bypassed',
  key: 'unanalysed',
  message: `Flagger promoted a template that it had not analysed${progress?.images?.length ? ` (${progress.images.join(', ')})` : ''}: it came too late for the analysis that was under way.`,
  shows: 'the primary gets the template',
  advice:
    'Treat the revision as untested. Flagger analyses it afterwards, but a rollback then leaves it on the primary: apply the last good template.',
  cause: 'controller',
  basis: 'stored',
  ref,
});

/** What people do to a Deployment, and not Flagger's own scaling and copying. */
function toldOf(side: Side, action: Action): Action[] {
  const { action: kind, actor, changes: [change] = [] } = action;
  const isFlaggers = actor?.includes('flagger') ?? (kind === 'scale' && [change?.from, change?.to].includes('0'));
  const isOwn =
    side === 'canary'
      ? kind !== 'create' && kind !== 'delete'
      : kind === 'scale' || kind === 'evict' || kind === 'delete-pod';
  return isFlaggers || !isOwn
    ? []
    : [{ ...action, overridesAutoscaler: undefined, text: `${action.text} (${side === 'canary' ? 'target' : side})` }];
}

export function takeRoute(
  course: Course,
  moment: Moment,
  weight: number,
  { actor, certain }: { actor: string | null; certain: boolean },
): void {
  const { update, spec, phase } = course;
  const decision = weightDecision(course, moment, weight, {
    // A change to a ConfigMap is not on record.
    newRevision:
      weight === 0 && (templateIn(course) !== course.analysed || course.analysed === null || course.tracksConfigs),
    unready: SIDES.filter((side) => !course.sides[side] || unreadyIn(course).includes(side)),
    rollbackHook: settingsIn(course).rollbackHook,
    certain: certain && spec !== null,
  });
  course.weight = weight;
  if (!decision) return;
  if (course.gate?.kind === 'traffic-increase') course.gate = null;
  if (decision.result !== 'reproduced' && actor !== null && !actor.includes('flagger'))
    return void moment.events.push(rerouting(actor, decision.seen, moment.ref, moment.at));
  moment.decisions.push(decision);
  // A rollback of a Canary that had failed already changes no phase.
  if (phase !== 'Failed' || weight !== 0 || !update || update.ending) return;
  noteRollback(course, update);
  end(course, moment, 'aborted');
}

/** Flagger takes the traffic off the canary before it goes this far, so the record lacks that write. */
function expectNoWeight(course: Course, { ref, violations }: Moment): void {
  if (!course.weight) return;
  course.weight = null;
  // Messages lag behind the objects, and promise no line for each weight.
  if (!course.isRouted) return;
  violations.push({
    rule: 'record-gap',
    key: 'weight',
    message: 'The write that took the traffic off the canary is missing, so its weight is not known from here on.',
    shows: 'Flagger is done with the canary',
    advice: FETCH_AGAIN,
    cause: 'unknown',
    basis: 'stored',
    ref,
  });
}
