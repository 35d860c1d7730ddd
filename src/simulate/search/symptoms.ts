// The invariants of `check`'s rules, held against one move of the search. Each is judged from the state that the
// event left, so that what the environment did is never the controller's fault.
import { raiseBar } from '../../core/bar.js';
import { sum } from '../../core/collections.js';
import type { Route } from '../../core/frame.js';
import type { ModelWrite } from '../../core/model.js';
import type { Cause, Severity } from '../../core/report.js';
import { type RouteLevel, isWorse, levelOf } from '../../core/route-level.js';
import type { Misstep } from '../../core/search.js';
import { listed, plural, sentence } from '../../core/words.js';
import { isRescale } from './events.js';
import { type Space, type Sync, type Transition, type World, isCut } from './world.js';

export interface Symptom {
  rule: string;
  /** Symptoms of one rule that come about in the same way share it. */
  mechanism: string;
  tags: readonly string[];
  /** As `check` would report it. */
  severity: Severity;
  cause: Cause;
  message: string;
  facts?: Record<string, unknown>;
  /** How many of the move's syncs it takes. All by default. */
  syncs?: number;
}

/** `from` is the world before the event. */
export function symptomsOf(space: Space, from: World, move: Transition, lostPods: boolean): Symptom[] {
  if (!move.syncs.length) return [];
  const found = [
    dipIn(space, from, move),
    overshootIn(space, move),
    bypassIn(space, from, move),
    loopIn(space, move),
    // The controller cannot know which pods will come back.
    ...(lostPods ? [] : gapsIn(space, from, move)),
  ];
  return found.filter((symptom) => symptom !== null);
}

const isGrowth = ({ kind, from, to }: ModelWrite): boolean => kind === 'resize' && Number(to) > Number(from);

function cutTagsIn({ model }: Space, from: World, { event, spec }: Transition, syncs: readonly Sync[]): string[] {
  const tags = syncs.flatMap(({ read, writes }) =>
    writes.filter(isCut).flatMap((cut) => model.cutTags?.(spec, read, cut) ?? []),
  );
  return [...new Set(isRescale(from, event) ? [...tags, 'rescaling'] : tags)];
}

function dipIn(space: Space, from: World, move: Transition): Symptom | null {
  const { model } = space;
  const { spec, before, syncs, event, world } = move;
  const { available: had, floor } = model.serving(spec, before);
  const { available: lowest } = model.serving(spec, world.state);
  const bar = raiseBar(0, had, floor);
  if (lowest >= bar && (lowest > 0 || had === 0)) return null;
  const stage = model.stageOf(spec, world.state);
  const mechanism = isRescale(from, event) ? 'rescaling' : stage;
  const { replicas } = world;
  const pods = `${lowest} of ${plural(replicas, 'pod')}`;
  const facts = { floor, desired: replicas, lowest };
  if (lowest >= bar) {
    const message = `${pods} ${replicas === 1 ? 'is' : 'are'} available for a while, as the spec allows.`;
    return { rule: 'downtime', mechanism: '', tags: [], severity: 'note', cause: 'configuration', message, facts };
  }
  const under = syncs.filter(({ next }) => model.serving(spec, next).available < bar);
  return {
    rule: 'availability-dip',
    mechanism,
    tags: cutTagsIn(space, from, move, under),
    severity: 'error',
    cause: 'controller',
    message: `The controller takes availability down to ${pods}${floor === replicas ? '' : ` (minimum ${floor})`}.`,
    facts,
  };
}

export const podsIn = ({ model }: Space, state: unknown): number => sum(model.groupsOf(state), ({ size }) => size);

function overshootIn(space: Space, { spec, syncs }: Transition): Symptom | null {
  const ceiling = space.model.ceiling(spec);
  if (ceiling === null) return null;
  const index = syncs.findIndex(({ writes, next }) => writes.some(isGrowth) && podsIn(space, next) > ceiling);
  if (index < 0) return null;
  const highest = podsIn(space, syncs[index]?.next);
  return {
    rule: 'surge-exceeded',
    mechanism: '',
    tags: [],
    severity: 'warning',
    cause: 'controller',
    message: `The controller asks for ${highest} pods, above the ceiling of ${ceiling}.`,
    facts: { ceiling, highest },
    syncs: index + 1,
  };
}

