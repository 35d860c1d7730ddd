// Which update a Rollout is in, how it stands, and why.
import type { Progress } from '../../domain/frame.js';
import type { Action } from '../../domain/happening.js';
import type { Outcome } from '../../domain/report.js';
import { plural, sentence } from '../../domain/words.js';
import { conditionOf, isPromoted, stableHash } from '../../models/argo/state.js';
import { recordedWeight } from '../../models/argo/weights.js';
import type { Scene } from './scene.js';

/** What is remembered of the latest update. */
export interface Chapter {
  key: string;
  template: string;
  kind: 'inherited' | 'first' | 'update' | 'retry' | 'rollback';
  /** The latest abort, full promotion or skipped step. */
  turn: Pick<Action, 'action' | 'automatic' | 'actor'> | null;
  settled: boolean;
}

export function nextChapter(
  last: Chapter | null,
  before: Scene | null,
  scene: Scene,
  actions: readonly Action[],
  seen: ReadonlySet<string>,
): Chapter | null {
  const { template, status, at } = scene;
  if (template === null) return last;
  const revived =
    before?.status.abort === true && !status.abort && !isPromoted(before.status) && template === last?.template;
  const remade = before !== null && stableHash(before.status) !== undefined && stableHash(status) === undefined;
  const turn = actions.findLast(({ action }) => action === 'abort' || action === 'promote-full') ?? null;
  if (last && template === last.template && !revived && !remade)
    return turn ? { ...last, turn: { action: turn.action, automatic: turn.automatic, actor: turn.actor } } : last;
  const kind =
    !last && scene.inherited
      ? 'inherited'
      : stableHash(status) === undefined || !last
        ? 'first'
        : revived
          ? 'retry'
          : seen.has(template)
            ? 'rollback'
            : 'update';
  return {
    key: `${template}@${at ?? scene.revision}${revived ? '+' : ''}`,
    template,
    kind,
    turn: null,
    settled: false,
  };
}

/** Whether the ReplicaSet that should carry the load has all its pods; true where the record cannot tell. */
function isCarried({ capacity, settings, status, strategy }: Scene, hash: string | undefined): boolean {
  const carrier = capacity.groups.find(({ id }) => id === hash);
  if (strategy === 'blue-green' && status.blueGreen?.activeSelector !== hash) return false;
  if ((carrier?.available ?? capacity.available ?? Infinity) < settings.replicas.min) return false;
  return strategy === 'canary'
    ? capacity.groups.every((group) => group === carrier || !group.size)
    : !recordedWeight({ status }) || isPromoted(status);
}

function abortReason({ status }: Scene, { turn }: Chapter): string {
  const message = conditionOf(status, 'Progressing')?.message ?? '';
  const cause =
    /^Rollout aborted update to revision \d+: (.*)/s.exec(message)?.[1] ??
    (/^Rollout (is )?aborted/.test(message) ? '' : message);
  if (turn && !turn.automatic) return `${turn.actor ?? 'A person or a tool'} aborted it.`;
  return cause ? sentence(`the controller aborted it: ${cause}`) : 'It was aborted.';
}

function completionReason({ stepCount, strategy }: Scene, { kind, turn }: Chapter): string {
  if (kind === 'inherited') return 'It is fully promoted.';
  if (kind === 'first') return 'A first deploy, which skips all steps and analyses.';
  if (turn?.action === 'promote-full')
    return `${turn.actor ?? 'A person or a tool'} promoted it in full, which skips the remaining steps and analyses.`;
  if (kind === 'rollback') return 'It went back to an earlier revision.';
  if (strategy === 'blue-green') return 'The active Service was switched to it.';
  return stepCount
    ? `It went through ${stepCount === 1 ? 'its one step' : `all ${plural(stepCount, 'step')}`}.`
    : 'It was fully promoted.';
}

function standingOf(
  scene: Scene,
  chapter: Chapter,
  waiting: string | null,
): [Outcome, string | null, settled?: boolean] {
  const { status, template } = scene;
  const progressing = conditionOf(status, 'Progressing');
  const invalid = conditionOf(status, 'InvalidSpec');
  const promoted = isPromoted(status) && status.currentPodHash === template;
  if (status.abort && status.currentPodHash === template)
    return [
      'aborted',
      abortReason(scene, chapter),
      status.abortedAt !== undefined && isCarried(scene, stableHash(status)),
    ];
  if (invalid?.status === 'True') return ['failed', sentence(`its spec is invalid: ${invalid.message}`)];
  if (progressing?.reason === 'ProgressDeadlineExceeded')
    return ['failed', `Its progress deadline passed${waiting ? ` while it waited for ${waiting}` : ''}.`];
  if (promoted && isCarried(scene, template ?? undefined))
    return [chapter.kind === 'rollback' ? 'rolled-back' : 'completed', completionReason(scene, chapter), true];
  const reason = waiting && `It is waiting for ${waiting}.`;
  return [status.pauseConditions?.length || scene.paused ? 'paused' : 'in-progress', reason ?? 'It is under way.'];
}

export function progressOf(scene: Scene, chapter: Chapter, waiting: string | null): Progress {
  const [outcome, reason, settled = false] = standingOf(scene, chapter, waiting);
  const { revision, strategy, settings } = scene;
  const progress: Progress = {
    key: chapter.key,
    revision: revision === null ? null : String(revision),
    strategy,
    outcome,
    reason,
    settled,
    settings,
    images: scene.images,
  };
  return chapter.kind === 'inherited' ? { ...progress, startedAt: null } : progress;
}
