// What is asked for. deploy/role.yaml grants the same list.
import { json } from 'node:stream/consumers';
import { CONTROLLERS } from '../controllers/registry.js';
import { type Resource, resource } from '../core/controller.js';
import { InputError } from '../core/errors.js';
import { type Api, type Query, isRefusal } from './api.js';

const ROLES: Resource['role'][] = ['workload', 'dependent', 'extra'];

/** Workloads come first, so that a listing shows each before what hangs on it. */
export const RESOURCES: readonly Resource[] = [...new Set(CONTROLLERS.flatMap(({ resources }) => resources))].sort(
  (a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role),
);

export const EVENTS = resource('v1', 'Event', 'events', 'extra');

export interface Reach {
  /** Null for all. */
  namespace: string | null;
  selector?: string;
}

/** A resource as it is asked for. */
export interface Collection extends Resource {
  path: string;
  query: Query;
}

const rootOf = (apiVersion: string): string => `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`;

export const inWords = (namespace: string | null): string =>
  namespace === null ? 'all namespaces' : `namespace ${namespace}`;

export function collectionOf(resource: Resource, { namespace, selector }: Reach): Collection {
  const within = namespace === null ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  return {
    ...resource,
    path: `${rootOf(resource.apiVersion)}${within}/${resource.name}`,
    query: { labelSelector: selector },
  };
}

/** Those that the cluster serves and the user may list and watch. */
export async function watchableIn(
  api: Api,
  { namespace, selector }: Reach,
  signal: AbortSignal,
  onNotice: (notice: string) => void,
): Promise<Collection[]> {
  const collections = [...(await served(api, signal)), EVENTS].map((resource) =>
    collectionOf(resource, { namespace, selector: resource.role === 'workload' ? selector : undefined }),
  );
  const denied = await Promise.all(collections.map((collection) => deniedVerbs(api, collection, signal)));
  const where = `in ${inWords(namespace)}`;
  const lacking = (extra: boolean): string =>
    collections
      .flatMap(({ name, role, optional }, i) =>
        denied[i] && extra === (role === 'extra' || optional === true) ? `${denied[i]} ${name}` : [],
      )
      .join(', ');
  if (lacking(false))
    throw new InputError(`No permission ${where} to ${lacking(false)}. deploy/role.yaml grants what record needs.`);
  if (lacking(true)) onNotice(`Recording without permission ${where} to ${lacking(true)}.`);
  return collections.filter((_, i) => !denied[i]);
}

export interface Served extends Resource {
  /** Such as `deploy`. */
  shortNames: string[];
}

/** Asks discovery, since a kind that is not installed may be forbidden as well. */
export async function served(api: Api, signal: AbortSignal): Promise<Served[]> {
  async function servedIn(apiVersion: string): Promise<Partial<Served>[]> {
    try {
      const { resources } = (await json(await api.get(rootOf(apiVersion), {}, signal))) as { resources: Served[] };
      return resources.map((each) => ({ ...each, apiVersion }));
    } catch (error) {
      if (isRefusal(error, 404) && apiVersion !== 'v1') return [];
      throw error;
    }
  }
  const versions = new Set(RESOURCES.map(({ apiVersion }) => apiVersion));
  const known = (await Promise.all([...versions].map(servedIn))).flat();
  return RESOURCES.flatMap((resource) => {
    const found = known.find((each) => isSame(each, resource));
    return found ? { ...resource, shortNames: found.shortNames ?? [] } : [];
  });
}

export const isSame = (a: Partial<Resource>, b: Resource): boolean =>
  a.apiVersion === b.apiVersion && a.name === b.name;

const TRIALS = { list: { limit: '1' }, watch: { watch: 'true' } };

export async function isAllowed(
  api: Api,
  verb: keyof typeof TRIALS,
  { path, query }: Collection,
  signal: AbortSignal,
): Promise<boolean> {
  try {
    (await api.get(path, { ...query, ...TRIALS[verb] }, signal)).destroy();
  } catch (error) {
    if (isRefusal(error, 403)) return false;
    // The server is filling a cache, which it does only for those who may read it.
    if (!isRefusal(error, 429)) throw error;
  }
  return true;
}

/** `list and watch`, one of the two, or nothing. */
async function deniedVerbs(api: Api, collection: Collection, signal: AbortSignal): Promise<string> {
  const denied: string[] = [];
  for (const verb of ['list', 'watch'] as const)
    if (!(await isAllowed(api, verb, collection, signal))) denied.push(verb);
  return denied.join(' and ');
}
