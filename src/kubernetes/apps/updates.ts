// Tells a workload's updates apart: each change of its template begins one.
import type { Settings, UpdateProgress } from '../../core/frame.js';
import { exactly } from '../../core/range.js';
import type { WriteStep } from '../apply-writes.js';
import type { Budgets } from '../budgets.js';
import { imagesOf, templateDigest } from '../template.js';
import { type App, isObserved } from './server-rules.js';

/** The way to one template. */
export interface AppUpdate {
  key: string;
  uid: string | null;
  template: string;
  /** `before`: its beginning is not on record. */
  began: 'before' | 'created' | 'edited';
  /** The generation that the status spoke of, and the revision annotation, until the controller took it up. */
  observedBefore: number;
  revisionBefore: number | null;
  /** The template of the last update that completed, or that was there at first. */
  lastGood: string | null;
  /** It returns to that template from one that never completed. */
  undoes: boolean;
  /** As last told, which stands once it is settled. */
  progress: UpdateProgress | null;
}

/** How an update stands, in its own kind's terms. */
export type UpdateStatus = Pick<
  UpdateProgress,
  'revision' | 'strategy' | 'outcome' | 'reason' | 'settings' | 'partitioned'
>;

/** The controller has seen this template and everything since, so the status can be believed. */
export const isTakenUp = (update: AppUpdate, workload: App): boolean =>
  isObserved(workload) && (workload.status.observedGeneration ?? 0) > update.observedBefore;

/** The record opens on this update. */
export const isFirstSight = ({ began, progress }: AppUpdate): boolean => began === 'before' && progress === null;

/** The controller has yet to report on a template that is known to be new. */
export const isUnannounced = ({ began, observedBefore }: AppUpdate, { status }: App): boolean =>
  began === 'edited' && (status.observedGeneration ?? 0) <= observedBefore;

export const NOT_TAKEN_UP = {
  outcome: 'in-progress',
  reason: 'The controller has yet to act on the latest spec.',
} as const;
export const LONG_DONE = {
  outcome: 'completed',
  reason: 'Its last update finished before these records begin.',
} as const;

export function updateAfter(update: AppUpdate | null, { own, workload }: WriteStep<App>): AppUpdate | null {
  if (!own || !workload || own.basis === 'refused') return update;
  const { uid, generation, spec, status, revision } = workload;
  const template = templateDigest(spec.template);
  const sameLife = update !== null && own.verb !== 'create' && (update.uid ?? uid) === uid;
  if (sameLife && update.template === template) return update;
  const lastGood = sameLife ? (update.progress?.settled && update.template) || update.lastGood : null;
  const firstSeen = own.verb === 'create' ? 'created' : 'before';
  const edited = sameLife && own.verb !== 'seen';
  return {
    key: `${uid} ${generation} ${template}`,
    uid,
    template,
    began: sameLife ? 'edited' : firstSeen,
    observedBefore: edited ? (own.before?.status.observedGeneration ?? status.observedGeneration ?? 0) : -1,
    revisionBefore: sameLife ? (own.before?.revision ?? revision) : null,
    lastGood,
    undoes: sameLife && lastGood === template,
    progress: null,
  };
}

const BEGAN_AS = { before: undefined, created: 'first-deploy', edited: 'change' } as const;

/** `snapshot` is null once the workload is deleted. */
export function withProgress<S extends { workload: App }>(
  update: AppUpdate,
  snapshot: S | null,
  stand: (snapshot: S) => UpdateStatus,
): AppUpdate {
  const { key, began, progress } = update;
  if (progress?.settled) return update;
  if (!snapshot) {
    const reason = 'It was deleted before the update had finished.';
    return { ...update, progress: progress && { ...progress, outcome: 'unknown', reason, settled: true } };
  }
  const { workload } = snapshot;
  const standing = stand(snapshot);
  const settled = standing.outcome === 'completed' || standing.outcome === 'rolled-back';
  return {
    ...update,
    progress: {
      ...standing,
      key,
      settled,
      beganAs: standing.outcome === 'rolled-back' || update.undoes ? 'rollback' : BEGAN_AS[began],
      images: imagesOf(workload.spec.template),
      startedAt: began === 'before' && isObserved(workload) ? null : undefined,
      endedAt: isFirstSight(update) ? null : undefined,
    },
  };
}

/** `written` is the part of the spec that holds the budgets. */
export function knownSettings(
  { replicas, maxSurge, maxUnavailable }: Budgets & { replicas: number },
  written: Partial<Record<keyof Budgets, unknown>> = {},
): Settings {
  return {
    replicas: { ...exactly(replicas), source: 'given' },
    maxSurge: { ...exactly(maxSurge), source: written.maxSurge === undefined ? 'default' : 'given' },
    maxUnavailable: { ...exactly(maxUnavailable), source: written.maxUnavailable === undefined ? 'default' : 'given' },
  };
}
