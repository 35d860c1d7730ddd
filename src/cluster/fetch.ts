// Fetches, once, all that a cluster can still tell of some workloads.
import { setMaxListeners } from 'node:events';
import { part, parts } from '../../parsers/kubernetes/schema.js';
import { CONTROLLERS, controllerOf } from '../controllers/registry.js';
import type { WorkloadController } from '../core/controller.js';
import type { JsonObject } from '../core/json.js';
import { type Observation, partsOf, subjectOf } from '../core/observation.js';
import { RECORDING_API } from '../core/recording.js';
import type { Time } from '../core/report.js';
import { formatDuration, formatTime } from '../core/time.js';
import { ObservationBuffer } from '../engine/buffer.js';
import { namesWorkload, partsIn } from '../engine/subjects.js';
import { type Api, isRefusal } from './api.js';
import { now } from './clock.js';
import { type LogOptions, readControllerLog } from './controller-log.js';
import { type Line, linesAbout, readMasked, subjectsOf } from './fetched.js';
import { asEvents, list, listAll } from './list.js';
import { headingOf } from './recording-file.js';
import { type Collection, EVENTS, type Served, collectionOf, inWords, isAllowed, isSame, served } from './resources.js';
import { chosenBy, targetsIn } from './targets.js';

export interface FetchedFile {
  name: string;
  lines: string[];
}

export interface Fetched {
  /** The ids of those that were chosen. */
  workloads: string[];
  files: FetchedFile[];
}

interface Session extends LogOptions {
  api: Api;
  signal: AbortSignal;
  history: ObservationBuffer;
}

/** `words` name the workloads, and none means all. A null namespace is all of them. */
export async function fetchWorkloads(
  api: Api,
  words: readonly string[],
  namespace: string | null,
  options: LogOptions,
): Promise<Fetched> {
  const { signal } = new AbortController();
  setMaxListeners(0, signal);
  const history = new ObservationBuffer();
  const session = { ...options, api, signal, history };
  try {
    const { workloads, listed, at, lines } = await fetchObjects(words, namespace, session);
    const logs: FetchedFile[] = [];
    for (const controller of CONTROLLERS) logs.push(...(await fetchLog(controller, workloads, session)));
    const wanted = subjectsOf(workloads, history);
    const listing = {
      apiVersion: RECORDING_API,
      kind: 'Listing',
      at,
      workloads: listed.filter((id) => wanted.has(id)),
    };
    const notes = [headingOf(at), listing].map((note) => JSON.stringify(note));
    return { workloads, files: [{ name: 'objects.jsonl', lines: [...notes, ...linesAbout(wanted, lines)] }, ...logs] };
  } finally {
    history.close();
  }
}

const isNeededBy = (kinds: readonly string[], resource: Served): boolean =>
  CONTROLLERS.some(({ kind, resources }) => kinds.includes(kind) && resources.some((each) => isSame(each, resource)));

