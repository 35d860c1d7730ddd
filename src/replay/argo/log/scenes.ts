// The replay of a log: one scene for each sync, and one before it where a user had written to the Rollout.
import type { Capacity } from '../../../domain/frame.js';
import type { Action } from '../../../domain/happening.js';
import { ofType, partsOf } from '../../../domain/observation.js';
import { type Range, exactValue } from '../../../domain/range.js';
import { refOf } from '../../../domain/record.js';
import { roleOf } from '../cuts.js';
import { type Scene, deletion, interlude } from '../scene.js';
import { gapsIn, manifestNote } from './gaps.js';
import { infer } from './inference.js';
import { type Pods, followPods } from './pods.js';
import type { Promises } from './promises.js';
import { type LogState, type Sources, type View, reconstruct, stateAfter } from './reconstruct.js';
import { repeats } from './repeats.js';
import { revisionsIn } from './revisions.js';
import { followRouting } from './routing.js';
import { type Split, podsIn, totalOf } from './splits.js';
import { analysesIn, summaryOf, touchesIn } from './summary.js';
import { type Line, lineOf, linesOf } from './syncs.js';

function capacityOf(
  { partial }: View,
  { settings, floor, likelyFloor, ceiling }: Promises,
  { available, groups, restarting }: Pods,
): Capacity {
  const most = restarting ? Math.max(0, settings.replicas.min - 1) : Infinity;
  return {
    floor: { min: Math.min(floor.min, most), max: Math.min(floor.max, most) },
    likelyFloor: Math.min(likelyFloor, most),
    ceiling: ceiling && partial ? { min: ceiling.min, max: Infinity } : ceiling,
    available,
    from: 'log',
    groups,
  };
}

/** What stood before the log's first sync. */
function openingScene({ read, sizing, sync }: View, first: Scene, opening: Split | null): Scene {
  const { currentPodHash: template = null, stableRS, blueGreen } = read;
  const groups = sizing.before.map(({ hash, size }) => ({
    id: hash,
    role: roleOf(hash, template, read),
    size: sizing.known ? size : null,
    available: podsIn(opening, hash) ?? null,
  }));
  return {
    ...interlude(first, first.at, refOf(sync.lines[0] as Line)),
    template,
    revision: first.template === template ? first.revision : null,
    inherited: true,
    status: { currentPodHash: read.currentPodHash, stableRS, blueGreen },
    capacity: { ...first.capacity, available: opening && totalOf(opening), groups },
    model: null,
    routing: {},
  };
}

/** Edits of the spec that a sync's lines betray. */
function followEdits({
  writerAt,
}: Sources): (view: View, previous: View | undefined, was: Range | undefined, now: Range) => Action[] {
  let restartDue = false;
  return ({ sync, epoch, read, status }, previous, was, now) => {
    const edits: [Action['action'], string][] = [];
    if (epoch.rescaled && epoch !== previous?.epoch && was?.min !== now.min) {
      edits.push([
        'scale',
        `replicas change${was ? ` from ${exactValue(was) ?? '?'}` : ''} to ${exactValue(now) ?? 'an unknown number'}`,
      ]);
    }
    const due = lineOf(sync, 'restarting') !== undefined;
    if (due && !restartDue) edits.push(['restart', 'a restart is due']);
    restartDue = (restartDue || due) && read.restartedAt === status.restartedAt;
    const { at, lines } = sync;
    return edits.map(([action, text]) => ({
      type: 'action',
      action,
      automatic: false,
      actor: writerAt(at),
      text,
      ref: refOf(lines[0] as Line),
      at,
    }));
  };
}

export function* logScenes(
  lines: readonly Line[],
  sources: Sources,
  carried: LogState | null,
): Generator<Scene, LogState | null> {
  const { views, opening } = reconstruct(lines, sources, carried);
  const inference = infer(views, sources.spec);
  const note = carried ? null : manifestNote(views, inference, sources.spec);
  let podsAt = followPods(opening);
  let routingAt = followRouting(sources.spec);
  const editsIn = followEdits(sources);
  const revisions = revisionsIn(views);
  const dryRuns = new Set(sources.controller.flatMap(({ fact }) => (fact.type === 'dry-run' ? fact.metric : [])));
  const recorded = new Set(lines.filter(ofType('run-synced')).map(({ subject }) => partsOf(subject).name));
  const inherited = views[0]?.read.currentPodHash;
  let last: Scene | undefined;

  for (let i = 0; i < views.length; i++) {
    const view = views[i] as View;
    const { sync, read, status, template, steps } = view;
    const previous = i ? views[i - 1] : undefined;
    if (last && previous && repeats(view, previous) && note?.view !== view) {
      const again = interlude(last, sync.at, refOf(sync.lines[0] as Line));
      yield (last = { ...again, inherited: false, actor: null, sync: summaryOf(view) });
      continue;
    }
    const promises = inference.promisesAt(view);
    const remade = view.remade && (last !== undefined || carried !== null);
    if (remade) [podsAt, routingAt] = [followPods([]), followRouting(sources.spec)];
    const pods = podsAt(view);
    const { routing, passing } = routingAt(view);
    const scene: Scene = {
      at: sync.at,
      ref: refOf(linesOf(sync, 'patch').at(-1) ?? (sync.lines[0] as Line)),
      versions: view.versions,
      strategy: view.strategy,
      settings: promises.settings,
      template,
      revision: revisions[i] ?? null,
      inherited: !carried && template === inherited && i === 0,
      status,
      actor: template === last?.template ? null : sources.writerAt(sync.at),
      basis: 'stored',
      paused: view.whole
        ? sync.signs.includes('user-paused') || status.message === 'manually paused'
        : (last?.paused ?? false),
      restarting: pods.restarting,
      labels: sources.labels,
      spec: promises.spec,
      steps: steps.steps,
      stepCount: steps.count,
      replicaSets: view.sizing.after,
      capacity: capacityOf(view, promises, pods),
      losses: pods.losses,
      decisions: inference.decisionsAt(i),
      happenings: analysesIn(view, dryRuns).concat(
        editsIn(view, previous, last?.settings.replicas, promises.settings.replicas),
      ),
      breaches: gapsIn(view, previous, recorded).concat(note?.view === view ? note.breach : []),
      touches: touchesIn(view),
      sync: summaryOf(view),
      routing,
      model: inference.modelAt(view),
    };
    if (remade) yield (last = deletion(scene, sync.at, scene.ref));
    else if (!last && !carried && inherited !== undefined) yield (last = openingScene(view, scene, opening));
    if (last && !remade && read !== last.status)
      yield { ...interlude(last, sync.at, scene.ref), status: read, actor: sources.writerAt(sync.at) };
    if (last && passing) yield { ...interlude(last, sync.at, passing.ref), status: read, routing: passing.routing };
    yield (last = scene);
  }
  const final = views.at(-1);
  return final ? stateAfter(final) : carried;
}
