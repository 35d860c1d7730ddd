// How many nodes a DaemonSet answers for. When a node stops being eligible, its pod goes before the status says so.
import type { Observation } from '../../core/observation.js';
import { sameJson } from '../../core/same-json.js';
import type { WriteStep } from '../../kubernetes/apply-writes.js';
import { byPodController } from '../../kubernetes/losses.js';
import type { DaemonSet } from '../../kubernetes/objects.js';
import { isWriteOf } from '../../kubernetes/writes.js';

export interface Nodes {
  see(step: WriteStep<DaemonSet>): void;
  /** Without those that are leaving. */
  staying(workload: DaemonSet): number;
}

const desired = ({ status }: DaemonSet): number => status.desiredNumberScheduled ?? 0;

export function trackNodes(ordered: readonly Observation[]): Nodes {
  const versions = ordered.flatMap(({ fact }) =>
    fact.type === 'object' && fact.object.kind === 'DaemonSet' && fact.basis !== 'refused' ? fact.object : [],
  );
  // For each version, the first later one with another status.
  const following = new Map<DaemonSet, DaemonSet | undefined>();
  versions.reduceRight<DaemonSet | undefined>((later, version) => {
    following.set(version, later && sameJson(later.status, version.status) ? following.get(later) : later);
    return version;
  }, undefined);

  let next = versions[0];
  let removed = 0;
  return {
    see({ write, own }) {
      if (own && following.has(own.after)) {
        next = following.get(own.after);
        removed = 0;
      } else if (isWriteOf(write, 'Pod') && write.verb === 'delete' && byPodController(write)) removed++;
    },
    // With no later status to tell, each pod that the controller removed may have been on a node that left.
    staying: (workload) => Math.min(desired(workload), next ? desired(next) : Math.max(0, desired(workload) - removed)),
  };
}
