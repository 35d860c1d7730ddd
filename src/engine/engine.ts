import { orderLog } from '../controllers/argo/log/order.js';
import { REPLAYERS } from '../controllers/registry.js';
import { compareText, flatten, uniqueBy, without } from '../core/collections.js';
import { DECISION_KINDS } from '../core/decisions.js';
import type { History } from '../core/history.js';
import { CONTROLLER, type Observation, ofType, partsOf, subjectOf } from '../core/observation.js';
import type { Policy } from '../core/policy.js';
import type { Range } from '../core/range.js';
import type { Source } from '../core/record.js';
import type { Context, Replayer } from '../core/replayer.js';
import type { Finding, Workload } from '../core/report.js';
import type { Checkpoint, Segment } from '../core/segment.js';
import { type Instant, later, timeOrNull } from '../core/time.js';
import { verdictOf } from '../core/verdict.js';
import { termsFor } from '../policy/terms.js';
import { controllerError } from '../rules/controller-error.js';
import { controllerTroubles } from '../rules/controller-troubles.js';
import { inputGaps } from '../rules/input-gaps.js';
import { recordGap } from '../rules/record-gap.js';
import { daysOf } from './days.js';
import { finishFindings } from './findings.js';
import { acrossGaps } from './gaps.js';
import { LATEST, noDecisions, runRules } from './run-rules.js';

export interface EngineOptions {
  argoVersion?: Range;
  kubernetesVersion?: Range;
  keepFrames?: boolean;
  /** Its thresholds and requirements apply here; `enforce` does the rest. */
  policy?: Policy;
  cluster?: string | null;
  /** When the files that told of a subject end. A database knows, though it keeps only what was new in them. */
  ends?: ReadonlyMap<string, Instant>;
}

export interface Engine {
  /** Replays a workload from a checkpoint, or from its beginning. `related` spares looking for its related subjects. */
  segments(id: string, checkpoint: Checkpoint | null, related?: Iterable<string>): Segment[];
  workload(id: string, segments: readonly Segment[]): Workload;
  /** The findings about no one workload. */
  general(): Finding[];
}

const isManifest = ofType('manifest');

export const namesWorkload = (subject: string): boolean =>
  REPLAYERS.has(partsOf(subject).kind) && partsOf(subject).name !== '';

/** A manifest alone makes no workload, nor do the Events of a Job, which may be an analysis's probe. */
export const hasRecords = (id: string, history: History): boolean =>
  history.typesAbout(id).some((type) => type !== 'manifest' && !(type === 'event' && id.startsWith('Job/')));

export const workloadsIn = (history: History): string[] =>
  history
    .subjects()
    .filter((id) => namesWorkload(id) && hasRecords(id, history))
    .sort(compareText);

/** A manifest that names no namespace may have been applied to any. */
export function manifestSubjects(workload: string): string[] {
  const { kind, namespace, name } = partsOf(workload);
  return namespace ? [subjectOf(kind, '', name), workload] : [workload];
}

/** The other subjects in a workload's story, however far: the answer to a review of a pod's eviction is two steps away. */
export function relatedTo(
  workload: string,
  history: Pick<History, 'about'>,
  from: readonly Observation[],
): Set<string> {
  const replayer = REPLAYERS.get(partsOf(workload).kind);
  const found = new Set<string>();
  for (let next = from; replayer && next.length;) {
    const recorded = without(next, isManifest);
    next = replayer
      .related(recorded, null)
      .filter((subject) => subject !== workload && !found.has(subject) && found.add(subject))
      .flatMap((subject) => history.about(subject));
  }
  return found;
}

export function createEngine(history: History, sources: readonly Source[], options: EngineOptions): Engine {
  const {
    argoVersion = null,
    kubernetesVersion = null,
    keepFrames = false,
    cluster = null,
    policy = {},
    ends,
  } = options;
  const byId = new Map(sources.map((source) => [source.id, source]));
  const pathOf = (source: number): string => byId.get(source)?.path ?? '';
  const controller = orderLog(history.about(CONTROLLER));

  function segments(workload: string, checkpoint: Checkpoint | null, subjects?: Iterable<string>): Segment[] {
    const ofKind = REPLAYERS.get(partsOf(workload).kind);
    if (!ofKind) return [];
    const replayer: Replayer<unknown> = acrossGaps(ofKind);
    const all = history.about(workload);
    const manifests = manifestSubjects(workload).flatMap((subject) =>
      (subject === workload ? all : history.about(subject)).filter(isManifest),
    );
    const own = without(all, isManifest);
    const related = [...(subjects ?? relatedTo(workload, history, own))]
      .sort(compareText)
      .flatMap((subject) => history.about(subject));
    const context: Context = { workload, manifests, controller, argoVersion, kubernetesVersion };
    const ordered = replayer.order(own.concat(without(related, isManifest)));
    const days = daysOf(ordered).filter(({ until }) => !checkpoint || until > checkpoint.until);
    const end = uniqueBy(own, ({ source }) => source)
      .map(({ source }) => byId.get(source)?.end ?? null)
      .reduce(later, ends?.get(workload) ?? null);

    const config = termsFor(policy, workload);
    const done: Segment[] = [];
    // A stretch that does not end at rest is tried again twice as long, so that a year-long stall costs two replays.
    for (let [first, length, carried] = [0, 1, checkpoint]; first < days.length;) {
      const stretch = days.slice(first, first + length);
      const until = first + length < days.length ? (stretch.at(-1)?.until ?? null) : null;
      const observations = flatten(stretch.map((day) => day.observations));
      const frames = replayer.replay(observations, context, carried?.state ?? null);
      const segment = runRules({ workload, cluster, frames, carried, until, end, keepFrames, config, pathOf });
      if (until !== null && !segment.checkpoint) length *= 2;
      else {
        done.push(segment);
        [first, length, carried] = [first + length, 1, segment.checkpoint];
      }
    }
    return done;
  }

  return {
    segments,
    workload: (id, all) => joinSegments(id, cluster, all),
    general: () =>
      finishFindings(
        { workload: CONTROLLER, cluster },
        [
          ...controllerTroubles(controller, termsFor(policy, null).thresholds).map((finding) => ({
            rule: controllerError.id,
            finding,
          })),
          ...inputGaps(sources).map((finding) => ({ rule: recordGap.id, finding })),
        ],
        pathOf,
      ),
  };
}

function joinSegments(id: string, cluster: string | null, segments: readonly Segment[]): Workload {
  const findings = segments.flatMap((segment) => segment.findings);
  const replay = noDecisions();
  for (const segment of segments) {
    for (const kind of DECISION_KINDS) {
      for (const result of ['reproduced', 'diverged', 'undetermined'] as const)
        replay[kind][result] += segment.replay[kind][result];
    }
  }
  return {
    id,
    cluster,
    verdict: verdictOf(
      findings,
      segments.some(({ judged }) => judged),
    ),
    controller: segments.findLast(({ controller }) => controller)?.controller ?? {
      name: 'unknown',
      minVersion: null,
      maxVersion: null,
    },
    availabilityFrom: segments.findLast(({ availabilityFrom }) => availabilityFrom)?.availabilityFrom ?? null,
    from: timeOrNull(segments.find(({ from }) => from)?.from ?? null),
    to: timeOrNull(segments.findLast(({ to }) => to)?.to ?? null),
    updates: segments.flatMap(({ updates }) => updates),
    replay,
    latest: segments.flatMap(({ latest }) => latest).slice(-LATEST),
    findings,
  };
}