function bypassIn({ model }: Space, { promoted }: World, { spec, syncs, world }: Transition): Symptom | null {
  for (const [index, { read, writes }] of syncs.entries()) {
    const bypass = model.bypassIn?.(spec, read, writes, promoted.includes(world.template));
    if (bypass) return { ...ofMisstep('gate-bypassed', bypass), message: sentence(bypass.text), syncs: index + 1 };
  }
  return null;
}

const ofMisstep = (rule: string, { tags }: Misstep): Omit<Symptom, 'message'> => ({
  rule,
  mechanism: tags[0] ?? '',
  tags,
  severity: 'error',
  cause: 'controller',
});

function loopIn({ model }: Space, { spec, loop, world }: Transition): Symptom | null {
  const [first] = loop ?? [];
  if (!loop || !first) return null;
  const kind = first.kind === 'annotation' ? 'deadline' : first.kind;
  const routes = model.routes(spec, world.state);
  const harmless = loop.every(({ target }) => routes.find(({ name }) => name === target)?.share === 0);
  const words = [...new Set(loop.map((write) => model.describe(write) ?? `writes to revision ${write.target}`))];
  return {
    rule: 'reconcile-loop',
    mechanism: kind,
    tags: [kind, model.stageOf(spec, world.state), ...(routes.length ? ['routed-canary'] : [])],
    severity: harmless ? 'note' : 'error',
    cause: 'controller',
    message: `The controller ${listed(words)}, over and over${harmless ? '. No traffic goes there' : ''}.`,
  };
}

function gapsIn(space: Space, from: World, move: Transition): Symptom[] {
  const { model } = space;
  const { spec, before, syncs, world } = move;
  return model.routes(spec, world.state).flatMap((route): Symptom[] => {
    const level = levelOf(route);
    // The two shares are out of range together.
    if (level === 'fine' || route.share > 100) return [];
    const { name, share, available, needed, byHeader, undersized } = route;
    const was = model.routes(spec, before).find((each) => each.name === name);
    if (was && !isWorse(level, levelOf(was))) return [];
    const cuts = cutTagsIn(space, from, move, syncs);
    let how = syncs.some(({ writes }) => writes.some(isCut)) ? 'cut' : 'selector-moves';
    if (share > (was?.share ?? 0) || share < 0) how = 'weight-moves';
    const stage = model.stageOf(spec, world.state);
    const cause = undersized && level === 'thin' ? 'configuration' : 'controller';
    return [
      {
        rule: 'traffic-without-capacity',
        mechanism: byHeader ? 'header-route' : `${name} ${level === 'absurd' ? level : `${how} ${stage}`}`,
        tags: byHeader ? ['header-route'] : [how, `${name}-route`, level, stage, ...(how === 'cut' ? cuts : [])],
        severity: byHeader || cause === 'configuration' ? 'warning' : 'error',
        cause,
        message: gapInWords(route, level),
        facts: { route: name, share, available, needed },
      },
    ];
  });
}

function gapInWords({ name, share, available, needed, byHeader }: Route, level: RouteLevel): string {
  if (byHeader) return 'A header route leads to no available pod.';
  if (level === 'absurd') return `The ${name}’s weight is set to ${share}, outside 0 to 100.`;
  const pods = level === 'empty' ? 'no available pod' : `${available} of the ${plural(needed, 'pod')} that it needs`;
  return `The ${name} Service gets ${Number(share.toFixed(1))}% of the traffic with ${pods}.`;
}

/** For a world in which no timer or analysis is running. */
export function stallOf({ model, specOf }: Space, world: World): Symptom | null {
  const stall = model.stallIn(specOf(world), world.state, world.now);
  return stall && { ...ofMisstep('stalled', stall), message: `It is stuck: the controller does not ${stall.text}.` };
}
