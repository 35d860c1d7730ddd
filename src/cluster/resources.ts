// What is watched. deploy/role.yaml grants the same list.
import { json } from 'node:stream/consumers';
import { CONTROLLERS } from '../controllers/registry.js';
import type { Resource } from '../core/controller.js';
import { InputError } from '../core/errors.js';
import { type Api, type Query, isRefusal } from './api.js';

const ROLES: Resource['role'][] = ['workload', 'dependent', 'extra'];

/** Workloads come first, so that a listing shows each before what hangs on it. */
export const RESOURCES: readonly Resource[] = [...new Set(CONTROLLERS.flatMap(({ resources }) => resources))].sort(
  (a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role),
);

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

/** Those that the cluster serves and the user may read. */
export async function collectionsIn(
  api: Api,
  { namespace, selector }: Reach,
  signal: AbortSignal,
  onNotice: (notice: string) => void,
): Promise<Collection[]> {
  const within = namespace === null ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  const collections = (await served(api, signal)).map((resource) => ({
    ...resource,
    path: `${rootOf(resource.apiVersion)}${within}/${resource.name}`,
    query: { labelSelector: resource.role === 'workload' ? selector : undefined },
  }));
  const denied = await Promise.all(collections.map((collection) => deniedVerbs(api, collection, signal)));
  const where = namespace === null ? 'in all namespaces' : `in namespace ${namespace}`;
  const lacking = (extra: boolean): string =>
    collections
      .flatMap(({ name, role }, i) => (denied[i] && extra === (role === 'extra') ? `${denied[i]} ${name}` : []))
      .join(', ');
  if (lacking(false))
    throw new InputError(`No permission ${where} to ${lacking(false)}. deploy/role.yaml grants what record needs.`);
  if (lacking(true)) onNotice(`Recording without permission ${where} to ${lacking(true)}.`);
  return collections.filter((_, i) => !denied[i]);
}

/** Asks discovery, since a kind that is not installed may be forbidden as well. */
async function served(api: Api, signal: AbortSignal): Promise<Resource[]> {
  async function servedIn(apiVersion: string): Promise<string[]> {
    try {
      const { resources } = (await json(await api.get(rootOf(apiVersion), {}, signal))) as { resources: Resource[] };
      return resources.map(({ name }) => `${apiVersion}/${name}`);
    } catch (error) {
      if (isRefusal(error, 404) && apiVersion !== 'v1') return [];
      throw error;
    }
  }
  const versions = new Set(RESOURCES.map(({ apiVersion }) => apiVersion));
  const names = (await Promise.all([...versions].map(servedIn))).flat();
  return RESOURCES.filter(({ apiVersion, name }) => names.includes(`${apiVersion}/${name}`));
}

/** `list and watch`, one of the two, or nothing. */
async function deniedVerbs(api: Api, { path, query }: Collection, signal: AbortSignal): Promise<string> {
  const denied: string[] = [];
  for (const [verb, trial] of Object.entries({ list: { limit: '1' }, watch: { watch: 'true' } })) {
    try {
      (await api.get(path, { ...query, ...trial }, signal)).destroy();
    } catch (error) {
      if (isRefusal(error, 403)) denied.push(verb);
      // The server is filling a cache, which it does only for those who may read it.
      else if (!isRefusal(error, 429)) throw error;
    }
  }
  return denied.join(' and ');
}
