// The texts of the Kubernetes Events on a Rollout.
import type { LogFact } from '../../../src/controllers/argo/log/facts.js';
import type { RunRole } from '../../../src/controllers/argo/model/state.js';
import type { Step } from '../../../src/controllers/argo/rollout.js';
import { releases } from '../../../src/core/release.js';
import { copyString } from './memory.js';
import { type LogPattern, detailed, hashOf, marker, numberOrNull, pattern } from './patterns.js';
import { told } from './remarks.js';

const ROLES: Record<string, RunRole> = {
  Step: 'step',
  Background: 'background',
  PrePromotion: 'pre-promotion',
  PostPromotion: 'post-promotion',
};

function stepOf(text: string): Step {
  const [, kind, value] = /^(\w+)(?:: (.*))?/.exec(text) ?? [];
  const [, key = '', scale] = /^setCanaryScale\{(\w+): (\w+)\}/.exec(text) ?? [];
  if (scale)
    return {
      setCanaryScale:
        key === 'matchTrafficWeight'
          ? { matchTrafficWeight: true }
          : { [key === 'weight' ? key : 'replicas']: Number(scale) },
    };
  if (kind === 'setWeight') return { setWeight: Number(value) };
  if (kind === 'pause') return { pause: { duration: value } };
  return kind === 'analysis' || kind === 'experiment' || kind === 'plugin' ? { [kind]: {} } : {};
}

const resized = (way = '', name = '', revision?: string, from?: string, to?: string): LogFact => ({
  type: 'resized',
  hash: hashOf(name),
  from: numberOrNull(from),
  to: Number(to),
  up: way === 'up',
  revision: numberOrNull(revision),
});

const routerWeight: LogPattern['read'] = ([to]) => ({ type: 'weight', to: Number(to), router: true });
const V1 = releases('1.0');

export const EVENTS: readonly LogPattern[] = [
  pattern(
    /^Scaled (up|down) ReplicaSet (\S+) \(revision (\d+)\) from (\d+) to (\d+)/,
    (groups) => resized(...groups),
    V1,
  ),
  pattern(
    /^Scaled (up|down) replica set (\S+) from (\d+) to (\d+)/,
    ([way, name, from, to]) => resized(way, name, undefined, from, to),
    releases('0.10', '0.10'),
  ),
  pattern(
    /^Scaled (up|down) replica set (\S+) to (\d+)/,
    ([way, name, to]) => resized(way, name, undefined, undefined, to),
    releases(null, '0.10'),
  ),
  pattern(
    /^Created ReplicaSet (\S+) \(revision (\d+)\) with size (\d+)/,
    ([name, revision, size]) => ({
      type: 'created',
      hash: hashOf(name),
      size: Number(size),
      revision: Number(revision),
    }),
    releases('1.0', '1.0.4'),
  ),
  pattern(
    /^Created ReplicaSet (\S+) \(revision (\d+)\)/,
    ([name, revision]) => ({ type: 'created', hash: hashOf(name), size: 0, revision: Number(revision) }),
    releases('1.0.5'),
  ),
  pattern(
    /^Rollout not completed, started update to revision (\d+) \((\w+)\)/,
    ([revision, hash = '']) => ({ type: 'revision', hash, revision: Number(revision) }),
    releases('1.3'),
  ),
  pattern(/^Set Step Index to (\d+)/, ([index]) => ({
    type: 'step-done',
    index: Number(index),
    count: null,
    step: null,
  })),
  pattern(
    /^Rollout step (\d+)\/(\d+) completed \((.*)\)/,
    ([index, count, step = '']) => ({
      type: 'step-done',
      index: Number(index),
      count: Number(count),
      step: stepOf(step),
    }),
    V1,
  ),
  pattern(/^Setting StableRS to CurrentPodHash: StableRS hash: (\w+)/, ([hash = '']) => ({
    type: 'promoted',
    hash,
    revision: null,
    why: 'Initial deploy',
  })),
  pattern(
    /^Rollout completed update to revision (\d+) \((\w+)\): (.*)/,
    ([revision, hash = '', why = '']) => ({ type: 'promoted', hash, revision: Number(revision), why: copyString(why) }),
    V1,
  ),
  detailed(/^Skipping all steps because the newRS is the (stable)/, 'steps-skipped'),
  detailed(/^Rollback to (stable|active)/, 'steps-skipped'),
  detailed(/^Rollout is paused \((\w+)\)/, 'paused', copyString, V1),
  marker(/^Rollout is resumed/, 'resumed', V1),
  pattern(/^ReplicaSet "[^"]*" has timed out progressing/, () => ({ type: 'marker', marker: 'timed-out' })),
  pattern(
    /^Rollout updated to revision (\d+)/,
    ([revision]) => ({ type: 'remark', text: `revision ${revision} begins`, aside: true }),
    V1,
  ),
  pattern(
    /^Rollout aborted update to revision (\d+)(?:: (.*))?/s,
    ([revision, cause]) => ({ type: 'aborted', revision: Number(revision), cause: cause ? copyString(cause) : null }),
    V1,
  ),
  pattern(
    /^Switched selector for service '([^']+)' (?:from '(\w*)' to|to value) '(\w+)'/,
    ([service = '', from, to = '']) => ({ type: 'selector', service: copyString(service), from: from || null, to }),
  ),
  pattern(
    /^Traffic weight updated (?:from -?\d+ )?to (-?\d+)/,
    ([to]) => ({ type: 'weight', to: Number(to), router: false }),
    releases('1.2'),
  ),
  pattern(/^Creating canary ingress `[^`]*` with weight `(-?\d+)`/, routerWeight),
  pattern(/^Updating Ingress `[^`]*` to desiredWeight '(-?\d+)'/, routerWeight),
  pattern(/^VirtualService `[^`]*` set to desiredWeight '(-?\d+)'/, routerWeight),
  detailed(/^VirtualService `[^`]*` set headerRoute '([^']+)'/, 'header-route'),
  marker(/^VirtualService `[^`]*` removed all managed routes/, 'routes-removed'),
  told(/^VirtualService `[^`]*` set mirrorRoute '([^']+)'/, ([name]) => `the mirror route ${name} is set`),
  told(/^Traffic weight updated additional: (.*)/, ([weights]) => `an experiment takes traffic: ${weights}`),
  told(/^Step plugin (.* transitioned to .*)/, ([what]) => `the step plug-in ${what}`),
  told(/^Failed to create new replica set (.*)/s, ([why]) => `it cannot create ReplicaSet ${why}`),
  marker(/^Service \S+ \(TargetGroup \S+\) not verified/, 'unverified'),
  pattern(/^DestinationRule \S+ subset updated \(canary: (\w*), stable: (\w*)\)/, ([canary, stable]) => ({
    type: 'subsets',
    canary: canary || null,
    stable: stable || null,
  })),
  ...Object.entries(ROLES).map(([word, role]) =>
    pattern(new RegExp(`^${word} Analysis Run '([^']+)' Status New: '(\\w*)'`), ([run = '', phase]) => ({
      type: 'run',
      run: copyString(run),
      role,
      phase: phase || null,
    })),
  ),
  marker(/^Rollout \S+ is deleted\./, 'deleted', releases('1.3')),
  marker(/^Rollout resource added to informer/, 'version', releases('1.6')),
];
