// Where one of a Rollout's updates ends and the next begins, and what is remembered of each.
import type { Action, Happening } from '../../domain/happening.js';
import { conditionOf, isPromoted, stableHash } from '../../models/argo/state.js';
import type { Scene } from './scene.js';

export interface Chapter {
  key: string;
  template: string;
  kind: 'inherited' | 'first' | 'update' | 'retry' | 'rollback';
  /** The first sync of another release began it, though nobody had edited the Rollout. */
  afterUpgrade: boolean;
  /** It began at its last step. */
  skipped: boolean;
  /** The latest abort or full promotion. */
  turn: Pick<Action, 'action' | 'automatic' | 'actor'> | null;
  /** The latest error of a metric's provider. */
  providerError: string | null;
  lastProgress: string | null;
  /** It stands aborted, which the scene before does not tell where one kind of record takes over from another. */
  aborted: boolean;
  settled: boolean;
}

function continued(
  chapter: Chapter,
  { status, stepCount }: Scene,
  before: Scene | null,
  happenings: readonly Happening[],
): Chapter {
  const next = { ...chapter };
  next.aborted = status.abort === true && !isPromoted(status);
  for (const happening of happenings) {
    if (happening.type === 'analysis' && happening.level === 'measurement' && happening.phase === 'Error')
      next.providerError = /^[^(]*\((.*)\)$/s.exec(happening.text)?.[1] ?? null;
    if (happening.type !== 'action' || (happening.action !== 'abort' && happening.action !== 'promote-full')) continue;
    next.turn = { action: happening.action, automatic: happening.automatic, actor: happening.actor };
  }
  const progressing = conditionOf(status, 'Progressing');
  if (progressing?.status === 'True') next.lastProgress = progressing.lastUpdateTime ?? null;
  next.skipped ||=
    Boolean(stepCount) &&
    status.currentStepIndex === stepCount &&
    status.currentPodHash !== before?.status.currentPodHash;
  return next;
}

/** `stable` are the templates that have been stable before. */
export function nextChapter(
  last: Chapter | null,
  before: Scene | null,
  scene: Scene,
  happenings: readonly Happening[],
  stable: ReadonlySet<string>,
): Chapter | null {
  const { template, status, at, versions } = scene;
  if (template === null) return scene.seam ? null : last;
  const revived = last?.aborted === true && !status.abort && template === last.template;
  if (last && template === last.template && !revived)
    return last.settled || (status === before?.status && !happenings.length)
      ? last
      : continued(last, scene, before, happenings);

  const isFirst = stableHash(status) === undefined || (!last && isPromoted(status));
  const kind =
    !last && scene.inherited
      ? 'inherited'
      : isFirst
        ? 'first'
        : revived
          ? 'retry'
          : stable.has(template)
            ? 'rollback'
            : 'update';
  const unedited = before?.status.observedGeneration === status.observedGeneration;
  const afterUpgrade = kind === 'update' && before !== null && versions.min > before.versions.max && unedited;
  const key = `${template}@${at ?? scene.revision}${revived ? '+' : ''}`;
  const blank = {
    key,
    template,
    kind,
    afterUpgrade,
    skipped: false,
    turn: null,
    providerError: null,
    lastProgress: null,
    aborted: false,
    settled: false,
  } as const;
  return continued(blank, scene, before, happenings);
}
