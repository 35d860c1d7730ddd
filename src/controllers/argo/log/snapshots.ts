// The replay of a log: one snapshot for each sync, and one before it where a user had written to the Rollout.
import type { Action } from '../../../core/events.js';
import type { Capacity } from '../../../core/frame.js';
import { ofType, partsOf } from '../../../core/observation.js';
import { type Range, exactValue } from '../../../core/range.js';
import { refOf } from '../../../core/record.js';
import { roleOf } from '../scale-downs.js';
import { type RolloutSnapshot, carryForward, deletion } from '../snapshot.js';
import { stableHash } from '../status.js';
import type { SpecBounds } from './bounds.js';
import { type LogState, type Sources, type SyncState, estimateState, stateAfter } from './estimate.js';
import { gapsIn, manifestNote } from './gaps.js';
import { inferSpec } from './inference.js';
import { type PodAllocation, podsIn, totalOf } from './pod-allocation.js';
import { type AvailablePods, trackPods } from './pods.js';
import { repeats } from './repeats.js';
import { revisionsIn } from './revisions.js';
import { trackRouting } from './routing.js';
import { analysesIn, statusWritesIn, summaryOf } from './summary.js';
import { type SyncLine, lineOf, linesOf } from './syncs.js';

function capacityOf(
  { partial }: SyncState,
  { settings, floor, likelyFloor, ceiling }: SpecBounds,
  { available, groups, restarting }: AvailablePods,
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
function openingSnapshot(
  { read, sizing, sync }: SyncState,
  first: RolloutSnapshot,
  opening: PodAllocation | null,
): RolloutSnapshot {
  const { currentPodHash: template = null, stableRS, blueGreen } = read;
  const groups = sizing.before.map(({ hash, size }) => ({
    id: hash,
    role: roleOf(hash, template, stableHash(read)),
    size: sizing.known ? size : null,
    available: podsIn(opening, hash) ?? null,
  }));
  return {
    ...carryForward(first, first.at, refOf(sync.lines[0] as SyncLine)),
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
function trackEdits({
  writerAt,
}: Sources): (view: SyncState, previous: SyncState | undefined, was: Range | undefined, now: Range) => Action[] {
  let restartDue = false;
  return ({ sync, interval, read, status }, previous, was, now) => {
    const edits: [Action['action'], string][] = [];
    if (interval.rescaled && interval !== previous?.interval && was?.min !== now.min) {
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
      ref: refOf(lines[0] as SyncLine),
      at,
    }));
  };
}

export function* logSnapshots(
  lines: readonly SyncLine[],
  sources: Sources,
  carried: LogState | null,
): Generator<RolloutSnapshot, LogState | null> {
  const { views, opening } = estimateState(lines, sources, carried);
  const inference = inferSpec(views, sources.spec);
  const note = carried ? null : manifestNote(views, inference, sources.spec);
  let podsAt = trackPods(opening);
  let routingAt = trackRouting(sources.spec);
  const editsIn = trackEdits(sources);
  const revisions = revisionsIn(views);
  const dryRuns = new Set(sources.controller.flatMap(({ fact }) => (fact.type === 'dry-run' ? fact.metric : [])));
  const recorded = new Set(lines.filter(ofType('run-synced')).map(({ subject }) => partsOf(subject).name));
  const inherited = views[0]?.read.currentPodHash;
  let last: RolloutSnapshot | undefined;

  for (let i = 0; i < views.length; i++) {
    const view = views[i] as SyncState;
    const { sync, read, status, template, steps } = view;
    const previous = i ? views[i - 1] : undefined;
    if (last && previous && repeats(view, previous) && note?.view !== view) {
      const again = carryForward(last, sync.at, refOf(sync.lines[0] as SyncLine));
      yield (last = { ...again, inherited: false, actor: null, sync: summaryOf(view) });
      continue;
    }
    const bounds = inference.boundsAt(view);
    const remade = view.remade && (last !== undefined || carried !== null);
    if (remade) [podsAt, routingAt] = [trackPods([]), trackRouting(sources.spec)];
    const pods = podsAt(view);
    const { routing, passing } = routingAt(view);
    const snapshot: RolloutSnapshot = {
      at: sync.at,
      ref: refOf(linesOf(sync, 'patch').at(-1) ?? (sync.lines[0] as SyncLine)),
      versions: view.versions,
      strategy: view.strategy,
      settings: bounds.settings,
      template,
      revision: revisions[i] ?? null,
      inherited: !carried && template === inherited && i === 0,
      status,
      actor: template === last?.template ? null : sources.writerAt(sync.at),
      basis: 'stored',
      paused: view.whole
        ? sync.markers.includes('user-paused') || status.message === 'manually paused'
        : (last?.paused ?? false),
      restarting: pods.restarting,
      labels: sources.labels,
      spec: bounds.spec,
      steps: steps.steps,
      stepCount: steps.count,
      replicaSets: view.sizing.after,
      capacity: capacityOf(view, bounds, pods),
      losses: pods.losses,
      decisions: inference.decisionsAt(i),
      events: analysesIn(view, dryRuns).concat(
        editsIn(view, previous, last?.settings.replicas, bounds.settings.replicas),
      ),
      violations: gapsIn(view, previous, recorded).concat(note?.view === view ? note.violation : []),
      statusWrites: statusWritesIn(view),
      sync: summaryOf(view),
      routing,
      model: inference.modelAt(view),
    };
    if (remade) yield (last = deletion(snapshot, sync.at, snapshot.ref));
    else if (!last && !carried && inherited !== undefined) yield (last = openingSnapshot(view, snapshot, opening));
    if (last && !remade && read !== last.status)
      yield { ...carryForward(last, sync.at, snapshot.ref), status: read, actor: sources.writerAt(sync.at) };
    if (last && passing) yield { ...carryForward(last, sync.at, passing.ref), status: read, routing: passing.routing };
    yield (last = snapshot);
  }
  const final = views.at(-1);
  return final ? stateAfter(final) : carried;
}
