// What people and tools did to a workload's spec and to its pods.
import type { Action, SpecChange } from '../core/events.js';
import { isObject } from '../core/json.js';
import { sameJson } from '../core/same-json.js';
import { listed } from '../core/words.js';
import { type Pod, type WorkloadObject, isCustomWorkload } from './objects.js';
import type { Write } from './writes.js';

const isBlank = (value: unknown): boolean =>
  value === null || value === undefined || (typeof value === 'object' && Object.values(value).every(isBlank));

/** Lists of named things are matched by name, so that one new variable is one change. */
function entriesOf(value: unknown): [string, unknown][] | null {
  if (isObject(value)) return Object.entries(value).map(([key, inner]) => [`.${key}`, inner]);
  if (!Array.isArray(value)) return null;
  return value.map((item: unknown, i) =>
    isObject(item) && typeof item.name === 'string' ? [`[${item.name}]`, item] : [`[${i}]`, item],
  );
}

function shown(value: unknown): string | null {
  if (isBlank(value)) return null;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Environment values were masked on the way in, so a change to one shows its name and two digests. */
export function specChanges(before: unknown, after: unknown, path = ''): SpecChange[] {
  if (before === after) return [];
  const was = entriesOf(before);
  const now = entriesOf(after);
  if (was && now ? false : !(was ?? now) || !isBlank(was ? after : before)) {
    const from = shown(before);
    const to = shown(after);
    return from === to ? [] : [{ field: path.slice(1), from, to }];
  }
  const old = new Map(was);
  const fresh = new Map(now);
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .filter((key) => key !== '.name' || !path.endsWith(']'))
    .flatMap((key) => specChanges(old.get(key), fresh.get(key), path + key));
}

function inWords({ field, from, to }: SpecChange): string {
  const variable = /\.env\[(.{0,253}?)\]/.exec(field)?.[1];
  if (variable) return `env ${variable}`;
  const name = field.replace(/^(template\.spec\.(containers\[.*?\]\.)?|strategy\.(\w+\.)?)/, '');
  // The tags alone tell two images of one repository apart.
  const [, repository, tag] = name === 'image' ? (/^(.*):([^/:]+)$/.exec(to ?? '') ?? []) : [];
  if (from?.startsWith(`${repository}:`)) return `image ${from.split(':').at(-1)} → ${tag}`;
  return `${from}${to}`.length > 80 ? name : `${name} ${from ?? 'unset'} → ${to ?? 'unset'}`;
}

function actionOf({ field, to }: SpecChange): Action['action'] {
  if (field === 'replicas') return 'scale';
  if (field === 'paused') return to === 'true' ? 'pause' : 'resume';
  if (field === 'restartAt' || field.endsWith('/restartedAt')) return 'restart';
  return field.startsWith('template.') ? 'template' : 'edit';
}

const VERBS: Partial<Record<Action['action'], string>> = {
  pause: 'pauses it',
  resume: 'resumes it',
  restart: 'restarts it',
};

export const isAutoscaler = (actor: string | null): boolean => /horizontal-pod-autoscaler$|keda/.test(actor ?? '');

/** The autoscaler may write under the controller manager's name, and its entry among the field managers has no time. */
const mayBeAutoscaler = (actor: string | null): boolean =>
  actor === null || isAutoscaler(actor) || actor.endsWith('kube-controller-manager');

/** One action for each kind of change in a write to the workload itself. */
export function editsIn(
  { before, after, verb, actor, ref, at }: Write<WorkloadObject>,
  isAutoscaled: () => boolean,
): Action[] {
  const told = (action: Action['action'], text: string, changes?: SpecChange[]): Action => ({
    type: 'action',
    action,
    automatic: false,
    actor,
    text: `${isAutoscaler(actor) ? 'the autoscaler' : (actor ?? 'someone')} ${text}`,
    changes,
    ...(action === 'scale' && !mayBeAutoscaler(actor) && isAutoscaled() && { overridesAutoscaler: true }),
    ref,
    at,
  });
  if (verb === 'delete') return [told('delete', 'deletes it')];
  if (!before)
    return verb === 'create' ? [{ ...told('create', 'creates it'), ...(!actor && { text: 'it is created' }) }] : [];
  // When the controller of a custom resource records a revision, it writes the spec back in its own spelling.
  if (isCustomWorkload(after.kind) && before.revision !== after.revision) return [];
  // Most writes are to the status.
  if (sameJson(before.spec, after.spec)) return [];
  const changes = specChanges(before.spec, after.spec);
  return [...new Set(changes.map(actionOf))].map((action) => {
    // An audit log that opens with this edit does not show the template before it.
    if (action === 'template' && !('template' in before.spec && before.spec.template))
      return told(action, 'changes the template');
    const own = changes.filter((change) => actionOf(change) === action);
    // The image is the change that matters most.
    const words = [...new Set(own.map(inWords))].sort(
      (a, b) => Number(b.startsWith('image')) - Number(a.startsWith('image')),
    );
    return told(
      action,
      VERBS[action] ??
        `changes ${listed(words.length > 3 ? [...words.slice(0, 2), `${words.length - 2} more`] : words)}`,
      own,
    );
  });
}

/** The removal of a pod by anyone but the workload's controllers. */
export function removalOf({ after: pod, verb, actor, ref, at }: Write<Pod>): Action {
  const evicted = verb === 'evict' || pod.disruption !== null;
  const text = `${actor ?? 'someone'} ${evicted ? 'evicts' : 'deletes'} ${pod.name}`;
  return { type: 'action', action: evicted ? 'evict' : 'delete-pod', automatic: false, actor, text, ref, at };
}
