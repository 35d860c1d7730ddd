// `--set maxUnavailable=0`: a change to the settings that a simulation runs with.
import { InputError } from '../core/errors.js';
import type { WrittenSpec } from '../core/frame.js';
import { isObject } from '../core/json.js';
import type { ClosedLoop } from '../core/model.js';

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
};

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

export function applySettings(
  spec: WrittenSpec,
  settings: readonly SettingChange[],
  model: ClosedLoop<unknown, unknown>,
): WrittenSpec {
  return settings.reduce((changed, { path, value }) => {
    const [name = ''] = path;
    const within = name === 'replicas' ? [] : model.settingPath(changed, name);
    if (!within) throw new InputError(`--set ${path.join('.')}: this workload’s strategy has no such setting.`);
    return withValue(changed, [...within, ...path], value) as WrittenSpec;
  }, spec);
}
