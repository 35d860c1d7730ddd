// The replay of a log: one scene for each sync, and one before it where a user had written to the Rollout.
import { UNEVENTFUL } from '../../../domain/frame.js';
import { partsOf } from '../../../domain/observation.js';
import { exactValue } from '../../../domain/range.js';
import { refOf } from '../../../domain/record.js';
import type { Scene } from '../scene.js';
import { gapsIn, manifestNote } from './gaps.js';
import { infer } from './inference.js';
import { followPods } from './pods.js';
import { type LogState, type Sources, type View, reconstruct, stateAfter } from './reconstruct.js';
import { followRouting } from './routing.js';
import { analysesIn, summaryOf, touchesIn } from './summary.js';
import { type Line, lineOf, linesOf } from './syncs.js';

const NO_SYNC = { sync: undefined, touches: [] };

export function* logScenes(
  lines: readonly Line[],
  sources: Sources,
  carried: LogState | null,
): Generator<Scene, LogState | null> {
  const { views, opening } = reconstruct(lines, sources, carried);
  const inference = infer(views, sources.spec);
  const note = carried ? null : manifestNote(views, inference, sources.spec);
  const podsAt = followPods(opening);
  const routingAt = followRouting(sources.spec);
  const dryRuns = new Set(sources.controller.flatMap(({ fact }) => (fact.type === 'dry-run' ? fact.metric : [])));
  const recorded = new Set(
    lines.flatMap(({ subject, fact }) => (fact.type === 'run-synced' ? partsOf(subject).name : [])),
  );
  const revisions = revisionsIn(views);
  const inherited = views[0]?.read.currentPodHash;
  let last: Scene | undefined;
  let paused = false;
  let restartDue = false;

  for (const [i, view] of views.entries()) {
    const { sync, read, status, template, epoch } = view;
    const { settings, floor, likelyFloor, ceiling, spec } = inference.promisesAt(view);
    const { available, groups, losses, restarting } = podsAt(view);
    const least = (pods: number): number =>
      restarting ? Math.min(pods, Math.max(0, settings.replicas.min - 1)) : pods;
    const first = refOf(sync.lines[0] as Line);
    const patch = linesOf(sync, 'patch').at(-1);
    if (view.whole) paused = sync.signs.includes('user-paused') || status.message === 'manually paused';

    const happenings = analysesIn(view, dryRuns);
    const { routing, passing } = routingAt(view);
    const before = views[i - 1]?.epoch;
    if (epoch.rescaled && epoch !== before && (!before || last?.settings.replicas.min !== settings.replicas.min)) {
      const text = `replicas change${last ? ` from ${exactValue(last.settings.replicas) ?? '?'}` : ''} to ${exactValue(settings.replicas) ?? 'an unknown number'}`;
      happenings.push({
        type: 'action',
        action: 'scale',
        automatic: false,
        actor: sources.writerAt(sync.at),
        text,
        ref: first,
        at: sync.at,
      });
    }
    const due = lineOf(sync, 'restarting') !== undefined;
    if (due && !restartDue) {
      happenings.push({
        type: 'action',
        action: 'restart',
        automatic: false,
        actor: sources.writerAt(sync.at),
        text: 'a restart is due',
        ref: first,
        at: sync.at,
      });
    }
    restartDue = (restartDue || due) && read.restartedAt === status.restartedAt;
    const scene: Scene = {
      at: sync.at,
      ref: patch ? refOf(patch) : first,
      versions: view.versions,
      strategy: view.strategy,
      settings,
      template,
      revision: revisions[i] ?? null,
      inherited: template === inherited,
      status,
      actor: template === last?.template ? null : sources.writerAt(sync.at),
      basis: 'stored',
      paused,
      restarting,
      labels: sources.labels,
      spec,
      steps: view.steps.steps,
      stepCount: view.steps.count,
      replicaSets: view.sizing.after,
      capacity: {
        floor: { min: least(floor.min), max: least(floor.max) },
        likelyFloor: least(likelyFloor),
        ceiling: ceiling && view.partial ? { ...ceiling, max: Infinity } : ceiling,
        available,
        from: 'log',
        groups,
      },
      losses,
      decisions: inference.decisionsAt(i),
      happenings,
      breaches: [...(note?.view === view ? [note.breach] : []), ...gapsIn(view, views[i - 1], recorded)],
      touches: touchesIn(view),
      sync: summaryOf(view),
      routing,
      model: inference.modelAt(view),
    };
    // What stood before the first sync, and what a user wrote before this one, each get a scene of their own.
    if (!last && !carried && inherited !== undefined) {
      const pods = opening && Object.values(opening).reduce((a, b) => a + b, 0);
      const { currentPodHash, stableRS, blueGreen } = read;
      const capacity = {
        ...scene.capacity,
        available: pods,
        groups: view.sizing.before.map(({ hash, size }) => ({
          id: hash,
          role: hash === inherited ? ('new' as const) : ('stable' as const),
          size: view.sizing.known ? size : null,
          available: opening?.[hash] ?? null,
        })),
      };
      yield (last = {
        ...scene,
        ...UNEVENTFUL,
        ref: first,
        template: inherited,
        revision: template === inherited ? scene.revision : null,
        inherited: true,
        status: { currentPodHash, stableRS, blueGreen },
        capacity,
        ...NO_SYNC,
        model: null,
        routing: {},
      });
    }
    if (last && read !== last.status)
      yield {
        ...last,
        ...UNEVENTFUL,
        ...NO_SYNC,
        at: sync.at,
        ref: scene.ref,
        status: read,
        actor: sources.writerAt(sync.at),
      };
    if (last && passing) yield { ...last, ...UNEVENTFUL, ...NO_SYNC, at: sync.at, status: read, ...passing };
    yield (last = scene);
  }
  const final = views.at(-1);
  return final ? stateAfter(final) : carried;
}

/** The revision of each sync's template. The log names it only now and then, so a run of syncs shares what any of them says. */
function revisionsIn(views: readonly View[]): (number | null)[] {
  const revisions: (number | null)[] = [];
  let start = 0;
  for (const [i, { sync, template }] of views.entries()) {
    if (template !== views[start]?.template) start = i;
    const named = sync.lines
      .map(({ fact }) =>
        'revision' in fact && ('hash' in fact ? fact.hash === template : true) ? fact.revision : null,
      )
      .find(Boolean);
    revisions.push((i > start ? revisions[i - 1] : null) ?? null);
    if (named && revisions[i] === null) revisions.fill(named, start);
  }
  return revisions;
}
