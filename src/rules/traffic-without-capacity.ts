import { describeDecision } from '../core/describe.js';
import type { Frame, Route } from '../core/frame.js';
import { isSameRecord } from '../core/record.js';
import type { Cause } from '../core/report.js';
import { isServing, isWorse, levelOf } from '../core/route-level.js';
import { type Instant, SECOND, formatDuration, secondsBetween } from '../core/time.js';
import { plural } from '../core/words.js';
import {
  type Origin,
  type RawEvidence,
  type RawFinding,
  type Rule,
  type RuleContext,
  cite,
  keepFew,
  originOf,
} from './rule.js';
import { KEEP_OFF_WEIGHTS } from './weight-overridden.js';

/** Two writes of one sync, which a clock of whole seconds may put a second apart. */
const ONE_SYNC_SECONDS = 1;

const REROUTED = 'rerouted';

interface TrafficGap {
  began: Origin;
  /** The pods were counted, and not inferred from a log. */
  counted: boolean;
  /** The route at its worst. */
  route: Route;
  /** For how long it has had that few pods, until the last count; `lasts` if it still had then. */
  worst: { seconds: number; countedAt: Instant | null; lasts: boolean };
  cause: Cause;
  evidence: RawEvidence[];
  tags: string[];
}

const routingIn = ({ decisions, at }: Frame): RawEvidence[] =>
  decisions
    .filter(({ seen }) => seen.kind === 'traffic')
    .map(({ seen, ref }) => cite('cause', { ref, at, text: describeDecision(seen) }));

/** What in this frame can have made a route worse. Nothing, if only the replicas rose. */
function worsening(
  frame: Frame,
  was: Route,
  route: Route,
  lastRouting: readonly RawEvidence[],
): Pick<TrafficGap, 'cause' | 'evidence' | 'tags'> | null {
  const lost = (route.available ?? 0) < (was.available ?? 0);
  const foreign = frame.events.find((event) => event.type === 'action' && event.action === 'reroute');
  if (foreign) return { cause: 'external', evidence: [cite('cause', foreign)], tags: [REROUTED] };
  const { losses = frame.losses } = route;
  const cuts = losses.filter(({ cause }) => cause === 'controller');
  const routing = routingIn(frame);
  const own = route.undersized && route.available !== 0 ? 'configuration' : 'controller';
  if (route.share > was.share || route.share < 0) {
    const evidence = routing.length
      ? routing
      : [cite('cause', { ref: frame.ref, at: frame.at, text: `${route.name} gets ${route.share}% of traffic` })];
    return { cause: own, evidence, tags: ['weight-moves', `${route.name}-route`] };
  }
  if (!lost) return null;
  if (cuts.length)
    return {
      cause: own,
      evidence: [...lastRouting, ...cuts.map((cut) => cite('cause', cut))],
      tags: cuts.flatMap(({ tags = [] }) => tags),
    };
  if (losses.length)
    return { cause: losses[0]?.cause ?? 'unknown', evidence: losses.map((loss) => cite('cause', loss)), tags: [] };
  const text = `${route.name} is pointed at ${plural(route.available ?? 0, 'available pod')}`;
  return {
    cause: own,
    evidence: [cite('cause', { ref: frame.ref, at: frame.at, text })],
    tags: ['selector-moves', `${route.name}-route`],
  };
}

interface Traffic {
  /** By name, as their pods were last known. */
  last: Map<string, Route>;
  gaps: Map<string, TrafficGap>;
  lastRouting: RawEvidence[];
  /** Nothing is owed before the first pod is available. */
  served: boolean;
  /** The latest update that was a first deploy. Another means that the workload was made again. */
  firstDeploy: number | null;
}

