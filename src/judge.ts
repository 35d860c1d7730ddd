import { compareText } from './domain/collections.js';
import type { History } from './domain/history.js';
import { CONTROLLER, type Observation, ofType, partsOf, subjectOf } from './domain/observation.js';
import type { Range } from './domain/range.js';
import type { Source } from './domain/record.js';
import type { Finding, Workload } from './domain/report.js';
import type { Carry, Segment } from './domain/segment.js';
import { later, timeOrNull } from './domain/time.js';
import { verdictOf } from './domain/verdict.js';
import { finishFindings } from './findings.js';
import { orderLog } from './replay/argo/log/order.js';
import { daysOf } from './replay/days.js';
import type { Context } from './replay/replayer.js';
import { REPLAYERS } from './replay/replayers.js';
import { controllerError } from './rules/controller-error.js';
import { controllerTroubles } from './rules/controller-troubles.js';
import { inputGaps } from './rules/input-gaps.js';
import { recordGap } from './rules/record-gap.js';
import { LATEST, judgeSegment, noDecisions } from './segment.js';

export interface JudgeOptions {
  argoVersion?: Range;
  kubernetesVersion?: Range;
  keepFrames?: boolean;
}

export interface Judge {
  /** Replays a workload from a carry, or from its beginning. */
  segments(id: string, carry: Carry | null): Segment[];
  workload(id: string, segments: readonly Segment[]): Workload;
  /** The findings about no one workload. */
  general(): Finding[];
}

const isManifest = ofType('manifest');

/** The subjects that are workloads and have records. A manifest alone makes none, nor do the Events of a Job, which may be an analysis's probe. */
export const workloadsIn = (history: History): string[] =>
  history
    .subjects()
    .filter(
      (id) =>
        REPLAYERS.has(partsOf(id).kind) &&
        partsOf(id).name &&
        !history
          .about(id)
          .every(({ fact }) => fact.type === 'manifest' || (fact.type === 'event' && id.startsWith('Job/'))),
    )
    .sort(compareText);

export function createJudge(history: History, sources: readonly Source[], options: JudgeOptions): Judge {
  const { argoVersion = null, kubernetesVersion = null, keepFrames = false } = options;
  const byId = new Map(sources.map((source) => [source.id, source]));
  const pathOf = (source: number): string => byId.get(source)?.path ?? '';
  const controller = orderLog(history.about(CONTROLLER));

  function segments(workload: string, carry: Carry | null): Segment[] {
    const { kind, namespace, name } = partsOf(workload);
    const replayer = REPLAYERS.get(kind);
    if (!replayer) return [];
    const all = history.about(workload);
    // A manifest that names no namespace may have been applied to any.
    const manifests = [...(namespace ? history.about(subjectOf(kind, '', name)) : []), ...all].filter(isManifest);
    const own = all.filter((observation) => !isManifest(observation));
    const asked = new Set([workload]);
    const relatedTo = (observations: readonly Observation[]): Observation[] =>
      [...new Set(replayer.related(observations, carry?.state ?? null))]
        .filter((subject) => !asked.has(subject) && asked.add(subject))
        .flatMap((subject) => history.about(subject));
    // The answer to a review of a pod's eviction is two steps away.
    const near = relatedTo(own);
    const related = near.concat(relatedTo(near));
    const context: Context = { workload, manifests, controller, argoVersion, kubernetesVersion };
    const ordered = replayer.order([...own, ...related.filter((observation) => !isManifest(observation))]);
    const days = daysOf(ordered).filter(({ until }) => !carry || until > carry.until);
    const end = [...new Set(own.map(({ source }) => source))]
      .map((source) => byId.get(source)?.end ?? null)
      .reduce(later, null);

    const done: Segment[] = [];
    // A stretch that does not end at rest is tried again twice as long, so that a year-long stall costs two replays.
    for (let [first, length, carried] = [0, 1, carry]; first < days.length;) {
      const stretch = days.slice(first, first + length);
      const until = first + length < days.length ? (stretch.at(-1)?.until ?? null) : null;
      const observations = ([] as Observation[]).concat(...stretch.map((day) => day.observations));
      const frames = replayer.replay(observations, context, carried?.state ?? null);
      const segment = judgeSegment({ workload, frames, carried, until, end, keepFrames, pathOf });
      if (until !== null && !segment.carry) length *= 2;
      else {
        done.push(segment);
        [first, length, carried] = [first + length, 1, segment.carry];
      }
    }
    return done;
  }

  return {
    segments,
    workload: joinSegments,
    general: () =>
      finishFindings(
        CONTROLLER,
        [
          ...controllerTroubles(controller).map((draft) => ({ rule: controllerError.id, draft })),
          ...inputGaps(sources).map((draft) => ({ rule: recordGap.id, draft })),
        ],
        pathOf,
      ),
  };
}

function joinSegments(id: string, segments: readonly Segment[]): Workload {
  const findings = segments.flatMap((segment) => segment.findings);
  const replay = noDecisions();
  for (const segment of segments) {
    for (const kind of ['resize', 'step', 'traffic'] as const) {
      for (const result of ['reproduced', 'diverged', 'undetermined'] as const)
        replay[kind][result] += segment.replay[kind][result];
    }
  }
  return {
    id,
    cluster: null,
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
