// Which subjects are workloads, and which others belong to their histories.
import { controllerOf } from '../controllers/registry.js';
import { compareText, flatten, without } from '../core/collections.js';
import type { History } from '../core/history.js';
import { type Observation, ofType, partsOf, subjectOf } from '../core/observation.js';

export const isManifest = ofType('manifest');

/** These are placed by their resourceVersions and their neighbours, so all must be seen at once. */
export const DOCUMENTS = new Set(['object', 'request', 'response', 'event', 'gap']);

export const namesWorkload = (subject: string): boolean =>
  controllerOf(subject) !== undefined && partsOf(subject).name !== '';

/** A manifest alone makes no workload. */
export const hasRecords = (id: string, history: History): boolean =>
  history.typesAbout(id).some((type) => type !== 'manifest' && !(type === 'event' && controllerOf(id)?.needsObject));

/** The workloads that are part of this one. */
export function partsIn(id: string, history: Pick<History, 'about'>): string[] {
  const controller = controllerOf(id);
  return controller?.parts ? controller.parts(history.about(id)) : [];
}

export function workloadsIn(history: History): string[] {
  const ids = history.subjects().filter((id) => namesWorkload(id) && hasRecords(id, history));
  const parts = new Set(ids.flatMap((id) => partsIn(id, history)));
  return ids.filter((id) => !parts.has(id)).sort(compareText);
}

/** A manifest that names no namespace may have been applied to any. */
export function manifestSubjects(workload: string): string[] {
  const { kind, namespace, name } = partsOf(workload);
  return namespace ? [subjectOf(kind, '', name), workload] : [workload];
}

/** The other subjects in a workload's history, however far: the answer to a review of an eviction is two steps away. */
export function relatedTo(
  workload: string,
  history: Pick<History, 'about'>,
  from: readonly Observation[],
): Set<string> {
  const controller = controllerOf(workload);
  const found = new Set<string>();
  for (let next = from; controller && next.length;) {
    const named = new Set(controller.related(without(next, isManifest)));
    const unknown = [...named].filter((subject) => subject !== workload && !found.has(subject));
    for (const subject of unknown) found.add(subject);
    next = flatten(unknown.map((subject) => history.about(subject)));
  }
  return found;
}
