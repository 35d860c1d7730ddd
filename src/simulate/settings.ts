// `--set maxUnavailable=0`: a change to the settings that a simulation runs with.
import { InputError } from '../core/errors.js';
import type { WrittenSpec } from '../core/frame.js';
import { isObject } from '../core/json.js';
import type { ClosedLoop } from '../core/model.js';
import type { Strategy } from '../core/report.js';
import { listed } from '../core/words.js';

const COUNT = /^\d{1,5}$/;
const BUDGET = /^(\d{1,5}|\d{1,3}%)$/;
const FLAG = /^(true|false)$/;

/** What may be set, and the values that each takes. `N` is a step's index, counted from 0. */
const SETTABLE: Record<string, [pattern: RegExp, example: string]> = {
  replicas: [COUNT, '10'],
  maxSurge: [BUDGET, '25%'],
  maxUnavailable: [BUDGET, '0'],
  'steps.N.setWeight': [/^(100|\d\d?)$/, '50'],
  'steps.N.pause.duration': [/^\d{1,6}[smh]?$/, '30s'],
  dynamicStableScale: [FLAG, 'true'],
  minPodsPerReplicaSet: [COUNT, '2'],
  previewReplicaCount: [COUNT, '1'],
  scaleDownDelaySeconds: [COUNT, '30'],
  abortScaleDownDelaySeconds: [COUNT, '30'],
  stepWeight: [/^(100|[1-9]\d?)$/, '10'],
  maxWeight: [/^(100|[1-9]\d?)$/, '50'],
  iterations: [/^[1-9]\d{0,2}$/, '5'],
};

/** Settings that a spec may hold and only some strategies act on. */
const ACTED_ON_BY = new Map<string | undefined, Strategy[]>([
  ['maxSurge', ['canary', 'rolling']],
  ['maxUnavailable', ['canary', 'routed-canary', 'rolling']],
  ['dynamicStableScale', ['routed-canary']],
  ['minPodsPerReplicaSet', ['routed-canary']],
  ['scaleDownDelaySeconds', ['routed-canary', 'blue-green']],
  ['abortScaleDownDelaySeconds', ['routed-canary', 'blue-green']],
]);

const BUDGETS = ['maxSurge', 'maxUnavailable'];

export interface SettingChange {
  path: string[];
  value: number | string | boolean;
}

export function parseSetting(text: string): SettingChange {
  const [name = '', value = ''] = text.split(/=(.*)/);
  const key = name.replace(/\.\d+\./, '.N.');
  if (!Object.hasOwn(SETTABLE, key) || name.includes('.N.'))
    throw new InputError(`--set ${text}: the settings are ${Object.keys(SETTABLE).join(', ')}.`);
  const [pattern, example] = SETTABLE[key] as [RegExp, string];
  if (!pattern.test(value)) throw new InputError(`--set ${text}: write it as ${name}=${example}.`);
  const isJson = COUNT.test(value) || FLAG.test(value);
  return {
    path: name.split('.'),
    value: isJson ? (JSON.parse(value.replace(/^0+(?=\d)/, '')) as number | boolean) : value,
  };
}

function withValue(target: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (!COUNT.test(key))
    return {
      ...(isObject(target) && target),
      [key]: withValue(isObject(target) ? target[key] : undefined, rest, value),
    };
  const steps: unknown[] = Array.isArray(target) ? target : [];
  const step = steps[Number(key)];
  if (!isObject(step) || !(String(rest[0]) in step))
    throw new InputError(`--set: step ${key}, counted from 0, is no ${rest[0]} step of this workload.`);
  return steps.with(Number(key), withValue(step, rest, value));
}

/** A simulation that ignored a setting would seem to show that it does not help. `strategies` are the workload's. */
export function refuseIgnored(settings: readonly SettingChange[], strategies: readonly Strategy[]): void {
  for (const {
    path: [name],
  } of settings) {
    const acting = ACTED_ON_BY.get(name);
    if (!acting || !strategies.length || strategies.some((strategy) => acting.includes(strategy))) continue;
    throw new InputError(
      `--set ${name}: the ${strategies.at(-1)} strategy has no such setting. It applies to ${listed(acting)}.`,
    );
  }
}

function refuseZeroBudgets(spec: WrittenSpec, model: ClosedLoop<unknown, unknown>): void {
  const valueOf = (name: string): unknown =>
    [...(model.settingPath(spec, name) ?? []), name].reduce<unknown>(
      (outer, key) => (isObject(outer) ? outer[key] : undefined),
      spec,
    );
  if (BUDGETS.every((name) => /^0+%?$/.test(String(valueOf(name)))))
    throw new InputError(
      '--set leaves maxSurge and maxUnavailable both at 0, so no pod could be replaced. Set one above 0.',
    );
}

export function applySettings(
  spec: WrittenSpec,
  settings: readonly SettingChange[],
  model: ClosedLoop<unknown, unknown>,
): WrittenSpec {
  const applied = settings.reduce((changed, { path, value }) => {
    const [name = ''] = path;
    const within = name === 'replicas' ? [] : model.settingPath(changed, name);
    if (!within) throw new InputError(`--set ${path.join('.')}: this workload’s strategy has no such setting.`);
    return withValue(changed, [...within, ...path], value) as WrittenSpec;
  }, spec);
  if (settings.some(({ path: [name = ''] }) => BUDGETS.includes(name))) refuseZeroBudgets(applied, model);
  return applied;
}
