// Makes frames of a Rollout's scenes, whichever kind of record they came from.
import type { Frame, Progress, Wait } from '../../domain/frame.js';
import type { Action } from '../../domain/happening.js';
import { stableHash } from '../../models/argo/state.js';
import { actionsBetween } from './actions.js';
import { followBreaches } from './breaches.js';
import { type Chapter, nextChapter } from './chapters.js';
import { followGates } from './gates.js';
import { progressOf } from './progress.js';
import { routesIn } from './routes.js';
import { type Scene, interlude } from './scene.js';
import { waitIn } from './waits.js';

export interface StoryState {
  scene: Scene | null;
  chapter: Chapter | null;
  /** The latest templates that were stable, a return to which is a rollback. */
  stable: string[];
}

export const NO_STORY: StoryState = { scene: null, chapter: null, stable: [] };

/** Two syncs in a row went well and left the very same things, so the wait and the progress stand. */
const standsStill = (before: Scene | null, scene: Scene): boolean =>
  before?.sync?.error === null &&
  scene.sync?.error === null &&
  scene.model === before.model &&
  scene.capacity === before.capacity &&
  scene.status === before.status &&
  scene.routing === before.routing;

export function* tellStory(scenes: Iterable<Scene>, carried: StoryState): Generator<Frame, StoryState> {
  let { scene: before, chapter } = carried;
  const stable = new Set(carried.stable);
  const breachesOf = followBreaches();
  const gatesOf = followGates();
  let progress: Progress | null = null;
  let wait: Wait | null = null;
  for (const scene of scenes) {
    if (scene.seam) before = null;
    const told = (action: Action): boolean =>
      scene.happenings.some((other) => other.type === 'action' && other.action === action.action);
    const actions =
      before && scene.basis !== 'refused' ? actionsBetween(before, scene).filter((action) => !told(action)) : [];
    const happenings = actions.length ? [...scene.happenings, ...actions] : scene.happenings;
    if (scene.basis !== 'refused' && !standsStill(before, scene)) {
      chapter = nextChapter(chapter, before, scene, happenings, stable);
      if (scene.sync || scene.model !== before?.model) wait = waitIn(scene);
      // Once an update has settled, nothing that happens at rest changes how it ended.
      if (chapter && !(chapter.settled && progress?.key === chapter.key)) progress = progressOf(scene, chapter, wait);
    }
    if (chapter && progress?.settled && !chapter.settled) chapter = { ...chapter, settled: true };
    stable.add(stableHash(scene.status) ?? '');
    const { at, ref, capacity, losses, decisions } = scene;
    yield {
      at,
      ref,
      controller: { name: 'argo-rollouts', versions: scene.versions },
      progress,
      capacity,
      losses,
      decisions,
      happenings,
      routes: routesIn(scene),
      wait,
      labels: scene.labels,
      spec: scene.spec,
      modelVersion: Math.max(scene.model?.era.versions.min ?? 0, scene.versions.min),
      touches: scene.touches,
      sync: scene.sync,
      breaches: before
        ? [...scene.breaches, ...breachesOf(before, scene), ...gatesOf(before, scene, happenings)]
        : scene.breaches,
      checked:
        before !== null &&
        before.status.currentStepIndex !== undefined &&
        before.status.currentStepIndex !== scene.status.currentStepIndex,
    };
    if (scene.basis !== 'refused') before = scene;
  }
  return { scene: before && interlude(before, before.at, before.ref), chapter, stable: [...stable].slice(-10) };
}
