// The workloads that `--only-in` names.
import { readInputs } from '../../../parsers/read.js';
import { InputError } from '../../core/errors.js';
import { partsOf } from '../../core/observation.js';
import type { Evidence, Input } from '../../core/report.js';
import { manifestSubjects, namesWorkload } from '../../engine/subjects.js';
import { inputOf } from '../check.js';

export interface Manifests {
  inputs: Input[];
  /** By id. One that names no namespace has none in its id. */
  places: Map<string, Evidence>;
}

/** `namespace` is the one that is watched, or null for all. */
export async function readManifests(
  paths: readonly string[],
  namespace: string | null,
  onNotice: (notice: string) => void,
): Promise<Manifests> {
  const manifests: Manifests = { inputs: [], places: new Map() };
  for await (const { source, items, last } of readInputs([], { spec: paths, onNotice })) {
    if (last) manifests.inputs.push(inputOf(source));
    const [unread] = last ? source.skippedAt : [];
    // It may be the very workload that goes wrong.
    if (unread)
      throw new InputError(
        `${source.path}:${unread.line} cannot be read: ${unread.why}. --only-in takes manifests as they are applied.`,
      );
    for (const { subject, line, record, fact } of items.flatMap(({ observations }) => observations)) {
      const { kind, namespace: own, name } = partsOf(subject);
      if (!namesWorkload(subject) || fact.type !== 'manifest' || fact.object.kind !== kind) continue;
      if (own && namespace !== null && own !== namespace)
        throw new InputError(
          `${source.path}:${line} puts ${kind}/${name} in namespace ${own}, and ${namespace} is watched. Give -n ${own}, or -A.`,
        );
      manifests.places.set(subject, {
        path: source.path,
        line,
        record,
        role: 'trigger',
        time: null,
        shows: 'its manifest',
      });
    }
  }
  if (!manifests.places.size)
    throw new InputError(
      `There is no workload in ${paths.join(', ')}. --only-in takes the manifests that are applied.`,
    );
  return manifests;
}

/** `names` are a workload's, and its parts'. */
export const placeIn = ({ places }: Manifests, names: readonly string[]): Evidence | undefined =>
  names
    .flatMap(manifestSubjects)
    .map((subject) => places.get(subject))
    .findLast(Boolean);

/** Those that the cluster does not have. A Job may be a hook that does not run each time. */
export const absentFrom = ({ places }: Manifests, workloads: readonly string[]): string[] =>
  [...places.keys()].filter(
    (id) => partsOf(id).kind !== 'Job' && !workloads.some((each) => manifestSubjects(each).includes(id)),
  );