/** Traffic goes to a Service or subset with no available pod, or under half of those that its share needs. */
export const trafficWithoutCapacity: Rule<Traffic> = {
  id: 'traffic-without-capacity',
  restsOn: ['pods', 'sizes', 'status'],
  init: () => ({ last: new Map(), gaps: new Map(), lastRouting: [], served: false, firstDeploy: null }),
  frame(state, frame, context) {
    for (const gap of state.gaps.values()) closeIfMended(state, gap, frame, context);
    if (frame.progress?.beganAs === 'first-deploy' && (frame.update ?? state.firstDeploy) !== state.firstDeploy)
      Object.assign(state, { last: new Map(), served: false, firstDeploy: frame.update });
    state.served ||= Boolean(frame.capacity.available) || frame.routes.some(isServing);
    for (const route of frame.routes) noteRoute(state, route, frame, context);
    for (const gap of state.gaps.values()) timeWorst(gap, frame);
    const routing = frame.decisions.length ? routingIn(frame).at(-1) : undefined;
    if (routing) state.lastRouting = [{ ...routing, role: 'trigger' }];
  },
  tick({ gaps }, now, { report, config }) {
    for (const gap of gaps.values())
      if (!isPassing(gap, now)) report(findingOf(gap, now, null, false, config.thresholds.trafficBlipSeconds));
  },
};

const NOT_TIMED: TrafficGap['worst'] = { seconds: 0, countedAt: null, lasts: false };

const secondsAtWorst = ({ worst: { seconds, countedAt, lasts } }: TrafficGap, now: Instant | null): number =>
  seconds + (lasts ? secondsBetween(countedAt, now) : 0);

function timeWorst(gap: TrafficGap, { routes, at }: Frame): void {
  const available = routes.find(({ name }) => name === gap.route.name)?.available ?? null;
  if (available === null) return;
  gap.worst = { seconds: secondsAtWorst(gap, at), countedAt: at, lasts: available <= (gap.route.available ?? 0) };
}

/** A header route is taken away in the sync that takes its pods. */
const isPassing = ({ route, began }: TrafficGap, end: Instant | null): boolean =>
  route.byHeader === true && secondsBetween(began.at, end) < ONE_SYNC_SECONDS;

function closeIfMended({ gaps }: Traffic, gap: TrafficGap, frame: Frame, { report, config }: RuleContext): void {
  const { routes, ref, at } = frame;
  const { name } = gap.route;
  const route = routes.find((each) => each.name === name);
  if (route && (levelOf(route) !== 'fine' || (route.available === null && route.share > 0 && !route.vouched))) return;
  gaps.delete(name);
  if (isPassing(gap, at)) return;
  const pods = route?.available == null ? 'its pods' : plural(route.available, 'pod');
  const text = route?.share ? `${name} has ${pods} for ${route.share}%` : `${name} gets no traffic`;
  report(
    findingOf(
      gap,
      at,
      cite('symptom', { ref, at, text }),
      routingIn(frame).length > 0,
      config.thresholds.trafficBlipSeconds,
    ),
  );
}

function noteRoute(
  { last, gaps, lastRouting, served }: Traffic,
  route: Route,
  frame: Frame,
  context: RuleContext,
): void {
  const was = last.get(route.name) ?? (route.byHeader && { ...route, available: 1 });
  const level = levelOf(route);
  if (route.available !== null || level === 'absurd') last.set(route.name, route);
  else if (route.vouched) last.set(route.name, { ...route, available: Infinity });
  // The two shares are out of range together, and are one finding.
  if (!was || !served || level === 'fine' || route.share > 100) return;
  const worse = worsening(frame, was, route, lastRouting);
  if (!worse) return;

  const gap = gaps.get(route.name);
  if (gap) {
    if ((route.available ?? 0) < (gap.route.available ?? 0)) Object.assign(gap, { route, worst: NOT_TIMED });
    const latest = worse.evidence.at(-1);
    const cited = gap.evidence.at(-1);
    if (latest && !(cited && isSameRecord(latest.ref, cited.ref))) keepFew(gap.evidence, latest, 8);
  } else if (isWorse(level, levelOf(was))) {
    const triggers = worse.cause === 'external' ? [] : context.triggers(frame);
    gaps.set(route.name, {
      began: originOf(frame),
      counted: frame.capacity.from !== 'log' || frame.capacity.available === 0 || route.losses !== undefined,
      route,
      worst: NOT_TIMED,
      cause: worse.cause,
      evidence: [...triggers, ...worse.evidence],
      tags: route.byHeader ? ['header-route'] : [...worse.tags, level, stageOf(frame)],
    });
  }
}

