// Replays one window of a Canary's records.
//
// Objects tell what happened, and Flagger's messages why. Where there is no object for something, or none yet, the
// messages tell that too. A listing shows only where all that has led, so it comes after them.
import { groupBy } from '../../core/collections.js';
import type { ReplayContext, WorkloadController } from '../../core/controller.js';
import { damageTo } from '../../core/damage.js';
import type { Frame, Violation } from '../../core/frame.js';
import { type Observation, ofType } from '../../core/observation.js';
import { type Range, UNKNOWN, exactly } from '../../core/range.js';
import { sameJson } from '../../core/same-json.js';
import { type Instant, compareTimes, later, parseTime, secondsBetween } from '../../core/time.js';
import { type ObjectState, type WriteStep, applyWrites, noObjects } from '../../kubernetes/apply-writes.js';
import { conditionOf } from '../../kubernetes/conditions.js';
import { isApiFact, isListed } from '../../kubernetes/facts.js';
import type { DeploymentSpec } from '../../kubernetes/objects.js';
import { isRouter } from '../../kubernetes/routers.js';
import { type Canary, type CanaryStatus, SIDES, type Side } from './canary.js';
import { type Course, type Moment, initCourse, momentAt, settingsIn } from './course.js';
import { isMessage } from './facts.js';
import { type Surroundings, frameOf } from './frames.js';
import { takeMessage } from './from-messages.js';
import { takeRoute, takeSide, takeStatus, takeTemplate } from './from-objects.js';
import { inferAnalysis } from './inference.js';
import { type Target, partOf, replayPart, specIn, targetIn } from './parts.js';
import { apexOf, hasReader, weightIn } from './routes.js';

export interface CanaryReplayState {
  course: Course;
  surroundings: Surroundings;
  target: Target | null;
  objects: ObjectState;
  parts: Partial<Record<Side, unknown>>;
  status: CanaryStatus | null;
  /** When the last message came. */
  toldAt: Instant | null;
}

export const initReplay = (): CanaryReplayState => ({
  course: initCourse(),
  surroundings: {
    versions: UNKNOWN,
    labels: undefined,

    apex: undefined,
    replicas: null,
    isZeroed: false,
    isLossy: false,
    damage: [],
    written: undefined,
  },
  target: null,
  objects: noObjects(),
  parts: {},
  status: null,
  toldAt: null,
});

/** A write to the Canary, its Service or its routing object, and where that leaves them. */
interface OwnWrite extends Pick<WriteStep<Canary>, 'write' | 'workload' | 'actions' | 'damage'> {
  /** The record lists the objects, so how it opens is no guess. */
  listed: boolean;
  place: number;
  weight: number | undefined;
  apex: Side | undefined;
}

function ownWrites(
  state: CanaryReplayState,
  records: readonly Observation[],
  own: readonly Observation[],
  id: string,
): OwnWrite[] {
  const places = new Map(records.map((each, place) => [each, place]));
  const writes: OwnWrite[] = [];
  const apex = apexOf(specIn(own) ?? state.course.spec, state.target?.name ?? '');

  const listed = own.some(isListed);
  const firstVerb = (kind: string): string | undefined =>
    own.filter(ofType('object')).find(({ fact }) => fact.object.kind === kind)?.fact.verb;
  // A new Canary takes over the Service that its target had, which an audit log shows only then.
  const apexBefore = firstVerb('Canary') === 'create' && firstVerb('Service') === 'update' ? 'canary' : undefined;
  applyWrites<Canary>(
    id,
    own,
    { stated: () => 0, ownLoss: () => null },
    state.objects,
    ({ write, workload, actions, damage, objects }) => {
      const service = objects.get(`Service/${apex}`);
      const selects =
        service?.kind === 'Service' ? service.selects.some((label) => label.endsWith('-primary')) : undefined;
      const side = selects ? 'primary' : 'canary';

      const place = places.get(own[write.index ?? -1] as Observation) ?? writes.at(-1)?.place ?? -1;
      writes.push({
        write,
        workload,
        actions,
        damage,
        place,
        weight: weightIn(objects.values(), apex),
        apex: selects === undefined ? apexBefore : side,
        listed,
      });
    },
  );
  return writes;
}

/** The place of the first record that shows something change, or that says when it was listed. */
function openingOf(records: readonly Observation[]): number {
  const listed = new Set<string>();
  const place = records.findIndex(({ fact }) => {
    if (fact.type !== 'object') return fact.type === 'request';
    return fact.verb !== 'seen' || listed.size === listed.add(`${fact.object.kind}/${fact.object.name}`).size;
  });
  const lastListed = records.findLastIndex(
    ({ fact }, i) => fact.type === 'object' && fact.arrived && (place < 0 || i < place),
  );
  return lastListed >= 0 ? lastListed : place;
}

function versionsAt({ process }: ReplayContext, at: Instant | null): Range {
  const releases = process.filter(ofType('release'));
  const running = releases.findLast((each) => compareTimes(each.at, at) <= 0);
  return running ? exactly(running.fact.version) : UNKNOWN;
}

