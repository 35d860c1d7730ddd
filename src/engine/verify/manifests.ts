// Finds the workloads among manifests, with their parts and autoscalers.
import { controllerOf } from '../../controllers/registry.js';
import { groupBy } from '../../core/collections.js';
import type { WorkloadController } from '../../core/controller.js';
import { type Observation, partsOf, subjectOf } from '../../core/observation.js';
import type { Release } from '../../core/release.js';
import type { Manifest } from '../../core/search.js';
import type { EngineOptions } from '../engine.js';
import { manifestSubjects, namesWorkload } from '../subjects.js';

export interface Found {
  own: Observation;
  controller: WorkloadController;
  release: Release | undefined;
  /** No release was given, or one later than the model knows. */
  assumesNewest: boolean;
  manifest: Manifest | undefined;
  autoscaler: { minReplicas: number; maxReplicas: number | null } | undefined;
}

const isOwn = ({ subject, fact }: Observation): boolean =>
  fact.type === 'manifest' && fact.object.kind === partsOf(subject).kind;

/** A folder may hold one workload several times, as it is in each environment. Each is found. */
export function workloadsAmong(manifests: readonly Observation[], versions: EngineOptions): Found[] {
  const bySubject = groupBy(manifests, ({ subject }) => subject);
  const about = (id: string): Observation[] => manifestSubjects(id).flatMap((subject) => bySubject.get(subject) ?? []);

  const found = manifests
    .filter((own) => isOwn(own) && namesWorkload(own.subject))
    .map((own): Found => {
      const controller = controllerOf(own.subject) as WorkloadController;
      const { verifier, releaseOption } = controller;
      const given = releaseOption && versions[releaseOption]?.max;
      const release = verifier?.newestRelease && Math.min(given ?? Infinity, verifier.newestRelease);
      const nearest = (all: Observation[]): Observation | undefined =>
        all.findLast(({ source }) => source === own.source) ?? all.at(-1);
      const manifestOf = (kind: string, name: string): Observation | undefined =>
        nearest(about(subjectOf(kind, partsOf(own.subject).namespace, name)).filter(isOwn));
      const manifest = verifier?.read(own, manifestOf, release);
      const scaler = nearest([own.subject, ...(manifest?.scaledAs ?? [])].flatMap(about).filter(autoscalerIn));
      return {
        own,
        controller,
        release,
        assumesNewest: release !== given && release !== undefined,
        manifest,
        autoscaler: scaler && autoscalerIn(scaler),
      };
    });
  const parts = new Set(found.flatMap(({ manifest }) => manifest?.parts.flatMap(manifestSubjects) ?? []));
  return found.filter(({ own }) => !parts.has(own.subject));
}

const autoscalerIn = ({ fact }: Observation): Found['autoscaler'] =>
  fact.type === 'manifest' && fact.object.kind === 'HorizontalPodAutoscaler' ? fact.object : undefined;
