// A Rollout's manifest, as `verify` reads it.
import { valueAt } from '../../../core/json-patch.js';
import { withValueAt } from '../../../core/json.js';
import { subjectOf } from '../../../core/observation.js';
import type { Remedy, Verifier } from '../../../core/search.js';
import { objectIn } from '../../../kubernetes/facts.js';
import { NEWEST_KNOWN, releaseRangeOf } from '../model/releases.js';
import { DEFAULT_DELAY_SECONDS, DEFAULT_SURGE, strategyOf } from '../model/spec.js';
import type { Rollout } from '../objects.js';
import type { RolloutSpec } from '../rollout.js';
import { rolloutSearch } from './model.js';
import { BLUE_GREEN, CANARY, passedOver, refusedIn } from './problems.js';

/** Each is tried where the spec sets it. */
const REMOVABLE = [
  'dynamicStableScale',
  'abortScaleDownDelaySeconds',
  'minPodsPerReplicaSet',
  'replicaProgressThreshold',
  'previewReplicaCount',
  'scaleDownDelayRevisionLimit',
];

function remediesFor(spec: RolloutSpec): Remedy[] {
  const { canary, blueGreen } = spec.strategy ?? {};
  const within = blueGreen ? BLUE_GREEN : CANARY;
  const isBasic = strategyOf(spec) === 'canary';
  const valueOf = (name: string): unknown => valueAt(spec, [...within, name]);
  const setting = (name: string, value: unknown): Remedy => ({
    text: `set ${name} to ${String(value)}`,
    path: [...within, name],
    value,
  });
  const remedies: Remedy[] = [...REMOVABLE, ...(isBasic ? ['canaryService'] : [])]
    .filter((name) => valueOf(name) !== undefined && valueOf(name) !== false)
    .map((name) => ({ text: `remove ${name}`, path: [...within, name] }));
  if (isBasic && canary?.maxSurge !== undefined && canary.maxSurge !== DEFAULT_SURGE)
    remedies.push(setting('maxSurge', DEFAULT_SURGE));
  if (valueOf('scaleDownDelaySeconds') === 0) remedies.push(setting('scaleDownDelaySeconds', DEFAULT_DELAY_SECONDS));
  if (blueGreen?.prePromotionAnalysis && blueGreen.abortScaleDownDelaySeconds !== 0)
    remedies.push(setting('abortScaleDownDelaySeconds', 0));
  const steps = canary?.steps ?? [];
  if (steps.some((step) => step.setCanaryScale))
    remedies.push({
      text: 'remove the setCanaryScale steps',
      path: [...CANARY, 'steps'],
      value: steps.filter((step) => !step.setCanaryScale),
    });
  return remedies;
}

export const rolloutVerifier: Verifier = {
  name: 'argo-rollouts',
  newestRelease: NEWEST_KNOWN,
  model: rolloutSearch,
  read(own, _, release = NEWEST_KNOWN) {
    const { spec: written, namespace } = objectIn<Rollout>(own);
    const ignored = passedOver(written, release);
    const spec = ignored.reduce((left, { path }) => withValueAt(left, path, undefined) as RolloutSpec, written);
    const { workloadRef } = spec;
    return {
      spec,
      strategy: strategyOf(spec),
      parts: workloadRef ? [subjectOf(workloadRef.kind ?? 'Deployment', namespace, workloadRef.name)] : [],
      problems: [...refusedIn(written, releaseRangeOf(release).behaviours), ...ignored],
      remedies: remediesFor(spec),
    };
  },
};
