// Tells a workload's updates apart: each change of its template begins one.
import type { Progress, Settings } from '../../domain/frame.js';
import { exactly } from '../../domain/range.js';
import { imagesOf, templateDigest } from '../../domain/template.js';
import { type App, isObserved } from '../../models/apps/rules.js';
import type { Budgets } from '../../models/budgets.js';
import type { Turn } from '../kubernetes/course.js';

/** The way to one template. */
export interface Leg {
  key: string;
  uid: string | null;
  template: string;
  /** `before`: its beginning is not on record. */
  began: 'before' | 'created' | 'edited';
  /** The generation that the status spoke of, and the revision annotation, until the controller took it up. */
  observedBefore: number;
  revisionBefore: number | null;
  /** As last told, which stands once it is settled. */
  progress: Progress | null;
}

/** How an update stands, in its own kind's terms. */
export type Standing = Pick<Progress, 'revision' | 'strategy' | 'outcome' | 'reason' | 'settings'>;

/** The controller has seen this template and everything since, so the status can be believed. */
export const isTakenUp = (leg: Leg, workload: App): boolean =>
  isObserved(workload) && (workload.status.observedGeneration ?? 0) > leg.observedBefore;

/** The record opens on this update. */
export const isFirstSight = ({ began, progress }: Leg): boolean => began === 'before' && progress === null;

/** The controller has yet to report on a template that is known to be new. */
export const isUnannounced = ({ began, observedBefore }: Leg, { status }: App): boolean =>
  began === 'edited' && (status.observedGeneration ?? 0) <= observedBefore;

export const NOT_TAKEN_UP = {
  outcome: 'in-progress',
  reason: 'The controller has yet to act on the latest spec.',
} as const;
export const LONG_DONE = { outcome: 'completed', reason: 'It had finished before the record begins.' } as const;

export function legAfter(leg: Leg | null, { own, workload }: Turn<App>): Leg | null {
  if (!own || !workload || own.basis === 'refused') return leg;
  const { uid, generation, spec, status, revision } = workload;
  const template = templateDigest(spec.template);
  const sameLife = leg !== null && own.verb !== 'create' && (leg.uid ?? uid) === uid;
  if (sameLife && leg.template === template) return leg;
  const edited = sameLife && own.verb !== 'seen';
  return {
    key: `${uid} ${generation} ${template}`,
    uid,
    template,
    began: sameLife ? 'edited' : own.verb === 'create' ? 'created' : 'before',
    observedBefore: edited ? (own.before?.status.observedGeneration ?? status.observedGeneration ?? 0) : -1,
    revisionBefore: sameLife ? (own.before?.revision ?? revision) : null,
    progress: null,
  };
}

const BEGAN_AS = { before: undefined, created: 'first-deploy', edited: 'change' } as const;

/** `scene` is null once the workload is deleted. */
export function withProgress<S extends { workload: App }>(
  leg: Leg,
  scene: S | null,
  stand: (scene: S) => Standing,
): Leg {
  const { key, began, progress } = leg;
  if (progress?.settled) return leg;
  if (!scene) {
    const reason = 'It was deleted before the update had finished.';
    return { ...leg, progress: progress && { ...progress, outcome: 'unknown', reason, settled: true } };
  }
  const { workload } = scene;
  const standing = stand(scene);
  const settled = standing.outcome === 'completed' || standing.outcome === 'rolled-back';
  return {
    ...leg,
    progress: {
      ...standing,
      key,
      settled,
      beganAs: standing.outcome === 'rolled-back' ? 'rollback' : BEGAN_AS[began],
      images: imagesOf(workload.spec.template),
      startedAt: began === 'before' && isObserved(workload) ? null : undefined,
      endedAt: isFirstSight(leg) ? null : undefined,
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
