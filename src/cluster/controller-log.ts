// Finds a controller's pods, and reads their logs as `kubectl logs --prefix --timestamps` would.
import { pipeline } from 'node:stream';
import split from 'split2';
import { parseJson } from '../../parsers/input/envelopes/json-spans.js';
import { uniqueBy } from '../core/collections.js';
import type { ControllerPods } from '../core/controller.js';
import { type JsonObject, isObject } from '../core/json.js';
import { PODS } from '../kubernetes/resources.js';
import { type Api, isRefusal, reasonOf } from './api.js';
import { list } from './list.js';
import { collectionOf, inWords } from './resources.js';

interface Pod {
  metadata: { namespace: string; name: string };
  spec: { containers: { name: string }[] };
  status?: { containerStatuses?: { name: string; ready?: boolean; state?: JsonObject; lastState?: JsonObject }[] };
}

export interface LogOptions {
  /** How far back to read, in seconds. */
  since: number;
  /** Where the controller runs. By default it is searched for. */
  controllerNamespace?: string;
  onNotice: (notice: string) => void;
}

/** `namespace` is the pod's, and `prefix` tells its name and the time. */
type OnLine = (namespace: string, prefix: string, content: string | JsonObject) => Promise<void>;

/** `nearby` are the workloads' namespaces, where a controller may be installed for them alone. */
async function findPods(
  api: Api,
  { selectors, container, namespace: usual }: ControllerPods,
  nearby: readonly string[],
  { controllerNamespace, onNotice }: LogOptions,
  signal: AbortSignal,
): Promise<Pod[]> {
  const denied: (string | null)[] = [];
  async function podsIn(namespace: string | null): Promise<Pod[]> {
    try {
      const asked = selectors.map((selector) => list(api, collectionOf(PODS, { namespace, selector }), {}, signal));
      const pods = (await Promise.all(asked)).flatMap(({ objects }) => objects as unknown as Pod[]);
      return pods.filter(({ spec }) => spec.containers.some(({ name }) => name === container));
    } catch (error) {
      if (!isRefusal(error, 403)) throw error;
      denied.push(namespace);
      return [];
    }
  }

  const pods = await podsIn(controllerNamespace ?? null);
  if (denied.includes(null)) for (const each of new Set([usual, ...nearby])) pods.push(...(await podsIn(each)));
  if (!pods.length) {
    const why = denied.length
      ? `no permission to list pods in ${denied.map(inWords).join(' or ')}. --controller-namespace says where it runs`
      : `no pod in ${inWords(controllerNamespace ?? null)} has that container and the label ${selectors.join(' or ')}`;
    onNotice(`Going on without the log of ${container}: ${why}.`);
  }
  return uniqueBy(pods, ({ metadata }) => `${metadata.namespace}/${metadata.name}`);
}

/** Reads every pod, since any may have been the leader. Resolves to the number of logs that were read to their end. */
export async function readControllerLog(
  api: Api,
  controller: ControllerPods,
  nearby: readonly string[],
  options: LogOptions,
  signal: AbortSignal,
  onLine: OnLine,
): Promise<number> {
  const { container } = controller;
  const { since, onNotice } = options;

  async function read({ namespace, name }: Pod['metadata'], previous: boolean): Promise<void> {
    const path = `${collectionOf(PODS, { namespace }).path}/${name}/log`;
    const query = { container, timestamps: 'true', sinceSeconds: `${Math.ceil(since)}`, previous: `${previous}` };
    const lines: AsyncIterable<string> = pipeline(await api.get(path, query, signal), split(), () => undefined);
    for await (const line of lines) {
      const [, time = '', text = ''] = /^(\d{4}-\S+ )?(.*)/s.exec(line) ?? [];
      const entry = text.startsWith('{') ? parseJson(text) : null;
      if (text) await onLine(namespace, `[pod/${name}/${container}] ${time}`, isObject(entry) ? entry : text);
    }
  }

  const pods = await findPods(api, controller, nearby, options, signal);
  let whole = 0;
  let ready = 0;
  for (const { metadata, status } of pods) {
    const own = status?.containerStatuses?.find(({ name }) => name === container);
    if (own?.ready) ready++;
    const hasPrevious = own?.lastState?.terminated !== undefined;
    // While a container waits to restart, its current log is the previous one again.
    const hasCurrent = !(hasPrevious && own.state?.waiting);
    for (const previous of [...(hasPrevious ? [true] : []), ...(hasCurrent ? [false] : [])]) {
      try {
        await read(metadata, previous);
        whole++;
      } catch (error) {
        const which = `the ${previous ? 'previous ' : ''}log of pod ${metadata.namespace}/${metadata.name}`;
        onNotice(
          `Going on without ${which}: ${isRefusal(error, 403) ? 'no permission to get pods/log' : reasonOf(error)}.`,
        );
      }
    }
  }
  if (pods[0] && !ready)
    onNotice(`No pod of ${container} is ready. Run: kubectl get pods -n ${pods[0].metadata.namespace}`);
  return whole;
}
