// The parts of a Job's spec that are fixed once it is created.
import { valueAt } from '../../../core/json-patch.js';
import { type JsonObject, isObject, mergePatch } from '../../../core/json.js';
import { sameJson } from '../../../core/same-json.js';
import { listed } from '../../../core/words.js';
import type { Job } from '../../../kubernetes/objects.js';
import { type Complaint, type JobChange, isIndexed, mayHaveBeenSuspended } from './job.js';

const IMMUTABLE = [
  'selector',
  'completionMode',
  'podFailurePolicy',
  'backoffLimitPerIndex',
  'successPolicy',
  'managedBy',
] as const;

/** As a merge patch, this takes out of a template what a queue may set before it lets the Job run. */
const SCHEDULING = {
  metadata: { labels: null, annotations: null },
  spec: { nodeSelector: null, affinity: { nodeAffinity: null }, tolerations: null, schedulingGates: null },
};

export function changedImmutable({ before, after }: JobChange): Complaint {
  const fields = IMMUTABLE.filter((field) => !sameJson(before.spec[field], after.spec[field]));
  return fields.length > 0 && `the immutable ${listed(fields.map((field) => `spec.${field}`))} changed`;
}

export function changedCompletions({ before, after, consecutive }: JobChange): Complaint {
  const from = before.spec.completions;
  const to = after.spec.completions;
  if (from === to || (isIndexed(after) && (!consecutive || to === after.spec.parallelism))) return false;
  const rule = 'only an Indexed Job may do that, in step with parallelism';
  return `spec.completions changed from ${from ?? 'unset'} to ${to ?? 'unset'}; ${rule}`;
}

const withoutScheduling = ({ spec }: Job): JsonObject => mergePatch(spec.template, SCHEDULING);

function withoutResources(template: JsonObject): JsonObject {
  const bare = (field: string): unknown => {
    const containers = valueAt(template, ['spec', field]);
    return Array.isArray(containers) ? containers.filter(isObject).map((each) => ({ ...each, resources: null })) : null;
  };
  return mergePatch(template, { spec: { containers: bare('containers'), initContainers: bare('initContainers') } });
}

/** What no release allows. */
export function changedTemplate(change: JobChange): Complaint {
  const { before, after } = change;
  if (sameJson(before.spec.template, after.spec.template)) return false;
  if (!mayHaveBeenSuspended(change)) return 'spec.template changed while the Job was not suspended';
  const [from, to] = [before, after].map(withoutScheduling).map(withoutResources);
  return !sameJson(from, to) && 'spec.template changed in more than its scheduling and resources';
}

export function changedSuspendedTemplate(change: JobChange): Complaint {
  const { before, after, consecutive } = change;
  if (sameJson(before.spec.template, after.spec.template) || changedTemplate(change)) return false;
  if (consecutive && before.status.startTime) return 'spec.template changed after the Job had started';
  return !sameJson(withoutScheduling(before), withoutScheduling(after)) && 'the resources in spec.template changed';
}