function stageOf({ progress, capacity }: Frame): string {
  if (progress?.outcome === 'aborted') return 'aborted';
  return capacity.groups.some(({ role }) => role === 'stable') ? 'updating' : 'promoted';
}

const WHY: Record<Cause, string> = {
  controller: 'The controller changed the routing and the sizes in the wrong order.',
  configuration: 'setCanaryScale or replicaProgressThreshold lets the canary have fewer pods than its weight needs.',
  external: 'Its pods were lost from outside, and the traffic stayed.',
  unknown: 'The record does not show how its pods went.',
};

const ADVICE: Partial<Record<Cause, string>> = { configuration: 'Raise the canary’s scale before its weight.' };

const lengthOf = (seconds: number): string => (seconds ? formatDuration(seconds) : 'a moment');

/** The gap lasts until half of the pods are there, which is often longer than the fewest pods last. */
function durationOf(gap: TrafficGap, end: Instant | null, ongoing: boolean): string {
  const whole = lengthOf(secondsBetween(gap.began.at, end));
  const atWorst = lengthOf(secondsAtWorst(gap, end));
  if (ongoing ? gap.worst.lasts : atWorst === whole)
    return ongoing ? ', and still did when the record ends' : ` for ${whole}`;
  const half = `under half of ${gap.route.available ? 'them' : 'those that it needs'}`;
  return ` for ${atWorst}, and ${ongoing ? `still had ${half} when the record ends` : `${half} for ${whole}`}`;
}

function findingOf(
  gap: TrafficGap,
  end: Instant | null,
  recovery: RawEvidence | null,
  rerouted: boolean,
  blipSeconds: number,
): RawFinding {
  const { began, counted, route, cause, evidence, tags } = gap;
  const { name, share, available, needed, observed } = route;
  const from = began.at;
  const seconds = secondsBetween(from, end);
  const level = levelOf(route);
  const finelyTimed = from !== null && end !== null && from % SECOND > 0n && end % SECOND > 0n && end > from;
  const blip =
    recovery !== null &&
    ((finelyTimed && seconds < blipSeconds) || (rerouted && cause === 'controller' && seconds <= ONE_SYNC_SECONDS));
  // A log shows pods only when a sync looks, and their split only by inference.
  const sure = counted || seconds >= 2 * ONE_SYNC_SECONDS;
  const grave =
    level === 'absurd' ||
    (sure && !blip && (level === 'empty' || (cause === 'controller' && seconds >= ONE_SYNC_SECONDS)));
  const lasted = durationOf(gap, end, recovery === null);
  const pods = level === 'empty' ? 'no available pod' : `${available} of the ${plural(needed, 'pod')} that it needs`;
  const isRerouted = tags.includes(REROUTED);
  const source =
    observed || name === 'active'
      ? ''
      : ' The weight is the one that the controller intended: the router’s own is not on record.';
  let words = {
    message: `The ${name} Service had ${Number(share.toFixed(1))}% of the ${route.matching ? 'matching requests' : 'traffic'} and ${pods}${lasted}.`,
    why: (isRerouted ? 'Something other than the controller changed the weights.' : (route.why ?? WHY[cause])) + source,
    advice:
      (isRerouted && KEEP_OFF_WEIGHTS) || ADVICE[cause] || 'Compare the interval with the 5xx rate at the router.',
  };
  if (level === 'absurd')
    words = { ...words, message: `The ${name}’s weight was set to ${share}, outside 0 to 100.`, why: source.trim() };
  if (route.byHeader)
    words = {
      ...words,
      message: `The header route ${name} led to no available pod${lasted}.`,
      why: 'Only the requests that match it were affected.',
    };

  return {
    began,
    key: name,
    severity: grave && !route.byHeader ? 'error' : 'warning',
    cause,
    ...words,
    from,
    to: recovery && end,
    ongoing: recovery === null,
    facts: { route: name, share, available, needed, seconds, observed },
    evidence: recovery ? [...evidence, recovery] : evidence,
    tags: blip ? [...tags, 'blip'] : tags,
  };
}
