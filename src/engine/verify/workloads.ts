// Searches each workload of a set of manifests.
import { controllerOf } from '../../controllers/registry.js';
import { groupBy } from '../../core/collections.js';
import type { WorkloadController } from '../../core/controller.js';
import { InputError } from '../../core/errors.js';
import type { WrittenSpec } from '../../core/frame.js';
import { withValueAt } from '../../core/json.js';
import { type Observation, partsOf, subjectOf } from '../../core/observation.js';
import { type Release, formatVersion } from '../../core/release.js';
import type { Evidence, Finding, Search, Workload } from '../../core/report.js';
import type { FieldPath, Manifest, SpecProblem } from '../../core/search.js';
import { verdictOf } from '../../core/verdict.js';
import { plural } from '../../core/words.js';
import { objectIn } from '../../kubernetes/facts.js';
import type { Autoscaler } from '../../kubernetes/objects.js';
import { findingOf } from '../../policy/finding.js';
import { termsFor } from '../../policy/terms.js';
import { explore } from '../../simulate/search/explore.js';
import { exposureOf } from '../../simulate/search/exposure.js';
import { spaceOf } from '../../simulate/search/world.js';
import type { EngineOptions } from '../engine.js';
import { joinSegments } from '../segments.js';
import { manifestSubjects, namesWorkload } from '../subjects.js';
import { type Verified, belowMinimum, findingsIn } from './findings.js';
import type { Change } from './remedies.js';

export interface VerifyBounds extends Pick<EngineOptions, NonNullable<WorkloadController['releaseOption']> | 'policy'> {
  actions: number;
  inScope(id: string): boolean;
}

export type Cite = (manifest: Observation, path: FieldPath | null, role: Evidence['role'], shows: string) => Evidence;

/** More are refused, since the search would be cut short anyway. */
const MOST_REPLICAS = 10_000;

const isOwnManifest = (manifest: Observation): boolean => objectIn(manifest).kind === partsOf(manifest.subject).kind;

