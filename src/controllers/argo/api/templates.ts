// Which hash each of a Rollout's templates has. Releases compute it differently, so it is read off what happens next.
import { type Observation, ofType } from '../../../core/observation.js';
import { sameJson } from '../../../core/same-json.js';
import { templateDigest } from '../../../kubernetes/template.js';
import { type Write, isWriteOf } from '../../../kubernetes/writes.js';
import type { Rollout } from '../objects.js';
import type { RolloutSnapshot } from '../snapshot.js';

/** The hash of a template that the controller has not acted on yet. */
export const PENDING = 'pending-';

const digests = new WeakMap<object, string>();

/** Most writes leave the template as it was in the version `before`, and comparing is quicker than hashing. */
export function digestOf({ spec: { template } }: Rollout, before?: Rollout): string | null {
  if (!template || !('spec' in template) || !(template.spec as { containers?: unknown } | null)?.containers)
    return null;
  const known = digests.get(template);
  if (known) return known;
  const earlier = before?.spec.template;
  const digest = (earlier && sameJson(earlier, template) && digests.get(earlier)) || templateDigest(template);
  digests.set(template, digest);
  return digest;
}

/** Hashes by template digest. */
export function hashesOf(
  ordered: readonly Observation[],
  carried: Readonly<Record<string, string>>,
): Record<string, string> {
  const hashes = { ...carried };
  const revisions = new Map<string, number | null>();
  let rollout: Rollout | undefined;
  /** Templates that the controller has not been seen to act on, oldest first. */
  let waiting: string[] = [];
  const learn = (hash: string): void => {
    const digest = Object.values(hashes).includes(hash) ? undefined : waiting.at(-1);
    if (digest) {
      hashes[digest] = hash;
      waiting = [];
    }
  };

  /** The template that the record opens with. If the controller makes nothing new of it, it was the current one. */
  let opening: string | undefined;
  function settleOpening(): void {
    const current = rollout?.status.currentPodHash;
    if (opening && current && !(opening in hashes)) {
      hashes[opening] = current;
      waiting = [];
    }
    opening = undefined;
  }

  for (const { fact } of ordered.filter(ofType('object'))) {
    if (fact.basis === 'refused') continue;
    for (const object of fact.old ? [fact.old, fact.object] : [fact.object]) {
      if (object.kind === 'ReplicaSet') {
        if (
          object === fact.object &&
          (fact.verb === 'create' || (object.revision ?? 0) > (revisions.get(object.hash) ?? Infinity))
        )
          learn(object.hash);
        revisions.set(object.hash, object.revision);
      }
      if (object.kind !== 'Rollout') continue;
      const digest = digestOf(object, rollout);
      const last = rollout && digestOf(rollout);
      const current = object.status.currentPodHash;
      if (digest && digest !== last) settleOpening();
      if (digest && !(digest in hashes) && !waiting.includes(digest)) {
        // When the controller records a revision, it writes the template back in its own spelling.
        const respelt = last && rollout?.revision !== object.revision && hashes[last];
        if (respelt) hashes[digest] = respelt;
        else waiting.push(digest);
        if (!rollout && fact.verb !== 'create') opening = digest;
      }
      if (current && rollout && current !== rollout.status.currentPodHash) learn(current);
      rollout = object;
    }
  }
  settleOpening();
  return hashes;
}

/** With a `workloadRef` the Rollout holds no template, and the hash is that of the ReplicaSet last given a revision. */
export function templateAfter(
  write: Write,
  rollout: Rollout,
  last: RolloutSnapshot | undefined,
  hashes: Readonly<Record<string, string>>,
): string | null {
  const digest = digestOf(rollout);
  if (digest) return hashes[digest] ?? PENDING + digest;
  if (
    isWriteOf(write, 'ReplicaSet') &&
    write.verb !== 'seen' &&
    (write.after.revision ?? 0) > (write.before?.revision ?? 0)
  )
    return write.after.hash;
  const { currentPodHash } = rollout.status;
  return (currentPodHash === last?.status.currentPodHash ? last?.template : currentPodHash) ?? null;
}
