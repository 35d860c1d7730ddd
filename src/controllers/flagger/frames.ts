// Makes a frame of a Canary's course at one moment.
import type { Damage } from '../../core/damage.js';
import {
  type Capacity,
  type Frame,
  type Group,
  type Loss,
  NO_CAPACITY,
  type Route,
  type SeenBlocker,
  createFrame,
} from '../../core/frame.js';
import type { Range } from '../../core/range.js';
import { plural } from '../../core/words.js';
import { SIDES, type Side } from './canary.js';
import type { WrittenCanary } from './closed-loop.js';
import { type Course, type Moment, settingsIn } from './course.js';
import { progressOf, waitIn } from './progress.js';
import { routeOf } from './routes.js';

export interface Surroundings {
  versions: Range;
  labels: Frame['labels'];

  /** What the apex Service selects. Null while there is none, and undefined if the record does not show it. */
  apex: Side | null | undefined;
  /** The primary's replicas, unless a promotion has taken them to 0. */
  replicas: number | null;
  isZeroed: boolean;
  /** The last message came from an Event. */
  isLossy: boolean;
  damage: readonly Damage[];
  written: WrittenCanary | undefined;
}

function groupsOf({ sides }: Course): Group[] {
  return SIDES.flatMap((side) =>
    (sides[side]?.capacity.groups ?? []).flatMap((group): Group[] => {
      const own = side === 'canary' ? 'new' : 'stable';
      const role = group.role === 'new' ? own : 'old';
      return role === 'old' && !group.size && !group.available ? [] : [{ ...group, id: `${side} ${group.id}`, role }];
    }),
  );
}

/** The floor is the primary's. The target has none. */
function capacityOf(course: Course): Capacity {
  const { sides, notReady } = course;
  if (sides.primary) return { ...sides.primary.capacity, ceiling: null, groups: groupsOf(course) };
  const pods = notReady?.side === 'primary' ? notReady.pods : null;
  return {
    ...NO_CAPACITY,
    groups: groupsOf(course),
    ...(pods && { desired: pods.size, available: pods.available, from: 'log' }),
  };
}

function whyShort(side: Side, { sides, phase }: Course): string | undefined {
  const frame = sides[side];
  if (side === 'primary' && (phase === 'Initializing' || phase === 'Initialized'))
    return 'With skipAnalysis, Flagger points the Service at the primary without waiting for its pods.';
  if (frame?.capacity.desired === 0)
    return side === 'canary'
      ? 'The target was scaled to 0, which Flagger takes for ready.'
      : 'Flagger copied the target’s 0 replicas to the primary.';
  if (side === 'primary' && phase === 'Failed')
    return 'After a failed promotion, the next revision makes Flagger send all traffic back to the primary that is not ready.';
  if (frame?.progress?.strategy === 'recreate' && !frame.progress.settled)
    return 'The Recreate strategy stops every old pod first, and Flagger leaves the weight as it is meanwhile.';
  return side === 'canary'
    ? 'Flagger leaves the weight as it is while the canary is not ready, until the progress deadline.'
    : undefined;
}

function routesOf(course: Course, moment: Moment, { apex, replicas }: Surroundings): Route[] {
  const { sides, notReady, phase, vouched, isRouted } = course;
  const settings = settingsIn(course);
  const weight = settings.routed && phase !== 'Initializing' ? course.weight : 0;
  if (weight === null || apex === null || (phase === 'Initializing' && apex === undefined)) return [];
  return SIDES.map((name) => {
    const side = name === 'primary' ? (apex ?? name) : name;
    const pods = notReady?.side === side ? notReady.pods : null;
    const route = routeOf(name, weight, replicas ?? pods?.size ?? 1, settings.strategy === 'ab-testing');
    const own = {
      ...route,
      observed: isRouted || !settings.routed || phase === 'Initializing',
      why: whyShort(side, course),
    };
    if (sides[side]) return { ...own, available: sides[side].capacity.available, losses: moment.losses[side] ?? [] };
    if (!pods) return { ...own, vouched: vouched.includes(side) };
    const text = `Flagger finds ${pods.available} of ${plural(pods.size, `${side} pod`)} available`;
    const loss: Loss = {
      pods: pods.size - pods.available,
      cause: 'unknown',
      how: 'unknown',
      text,
      actor: null,
      ref: moment.ref,
      at: moment.at,
    };
    return { ...own, available: pods.available, losses: [loss] };
  });
}

function blockerOf({ sides: { canary, primary }, update }: Course): SeenBlocker | null {
  const isShort = (primary?.capacity.available ?? 0) < (primary?.capacity.desired ?? 0);
  return primary?.blocker ?? (isShort || update?.ending || !canary?.capacity.desired ? null : canary.blocker);
}

export function frameOf(course: Course, moment: Moment, surroundings: Surroundings): Frame {
  const { at, ref, decisions, events, remarks, violations, losses } = moment;
  const { versions, labels, isLossy, isZeroed, replicas, damage, written } = surroundings;
  const wait = waitIn(course, isLossy);
  const progress = progressOf(course, wait, isLossy);
  const settled = progress?.outcome === 'completed' || progress?.outcome === 'rolled-back' ? 'succeeded' : null;
  return createFrame({
    at,
    ref,
    controller: { name: 'flagger', versions },
    progress,
    capacity: isZeroed ? { ...capacityOf(course), desired: replicas } : capacityOf(course),
    losses: losses.primary,
    decisions,
    events,
    remarks,
    violations,
    damage: [...damage, ...SIDES.flatMap((side) => course.sides[side]?.damage ?? [])],
    labels,
    spec: written,
    routes: routesOf(course, moment, surroundings),
    wait,
    condition: isZeroed ? 'failed' : settled,
    blocker: blockerOf(course),
  });
}