export function verifyWorkloads(manifests: readonly Observation[], bounds: VerifyBounds, cite: Cite): Workload[] {
  const bySubject = groupBy(manifests, ({ subject }) => subject);
  /** A manifest that names no namespace goes with those that do. */
  const near = (id: string): Observation[] => manifestSubjects(id).flatMap((subject) => bySubject.get(subject) ?? []);

  // A folder may hold one workload several times, as it is in each environment.
  const read = manifests
    .filter((own) => isOwnManifest(own) && namesWorkload(own.subject))
    .map((own) => {
      const controller = controllerOf(own.subject) as WorkloadController;
      const { verifier, releaseOption } = controller;
      const given = releaseOption && bounds[releaseOption]?.max;
      const release = verifier?.newestRelease && Math.min(given ?? Infinity, verifier.newestRelease);
      const nearest = (all: Observation[]): Observation | undefined =>
        all.findLast(({ source }) => source === own.source) ?? all.at(-1);
      const manifestOf = (kind: string, name: string): Observation | undefined =>
        nearest(near(subjectOf(kind, partsOf(own.subject).namespace, name)).filter(isOwnManifest));
      const manifest = verifier?.read(own, manifestOf, release);
      const scalers = [own.subject, ...(manifest?.scaledAs ?? [])]
        .flatMap(near)
        .filter((each) => objectIn(each).kind === 'HorizontalPodAutoscaler');
      return {
        own,
        controller,
        release,
        isNewest: release !== undefined && release !== given,
        manifest,
        autoscaler: nearest(scalers),
      };
    });

  const parts = new Set(read.flatMap(({ manifest }) => manifest?.parts.flatMap(manifestSubjects) ?? []));
  return read
    .filter(({ own }) => !parts.has(own.subject) && bounds.inScope(own.subject))
    .map(({ own, controller, release, isNewest, manifest, autoscaler }) => {
      const { subject: id } = own;
      const { verifier, faults } = controller;
      const version = release === undefined ? null : formatVersion(release);
      const workload: Workload = {
        ...joinSegments(id, null, []),
        controller: {
          name: verifier?.name ?? 'kubernetes',
          minVersion: version && version.replace(/\.999$/, '.0'),
          maxVersion: version,
        },
        search: null,
      };
      if (!verifier || !manifest) return workload;

      const citeOwn: Verified['cite'] = (...place) => cite(own, ...place);
      const problems = manifest.problems.map((problem) => problemFinding(id, problem, citeOwn));
      if (manifest.problems.some(({ refused }) => refused)) return { ...workload, verdict: 'fail', findings: problems };

      const range = {
        ...replicasOf(manifest, autoscaler && objectIn<Autoscaler>(autoscaler)),
        actions: bounds.actions,
      };
      if (Math.max(range.replicas, ...(range.autoscaled ? range.rescaledTo : [])) > MOST_REPLICAS) {
        const { path, line } = citeOwn(['replicas'], 'cause', '');
        throw new InputError(
          `${path}:${line} has over ${plural(MOST_REPLICAS, 'replica')}, which is more than verify searches. Try it with fewer.`,
        );
      }
      const space = spaceOf(verifier.model, manifest.spec, release, range);
      const changes: Change[] = manifest.remedies.map(({ text, path, value }) => ({
        text,
        path,
        space: spaceOf(verifier.model, withValueAt(manifest.spec, path, value) as WrittenSpec, release, range),
      }));
      const { newestRelease = 0 } = verifier;
      if (release !== undefined && minorOf(release) < minorOf(newestRelease))
        changes.unshift({
          text: `upgrade to ${formatVersion(newestRelease).replace(/\.999$/, '')}`,
          path: null,
          space: spaceOf(verifier.model, manifest.spec, newestRelease, range),
        });

      const explored = explore(space);
      const { states, complete, lowestAvailable, peakPods } = explored;
      const verified = { id, space, faults, release, changes, cite: citeOwn };
      const { minAvailable } = termsFor(bounds.policy ?? {}, id);
      const found = [
        ...findingsIn(explored, verified),
        ...(minAvailable == null ? [] : belowMinimum(explored, verified, minAvailable)),
      ];
      const findings = [...found, ...problems, ...(complete ? [] : [cutShort(id, states, citeOwn)])];
      const search: Search = {
        strategy: manifest.strategy,
        ...range,
        states,
        complete,
        batch: space.batchAt(range.replicas),
        assumesNewest: isNewest,
        lowestAvailable,
        peakPods,
        ...exposureOf(space),
      };
      return { ...workload, verdict: verdictOf(findings, true), findings, search };
    });
}

const minorOf = (release: Release): number => Math.floor(release / 1000);

function replicasOf(
  { spec }: Manifest,
  autoscaler: Autoscaler | undefined,
): Pick<Search, 'replicas' | 'rescaledTo' | 'autoscaled'> {
  const { minReplicas: min = 0, maxReplicas } = autoscaler ?? {};
  const max = maxReplicas ?? Infinity;
  // At 0 there is nothing to update.
  const replicas = Math.max(1, min, Math.min(max, spec.replicas ?? 1));
  const autoscaled = max < Infinity;
  const counts = autoscaled ? [min, (min + max) / 2, max] : [1, replicas / 2, 2 * replicas];
  const rescaledTo = [...new Set(counts.map((count) => Math.max(1, Math.ceil(count))))].filter(
    (count) => count !== replicas,
  );
  return { replicas, rescaledTo, autoscaled };
}

/** `check` reports a refused spec as a stall, and a field that the model lacks as a gap. */
const problemFinding = (id: string, { path, text, refused }: SpecProblem, cite: Verified['cite']): Finding =>
  findingOf([id, text], {
    rule: refused ? 'stalled' : 'record-gap',
    severity: refused ? 'error' : 'warning',
    cause: 'configuration',
    message: refused ? `Its spec would be refused. ${text}` : text,
    evidence: [cite(path, 'cause', ['spec', ...path].join('.'))],
  });

const cutShort = (id: string, states: number, cite: Verified['cite']): Finding =>
  findingOf([id, 'cut short'], {
    rule: 'record-gap',
    severity: 'warning',
    message: `The search was cut short after ${plural(states, 'state')}, so it may have missed something.`,
    advice: 'Give a lower --actions.',
    facts: { unproven: 'error' },
    evidence: [cite(null, 'symptom', 'its manifest')],
  });
