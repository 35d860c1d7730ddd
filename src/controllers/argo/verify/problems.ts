// What Argo Rollouts refuses in a spec, and the fields that a search has to pass over.
import { valueAt } from '../../../core/json-patch.js';
import { type Release, releases } from '../../../core/release.js';
import type { FieldPath, SpecProblem } from '../../../core/search.js';
import { parseDuration } from '../../../core/time.js';
import { listed } from '../../../core/words.js';
import { budgetProblems, countProblems, refusals, selectorProblems } from '../../../kubernetes/spec-problems.js';
import { unknownFields } from '../model/fields.js';
import type { Behaviours } from '../model/releases.js';
import { DEFAULT_SURGE, defaultUnavailable } from '../model/spec.js';
import type { BlueGreenStrategy, CanaryStrategy, RolloutSpec, Step } from '../rollout.js';

export const CANARY = ['strategy', 'canary'] as const;
export const BLUE_GREEN = ['strategy', 'blueGreen'] as const;

/** The release that brought each field. An earlier one drops it, or has the manifest refused. */
const SINCE: Record<string, string> = {
  progressDeadlineAbort: '1.1',
  rollbackWindow: '1.4',
  'strategy.canary.dynamicStableScale': '1.1',
  'strategy.canary.pingPong': '1.2',
  'strategy.canary.minPodsPerReplicaSet': '1.4',
  'strategy.canary.trafficRouting.maxTrafficWeight': '1.7',
  'strategy.canary.replicaProgressThreshold': '1.9',
};

export function passedOver(spec: RolloutSpec, release: Release): SpecProblem[] {
  const tooNew = Object.entries(SINCE).flatMap(([field, since]) => {
    const path = field.split('.');
    const isEarly = release < releases(since).min && valueAt(spec, path) !== undefined;
    return isEarly
      ? { path, text: `${path.at(-1)} came with Argo Rollouts ${since}, and is left out of the search.` }
      : [];
  });
  const unknown = unknownFields(spec).map((field) => ({
    path: field.split(/\]?\.|\[/).map((key) => (/^\d+$/.test(key) ? Number(key) : key)),
    text: `The model does not know ${field}, so the search passes it over. If it is not misspelt, it may change what the controller does.`,
  }));
  return [...tooNew, ...unknown].map((problem) => ({ ...problem, refused: false }));
}

export function refusedIn(spec: RolloutSpec, behaviours: Behaviours): SpecProblem[] {
  const { canary, blueGreen } = spec.strategy ?? {};
  const hasTemplate = valueAt(spec.template, ['spec', 'containers']) != null;
  return [
    ...countProblems(spec),
    ...(spec.workloadRef ? [] : selectorProblems(spec)),
    ...refusals([
      [['template'], spec.workloadRef && hasTemplate && 'It has both a template and a workloadRef. Keep one.'],
      [['strategy'], !canary === !blueGreen && 'Its strategy has to be exactly one of canary and blueGreen.'],
    ]),
    ...(blueGreen ? blueGreenProblems(blueGreen, spec) : []),
    ...(canary
      ? [
          ...budgetProblems(
            CANARY,
            canary.maxSurge ?? DEFAULT_SURGE,
            canary.maxUnavailable ?? defaultUnavailable(behaviours),
          ),
          ...routingProblems(canary),
          ...(canary.steps ?? []).flatMap((step, index) => stepProblems(step, index, canary)),
        ]
      : []),
  ];
}

const DEFAULT_HISTORY = 10;

function blueGreenProblems(
  { activeService, previewService, scaleDownDelayRevisionLimit: limit = 0 }: BlueGreenStrategy,
  { revisionHistoryLimit = DEFAULT_HISTORY }: RolloutSpec,
): SpecProblem[] {
  return refusals([
    [BLUE_GREEN, !activeService && 'Blue-green needs an activeService.'],
    [
      [...BLUE_GREEN, 'previewService'],
      activeService && activeService === previewService && 'The active and the preview Service are the same.',
    ],
    [
      [...BLUE_GREEN, 'scaleDownDelayRevisionLimit'],
      limit > revisionHistoryLimit &&
        `scaleDownDelayRevisionLimit is above revisionHistoryLimit (${revisionHistoryLimit}).`,
    ],
  ]);
}

function routingProblems(canary: CanaryStrategy): SpecProblem[] {
  const { trafficRouting: routing, stableService, canaryService, pingPong, dynamicStableScale } = canary;
  const hasDelay = canary.scaleDownDelaySeconds !== undefined;
  const needsServices = routing && !pingPong && !routing.istio?.destinationRule && !routing.plugins;
  const at = (...path: string[]): FieldPath => [...CANARY, ...path];
  return refusals([
    [
      at('trafficRouting'),
      needsServices &&
        !(stableService && canaryService) &&
        'This router needs both a stableService and a canaryService.',
    ],
    [
      at('canaryService'),
      canaryService && canaryService === stableService && 'The stable and the canary Service are the same.',
    ],
    [
      at('pingPong'),
      pingPong &&
        new Set([pingPong.pingService, pingPong.pongService].filter(Boolean)).size < 2 &&
        'pingPong needs two different Services.',
    ],
    [
      at('scaleDownDelaySeconds'),
      hasDelay && !routing && 'A canary takes scaleDownDelaySeconds only with trafficRouting.',
    ],
    [at('dynamicStableScale'), dynamicStableScale && !routing && 'dynamicStableScale needs trafficRouting.'],
    [
      at('scaleDownDelaySeconds'),
      dynamicStableScale &&
        routing &&
        hasDelay &&
        'dynamicStableScale does not go with scaleDownDelaySeconds. Remove one.',
    ],
  ]);
}

function stepProblems(step: Step, index: number, { trafficRouting: routing }: CanaryStrategy): SpecProblem[] {
  const { setWeight = 0, pause: { duration = 0 } = {} } = step;
  const path = [...CANARY, 'steps', index];
  const name = `Step ${index + 1}`;
  const kinds = Object.entries(step).flatMap(([kind, value]) => (value == null ? [] : kind));
  const waits = kinds.filter((kind) => ['setWeight', 'pause', 'analysis', 'experiment'].includes(kind));
  const routed = kinds.find((kind) => ['setCanaryScale', 'setHeaderRoute', 'setMirrorRoute'].includes(kind));
  const route = valueAt(step.setHeaderRoute ?? step.setMirrorRoute, ['name']);
  const full = routing?.maxTrafficWeight ?? 100;
  return refusals([
    [path, !kinds.length && `${name} is empty. A pause with no duration is written pause: {}.`],
    [path, waits.length > 1 && `${name} has ${listed(waits)}. Give each a step of its own.`],
    [path, (setWeight < 0 || setWeight > full) && `${name} sets a weight of ${setWeight}, outside 0 to ${full}.`],
    [
      path,
      (parseDuration(duration) === null || String(duration).includes('d')) &&
        `${name} pauses for ${JSON.stringify(duration)}. Write seconds, or a duration in s, m or h.`,
    ],
    [path, routed && !routing && `${name} has ${routed}, which needs trafficRouting.`],
    [
      path,
      routing &&
        typeof route === 'string' &&
        !routing.managedRoutes?.some((managed) => managed.name === route) &&
        `${name} names the route ${route}, which managedRoutes lacks.`,
    ],
  ]);
}
