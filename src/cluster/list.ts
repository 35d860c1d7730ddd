import { json } from 'node:stream/consumers';
import type { JsonObject } from '../core/json.js';
import type { RecordedEvent } from '../core/recording.js';
import type { Time } from '../core/report.js';
import { type Api, type Query, isRefusal } from './api.js';
import type { Collection } from './resources.js';

export interface Listing {
  collection: Collection;
  objects: JsonObject[];
  resourceVersion: string;
}

interface Page {
  metadata: { resourceVersion: string; continue?: string };
  items: JsonObject[] | null;
}

/** All collections as of one resourceVersion, so that pods and their ReplicaSets agree even in mid-update. */
export async function listAll(api: Api, [first, ...others]: Collection[], signal: AbortSignal): Promise<Listing[]> {
  if (!first) return [];
  const lead = await list(api, first, {}, signal);
  const asOfLead = { resourceVersion: lead.resourceVersion, resourceVersionMatch: 'Exact' };
  const rest = others.map((collection) =>
    list(api, collection, asOfLead, signal).catch((error: unknown) => {
      // A kind that is stored apart has never had that version.
      if (isRefusal(error, 400, 410, 422, 500, 504)) return list(api, collection, {}, signal);
      throw error;
    }),
  );
  return [lead, ...(await Promise.all(rest))];
}

export async function list(api: Api, collection: Collection, start: Query, signal: AbortSignal): Promise<Listing> {
  return listInPages(api, collection, start, '500', signal).catch((error: unknown) => {
    // The version of the first page was compacted away before the last was read.
    if (isRefusal(error, 410) && !start.resourceVersion) return listInPages(api, collection, start, undefined, signal);
    throw error;
  });
}

async function listInPages(
  api: Api,
  collection: Collection,
  start: Query,
  limit: string | undefined,
  signal: AbortSignal,
): Promise<Listing> {
  const { path, query, apiVersion, kind } = collection;
  const objects: JsonObject[] = [];
  for (let place = start; ;) {
    const { metadata, items } = (await json(await api.get(path, { ...query, ...place, limit }, signal))) as Page;
    for (const item of items ?? []) objects.push({ apiVersion, kind, ...item });
    if (!metadata.continue) return { collection, objects, resourceVersion: metadata.resourceVersion };
    place = { continue: metadata.continue };
  }
}

/** As a recording holds them. */
export function asEvents(listings: readonly Listing[], arrived: Time): RecordedEvent[] {
  return listings.flatMap(({ objects }) => objects.map((object) => ({ type: 'ADDED', arrived, listed: true, object })));
}
