// Searches one workload's manifest.
import { lookUp } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { WrittenSpec } from '../../core/frame.js';
import { withValueAt } from '../../core/json.js';
import type { Observation } from '../../core/observation.js';
import type { Policy } from '../../core/policy.js';
import { type Release, formatVersion } from '../../core/release.js';
import type { Evidence, Finding, Search, Workload } from '../../core/report.js';
import type { FieldPath, Manifest, SpecProblem } from '../../core/search.js';
import { verdictOf } from '../../core/verdict.js';
import { plural } from '../../core/words.js';
import { findingOf } from '../../policy/finding.js';
import { termsFor } from '../../policy/terms.js';
import { explore } from '../../simulate/search/explore.js';
import { exposureOf } from '../../simulate/search/exposure.js';
import { type Space, spaceOf } from '../../simulate/search/world.js';
import { joinSegments } from '../segments.js';
import { type Verified, belowMinimum, findingsIn } from './findings.js';
import type { Found } from './manifests.js';
import type { Change } from './remedies.js';

export interface VerifyBounds {
  actions: number;
  policy: Policy | undefined;
}

export type Cite = (manifest: Observation, path: FieldPath | null, role: Evidence['role'], shows: string) => Evidence;

/** More are refused, since the search would be cut short anyway. */
const MOST_REPLICAS = 10_000;

export function verifyWorkload(found: Found, bounds: VerifyBounds, citeIn: Cite): Workload {
  const {
    own,
    controller: { verifier, faults },
    release,
    assumesNewest,
    manifest,
    autoscaler,
  } = found;
  const { subject: id } = own;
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

  const cite: Verified['cite'] = (path, ...rest) => {
    const nested = path && lookUp(manifest.nested, String(path[0]));
    return nested ? citeIn(nested, path.slice(1), ...rest) : citeIn(own, path, ...rest);
  };
  const problems = manifest.problems.map((problem) => problemFinding(id, problem, cite));
  if (manifest.problems.some(({ refused }) => refused)) return { ...workload, verdict: 'fail', findings: problems };

  const range = { ...replicasOf(manifest, autoscaler), actions: bounds.actions };
  if (Math.max(range.replicas, ...(range.autoscaled ? range.rescaledTo : [])) > MOST_REPLICAS) {
    const { path, line } = cite(['replicas'], 'cause', '');
    throw new InputError(
      `${path}:${line} has over ${plural(MOST_REPLICAS, 'replica')}, which is more than verify searches. Try it with fewer.`,
    );
  }
  const spaceFor = (spec: WrittenSpec, as: Release | undefined): Space => spaceOf(verifier.model, spec, as, range);
  const space = spaceFor(manifest.spec, release);
  const { newestRelease = 0 } = verifier;
  const upgrade = {
    text: `upgrade to ${formatVersion(newestRelease).replace(/\.999$/, '')}`,
    path: null,
    space: spaceFor(manifest.spec, newestRelease),
  };
  const changes: Change[] = [
    ...(minorOf(release ?? Infinity) < minorOf(newestRelease) ? [upgrade] : []),
    ...manifest.remedies.map(({ text, path, value }) => ({
      text,
      path,
      space: spaceFor(withValueAt(manifest.spec, path, value) as WrittenSpec, release),
    })),
  ];

  const explored = explore(space);
  const { states, complete, lowestAvailable, peakPods } = explored;
  const verified = { id, space, faults, release, changes, cite };
  const { minAvailable } = termsFor(bounds.policy ?? {}, id);
  const findings = [
    ...findingsIn(explored, verified),
    ...(minAvailable == null ? [] : belowMinimum(explored, verified, minAvailable)),
    ...problems,
    ...(complete ? [] : [cutShort(id, states, cite)]),
  ];
  const batch = space.batchAt(range.replicas);
  const search = {
    strategy: manifest.strategy,
    ...range,
    states,
    complete,
    batch,
    assumesNewest,
    lowestAvailable,
    peakPods,
    ...exposureOf(space),
  };
  return { ...workload, verdict: verdictOf(findings, true), findings, search };
}

const minorOf = (release: Release): number => Math.floor(release / 1000);

function replicasOf(
  { spec }: Manifest,
  autoscaler: Found['autoscaler'],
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