export function replayCanary(
  controllers: readonly WorkloadController[],
  state: CanaryReplayState,
  window: readonly Observation[],
  context: ReplayContext,
  emit: (frame: Frame) => void,
): void {
  const { course, surroundings } = state;
  state.target = targetIn([...context.manifests, ...window]) ?? state.target;
  course.spec ??= specIn(context.manifests) ?? specIn(window);
  course.inferred = inferAnalysis(window.filter(isMessage), course.inferred);

  const { target } = state;
  const controller = controllers.find(({ kind }) => kind === target?.kind);
  const parts = SIDES.flatMap((side) => {
    if (!target || !controller) return [];
    state.parts[side] ??= controller.init();
    return replayPart(controller, state.parts[side], { id: partOf(target, side), side, records: window, context });
  });
  const used = new Set(parts.flatMap((part) => part.used));
  const writes = ownWrites(
    state,
    window,
    window.filter((each) => isApiFact(each) && !used.has(each)),
    context.workload,
  );
  const opening = state.status ? 0 : openingOf(window);
  const frames = groupBy(
    parts.flatMap((part) => part.frames),
    ({ place }) => Math.max(place, opening < 0 ? window.length : opening),
  );
  const written = groupBy(writes, ({ place }) => Math.max(place, opening < 0 ? window.length : opening));

  function close(moment: Moment): void {
    surroundings.versions = versionsAt(context, moment.at);
    noteReplicas(state);
    emit(frameOf(course, moment, surroundings));
    const next = momentAt(moment);
    if (takeTemplate(course, next)) emit(frameOf(course, next, surroundings));
  }

  function takeRecords(place: number, at: Instant | null): void {
    const sides = frames.get(place) ?? [];
    const own = written.get(place) ?? [];
    const ref = own.at(-1)?.write.ref ?? sides.at(-1)?.frame.ref;
    if (!ref) return;
    const moment = momentAt({ ref, at });
    for (const { side, frame } of sides) takeSide(course, moment, side, frame);
    if (state.status) takeTemplate(course, moment);
    for (const write of own) takeWrite(state, moment, write);
    if (course.update || state.status) close(moment);
  }

  let latest: Instant | null = null;
  for (const [place, record] of window.entries()) {
    const { at } = record;
    latest = later(latest, at);
    takeRecords(place, at);
    if (!isMessage(record)) continue;
    const moment = momentAt({ at, ref: record });
    const isOpen = opening >= 0 && place >= opening;
    const unbroken = secondsBetween(state.toldAt, at) <= 1.5 * settingsIn(course).intervalSeconds;
    takeMessage(course, moment, record.fact, {
      phases: state.status === null,
      weights: !(isOpen && course.isRouted),
      unbroken,
    });
    surroundings.isLossy = record.fact.lossy === true && state.status === null;
    state.toldAt = at;
    if (course.update || moment.remarks.length) close(moment);
  }
  takeRecords(window.length, latest);
}

/** An audit log first shows a Canary when Flagger begins an analysis, which may be long after the log begins. */
function beganSince(status: CanaryStatus, opening: Instant | null): boolean {
  const began = parseTime(conditionOf(status, 'Promoted')?.lastTransitionTime);
  const isBeginning = status.phase === 'Progressing' || status.phase === 'Waiting';
  return isBeginning && opening !== null && began !== null && began > opening;
}

function takeWrite(
  state: CanaryReplayState,
  moment: Moment,
  { write, workload, actions, damage, weight, apex, listed }: OwnWrite,
): void {
  const { course, surroundings } = state;
  if (write.basis === 'refused') return;
  const isOpening = write.verb === 'seen' && write.before === null;
  moment.events.push(...actions);
  surroundings.damage = damage;
  surroundings.apex = apex ?? (write.after.kind === 'Canary' && write.verb === 'create' ? null : surroundings.apex);
  if (weight !== undefined && (isOpening || !course.isRouted)) course.weight = weight;
  else if (weight !== undefined && isRouter(write.after))
    takeRoute(course, moment, weight, { actor: write.actor, certain: state.status !== null && !damage.length });
  course.isRouted ||= weight !== undefined;
  if (damageTo(damage, ['pods'])) course.weight = null;
  if (write.after.kind !== 'Canary') return;

  if (!workload) {
    if (course.update && !course.update.ending) course.update.ending = 'deleted';
    Object.assign(course, { ...initCourse(), update: course.update, updates: course.updates });
    Object.assign(state, { status: null });
    return;
  }
  const { spec, status, labels } = workload;
  if (!state.status && spec.provider && !hasReader(spec.provider))
    moment.violations.push(unreadRouter(spec.provider, moment));
  course.spec = spec;
  surroundings.labels = labels;
  surroundings.isLossy = false;
  if (isOpening && !listed && !state.status && beganSince(status, moment.at)) {
    // How the last analysis ended is not on record, only that it had.
    course.phase = 'Succeeded';
    state.status = { phase: course.phase };
    return;
  }
  takeStatus(course, moment, status, state.status);
  if (surroundings.apex === null && course.phase !== 'Initializing') surroundings.apex = undefined;
  state.status = status;
}

function noteReplicas({ course, surroundings }: CanaryReplayState): void {
  const { spec, sides, update } = course;
  const { desired = null } = (sides.primary ?? sides.canary)?.capacity ?? {};
  surroundings.isZeroed =
    desired === 0 &&
    (surroundings.isZeroed || (Boolean(surroundings.replicas) && update?.copied === true && !update.ending));
  if (!surroundings.isZeroed) surroundings.replicas = desired;
  const { strategy } = (sides.canary?.spec ?? {}) as DeploymentSpec;
  const written = spec && desired !== null ? { ...spec, replicas: desired, target: { strategy } } : undefined;
  if (!sameJson(written, surroundings.written)) surroundings.written = written;
}

const unreadRouter = (provider: string, { ref }: Moment): Violation => ({
  rule: 'record-gap',
  key: 'provider',
  severity: 'note',
  message: `The routing object of the provider ${provider} is not read, so the weights are those in Flagger’s log or Events.`,
  shows: 'the Canary names its provider',
  advice: 'Add the log or the Events, if they are not among the inputs.',
  cause: 'unknown',
  basis: 'stored',
  ref,
});
