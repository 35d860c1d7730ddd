// Replays the workloads of one cluster's history.
import { deserialize } from 'node:v8';
import { CONTROLLERS, controllerOf } from '../controllers/registry.js';
import { memoize } from '../core/collections.js';
import type { WorkloadController } from '../core/controller.js';
import type { History } from '../core/history.js';
import { CONTROLLER, ofType } from '../core/observation.js';
import type { Policy } from '../core/policy.js';
import type { Range } from '../core/range.js';
import type { Source } from '../core/record.js';
import { RECORDING } from '../core/recording.js';
import type { Finding, Workload } from '../core/report.js';
import type { Checkpoint, Segment } from '../core/segment.js';
import { type Instant, compareTimes, later } from '../core/time.js';
import { termsFor } from '../policy/terms.js';
import { RULES } from '../rules/index.js';
import type { RuleContext } from '../rules/rule.js';
import { evidenceOf, finishFindings } from './findings.js';
import { orderedSlices, ownSlices } from './ordering.js';
import { type RuleFinding, contextsFor } from './rules.js';
import { lastFew } from './segments.js';
import { isManifest, manifestSubjects, partsIn } from './subjects.js';
import { type WorkloadState, flush, initWorkload, openAt, push } from './workload.js';

export interface EngineOptions extends Partial<Record<NonNullable<WorkloadController['releaseOption']>, Range>> {
  /** Segments keep their frames and checkpoints. */
  detailed?: boolean;
  /** Its thresholds and requirements apply here; `enforce` does the rest. */
  policy?: Policy;
  cluster?: string | null;
  /** When the files that told of a subject end. A database knows, though it keeps only what was new in them. */
  ends?: ReadonlyMap<string, Instant>;
}

export interface Followed {
  segments: Segment[];
  /** The findings that are open, and the health, if nothing more is recorded until `now`. */
  openAt: (now: Instant | null) => Pick<Segment, 'findings' | 'health'>;
}

export interface Engine {
  /** Replays a workload from a checkpoint, or from its beginning. `related` spares looking for its related subjects. */
  segments(id: string, checkpoint: Checkpoint | null, related?: Iterable<string>): Segment[];
  /** The same, for a workload whose records go on. */
  follow(id: string, checkpoint: Checkpoint | null, related?: Iterable<string>): Followed;
  /** The findings about no one workload. */
  general(): Finding[];
  /** The last few things that the controllers logged about no workload. */
  latest(): Workload['latest'];
}

export function createEngine(history: History, sources: readonly Source[], options: EngineOptions): Engine {
  const { detailed = false, cluster = null, policy = {}, ends } = options;
  const byId = new Map(sources.map((source) => [source.id, source]));
  const pathOf = (source: number): string => byId.get(source)?.path ?? '';
  const processOf = memoize((controller: WorkloadController) =>
    controller.processSubject ? controller.order(history.about(controller.processSubject)) : [],
  );

  function follow(workload: string, checkpoint: Checkpoint | null, subjects?: Iterable<string>): Followed {
    const controller = controllerOf(workload);
    if (!controller) return { segments: [], openAt: () => ({ findings: [], health: null }) };
    const manifests = manifestSubjects(workload)
      .filter((subject) => history.typesAbout(subject).includes('manifest'))
      .flatMap((subject) =>
        Array.from(ownSlices(subject, controller, history), (slice) => slice.filter(isManifest)).flat(),
      );

    const release = (controller.releaseOption && options[controller.releaseOption]) ?? null;
    const context = { workload, manifests, process: processOf(controller), release, explains: detailed };
    const run = { controller, context, config: termsFor(policy, workload), cluster, pathOf, detailed };
    const state = checkpoint ? (deserialize(checkpoint.state) as WorkloadState) : initWorkload(controller);
    const done: Segment[] = [];
    const files = new Set<number>();
    let until = checkpoint?.until ?? null;
    for (const { own, ordered } of orderedSlices(workload, controller, history, subjects)) {
      for (const { source } of own) files.add(source);
      for (const observation of ordered) {
        if (until !== null && compareTimes(observation.at, until) < 0) continue;
        until = null;
        const segment = push(state, observation, run);
        if (segment) done.push(segment);
      }
    }
    const endOf = (source: number): Instant | null => {
      const end = byId.get(source)?.end ?? null;
      return end && end + (controller.lagOf?.(state.controller.inner, source) ?? 0n);
    };
    const last = flush(state, () => [...files].map(endOf).reduce(later, ends?.get(workload) ?? null), run);
    if (controller.parts) last.parts = partsIn(workload, history);
    return { segments: [...done, last], openAt: (now) => openAt(state, now, run) };
  }

  function general(): Finding[] {
    const findings: RuleFinding[] = [];
    const contexts = contextsFor(termsFor(policy, null), findings);
    RULES.forEach((rule, i) => {
      const context = contexts[i] as RuleContext;
      for (const controller of CONTROLLERS) rule.process?.(processOf(controller), context);
      for (const failure of history.about(RECORDING).filter(ofType('gate'))) rule.gate?.(failure, context);
      for (const source of sources) rule.input?.(source, context);
    });
    return finishFindings({ workload: CONTROLLER, cluster }, findings, pathOf);
  }

  function latest(): Workload['latest'] {
    const said = CONTROLLERS.flatMap((controller) => processOf(controller)).filter(ofType('error', 'remark'));
    const notes = said.map((line) => ({
      ref: line,
      at: line.at,
      text: line.fact.type === 'error' ? `an error is logged:  ${line.fact.text}` : line.fact.text,
    }));
    return lastFew(notes).map((note) => evidenceOf(note, pathOf));
  }

  return { segments: (...args) => follow(...args).segments, follow, general, latest };
}
