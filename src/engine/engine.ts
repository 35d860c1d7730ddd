// Replays the workloads of one cluster's history.
import { CONTROLLERS, controllerOf } from '../controllers/registry.js';
import { compareText, flatten, memoize, uniqueBy, without } from '../core/collections.js';
import type { WorkloadController } from '../core/controller.js';
import type { History } from '../core/history.js';
import { CONTROLLER, type Observation } from '../core/observation.js';
import type { Policy } from '../core/policy.js';
import type { Range } from '../core/range.js';
import type { Source } from '../core/record.js';
import type { Finding } from '../core/report.js';
import type { Checkpoint, Segment } from '../core/segment.js';
import { type Instant, later } from '../core/time.js';
import { termsFor } from '../policy/terms.js';
import { RULES } from '../rules/index.js';
import type { RuleContext } from '../rules/rule.js';
import { finishFindings } from './findings.js';
import { orderAcrossGaps } from './gaps.js';
import { type RuleFinding, contextsFor } from './rules.js';
import { isManifest, manifestSubjects, relatedTo } from './subjects.js';
import { type WorkloadState, flush, initWorkload, push } from './workload.js';

export interface EngineOptions extends Partial<Record<NonNullable<WorkloadController['releaseOption']>, Range>> {
  /** Segments keep their frames and checkpoints. */
  detailed?: boolean;
  /** Its thresholds and requirements apply here; `enforce` does the rest. */
  policy?: Policy;
  cluster?: string | null;
  /** When the files that told of a subject end. A database knows, though it keeps only what was new in them. */
  ends?: ReadonlyMap<string, Instant>;
}

export interface Engine {
  /** Replays a workload from a checkpoint, or from its beginning. `related` spares looking for its related subjects. */
  segments(id: string, checkpoint: Checkpoint | null, related?: Iterable<string>): Segment[];
  /** The findings about no one workload. */
  general(): Finding[];
}

export function createEngine(history: History, sources: readonly Source[], options: EngineOptions): Engine {
  const { detailed = false, cluster = null, policy = {}, ends } = options;
  const byId = new Map(sources.map((source) => [source.id, source]));
  const pathOf = (source: number): string => byId.get(source)?.path ?? '';
  const processOf = memoize((controller: WorkloadController) =>
    controller.processSubject ? controller.order(history.about(controller.processSubject)) : [],
  );

  function segments(workload: string, checkpoint: Checkpoint | null, subjects?: Iterable<string>): Segment[] {
    const controller = controllerOf(workload);
    if (!controller) return [];
    const all = history.about(workload);
    const own = without(all, isManifest);
    const manifests = manifestSubjects(workload).flatMap((subject) =>
      (subject === workload ? all : history.about(subject)).filter(isManifest),
    );
    const related = [...(subjects ?? relatedTo(workload, history, own))]
      .sort(compareText)
      .map((subject) => history.about(subject));
    const ordered = orderAcrossGaps(controller, own.concat(without(flatten(related), isManifest)));

    const release = (controller.releaseOption && options[controller.releaseOption]) ?? null;
    const context = { workload, manifests, process: processOf(controller), release };
    const run = { controller, context, config: termsFor(policy, workload), cluster, pathOf, detailed };
    const state = (checkpoint?.state as WorkloadState | undefined) ?? initWorkload(controller);
    const first = checkpoint ? ordered.findIndex(({ at }) => at !== null && at >= checkpoint.until) : 0;
    const done: Segment[] = [];
    for (let i = first; i >= 0 && i < ordered.length; i++) {
      const segment = push(state, ordered[i] as Observation, run);
      if (segment) done.push(segment);
    }
    const end = uniqueBy(own, ({ source }) => source)
      .map(({ source }) => byId.get(source)?.end ?? null)
      .reduce(later, ends?.get(workload) ?? null);
    return [...done, flush(state, end, run)];
  }

  function general(): Finding[] {
    const findings: RuleFinding[] = [];
    const contexts = contextsFor(termsFor(policy, null), findings);
    RULES.forEach((rule, i) => {
      const context = contexts[i] as RuleContext;
      for (const controller of CONTROLLERS) rule.process?.(processOf(controller), context);
      for (const source of sources) rule.input?.(source, context);
    });
    return finishFindings({ workload: CONTROLLER, cluster }, findings, pathOf);
  }

  return { segments, general };
}