async function fetchObjects(
  words: readonly string[],
  namespace: string | null,
  { api, signal, history, onNotice }: Session,
): Promise<{ workloads: string[]; listed: string[]; at: Time; lines: Line[] }> {
  const resources = await served(api, signal);
  const targets = targetsIn(
    words,
    resources.filter(({ role }) => role === 'workload'),
  );
  const asked = targets.flatMap(({ kinds }) => kinds);
  // What is asked for may turn out to be part of another workload.
  const owning = CONTROLLERS.filter(
    ({ kind, parts, resources: own }) =>
      parts && resources.some((each) => each.kind === kind) && own.some((each) => asked.includes(each.kind)),
  );
  const needed = resources.filter((resource) => isNeededBy([...asked, ...owning.map(({ kind }) => kind)], resource));
  const collections = needed.map((resource) => collectionOf(resource, { namespace }));
  const events = collectionOf(EVENTS, { namespace });
  /** Undefined if the server cannot serve it, as when its conversion webhook is down. */
  const mayList = (collection: Collection): Promise<boolean | undefined> =>
    isAllowed(api, 'list', collection, signal).catch((error: unknown) => {
      if (collection.role === 'workload' || !isRefusal(error, 500, 503, 504)) throw error;
      onNotice(`Going on without ${collection.name}: ${error.message}.`);
      return undefined;
    });
  const [withEvents, ...allowed] = await Promise.all([events, ...collections].map(mayList));
  const denied = needed.filter((_, i) => allowed[i] === false);
  const listings = await listAll(
    api,
    collections.filter((_, i) => allowed[i]),
    signal,
  );
  // By themselves, since they are often stored apart.
  if (withEvents) listings.push(await list(api, events, {}, signal));

  const lines: Line[] = [];
  const ids: string[] = [];
  const at = formatTime(now());
  for (const event of asEvents(listings, at)) {
    const { text, decoded } = await readMasked({ ...event });
    if (decoded === 'unrelated') continue;
    const { kind, metadata } = event.object;
    const { namespace: within, name, ownerReferences } = part(metadata);
    const idOf = (each: JsonObject): string => subjectOf(String(each.kind), String(within), String(each.name));
    const own = idOf({ kind, name });
    if (namesWorkload(own)) ids.push(own);
    if ('skipped' in decoded) lines.push({ text, subjects: [own, ...parts(ownerReferences).map(idOf)] });
    else {
      for (const observation of decoded) history.add(observation);
      lines.push({ text, subjects: decoded.map(({ subject }) => subject) });
    }
  }

  const owners = new Map(ids.flatMap((id) => partsIn(id, history).map((part) => [part, id] as const)));
  const chosen = targets.flatMap((target) => chosenBy(target, ids, denied, inWords(namespace)));
  const workloads = [...new Set(chosen.map((id) => owners.get(id) ?? id))];
  const kinds = workloads.map((id) => partsOf(id).kind);
  const missed = denied.filter((resource) => asked.includes(resource.kind) || isNeededBy(kinds, resource));
  const names = [...missed, ...(withEvents === false ? [EVENTS] : [])].map(({ name }) => name);
  if (names.length)
    onNotice(`Going on without ${names.join(', ')}: no permission to list them in ${inWords(namespace)}.`);
  return { workloads, listed: ids, at, lines };
}

/** The lines about the controller itself and about its chosen workloads. The rest may be other teams'. */
async function fetchLog(
  controller: WorkloadController,
  chosen: readonly string[],
  session: Session,
): Promise<FetchedFile[]> {
  const { api, signal, history, since, onNotice } = session;
  const { pods, processSubject = '' } = controller;
  const workloads = chosen.filter((id) => controllerOf(id) === controller);
  if (!pods || !workloads.length) return [];
  const own = new Set([processSubject, ...workloads]);
  const namespaces = new Set(workloads.map((id) => partsOf(id).namespace));
  // Only the whole log tells whose an AnalysisRun is.
  const mayMatter = ({ subject }: Observation): boolean =>
    own.has(subject) || (controllerOf(subject) !== controller && namespaces.has(partsOf(subject).namespace));

  const all: (Line & { installation: string })[] = [];
  const read = await readControllerLog(
    api,
    pods,
    [...namespaces],
    session,
    signal,
    async (installation, prefix, content) => {
      const { text, decoded } = await readMasked(content);
      if (decoded === 'unrelated') return;
      const observations = 'skipped' in decoded ? null : decoded.filter(mayMatter);
      if (observations?.length === 0) return;
      for (const observation of observations ?? []) history.add(observation);
      all.push({ installation, text: prefix + text, subjects: observations?.map(({ subject }) => subject) ?? null });
    },
  );
  const wanted = subjectsOf(workloads, history);
  const isWanted = ({ subjects }: Line): boolean => subjects?.some((each) => wanted.has(each)) ?? false;
  const inCharge = new Set(all.filter(isWanted).map(({ installation }) => installation));
  if (read && !inCharge.size) {
    const whom = workloads.length > 1 ? 'these workloads' : workloads[0];
    const silence = `says nothing of ${whom} in the last ${formatDuration(since)}`;
    onNotice(`The log of ${pods.container} ${silence}. --since reads further back.`);
  }
  // Another installation may be of another release, and its restarts are not these workloads' concern.
  const lines = inCharge.size ? all.filter(({ installation }) => inCharge.has(installation)) : all;
  wanted.add(processSubject);
  return lines.some(isWanted) ? [{ name: `${pods.container}.log`, lines: linesAbout(wanted, lines) }] : [];
}
