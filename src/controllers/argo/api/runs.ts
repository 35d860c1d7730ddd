// What an AnalysisRun's versions add to a Rollout's history.
import type { FrameEvent } from '../../../core/events.js';
import type { WriteStep } from '../../../kubernetes/apply-writes.js';
import type { ApiObject } from '../../../kubernetes/objects.js';
import type { Write } from '../../../kubernetes/writes.js';
import { analysisEvent, hasEnded, runChange } from '../analyses.js';
import type { AnalysisRun, Rollout } from '../objects.js';

export function analysesIn({
  before,
  after: run,
  ref,
  at,
}: Pick<Write<AnalysisRun>, 'before' | 'after' | 'ref' | 'at'>): FrameEvent[] {
  const where = { run: run.name, ref, at };
  const events: FrameEvent[] = run.metrics.flatMap(
    ({ name: metric, phase, message, measurements, dryRun, condition }) => {
      const was = before?.metrics.find(({ name }) => name === metric);
      // Only the latest measurements are kept, so the new ones are told by their time.
      const latest = was?.measurements.findLast(({ finishedAt }) => finishedAt !== null)?.finishedAt ?? -1n;
      const taken = measurements.filter(({ finishedAt }) => finishedAt !== null && finishedAt > latest);
      const verdict = {
        value: measurements.findLast((each) => each.phase === phase)?.value ?? undefined,
        detail: condition ?? message,
      };
      return [
        ...taken.map(({ phase, value, message }) =>
          analysisEvent({
            ...where,
            level: 'measurement',
            metric,
            phase,
            value: value ?? undefined,
            detail: message ?? (phase === 'Successful' ? null : condition),
          }),
        ),
        ...(hasEnded(phase) && phase !== was?.phase
          ? [
              analysisEvent({
                ...where,
                level: 'metric',
                metric,
                phase,
                dryRun,
                ...(phase === 'Failed' || phase === 'Inconclusive' ? verdict : { detail: message }),
              }),
            ]
          : []),
      ];
    },
  );
  if (!before) events.unshift(runChange('started', run.name, ref, at));
  else if (run.terminate && !before.terminate && !hasEnded(before.phase))
    events.unshift(runChange('cancelled', run.name, ref, at));
  const ended = run.phase !== before?.phase && (hasEnded(run.phase) || hasEnded(before?.phase ?? ''));
  return ended
    ? [...events, analysisEvent({ ...where, level: 'run', metric: null, phase: run.phase, detail: null })]
    : events;
}

/** The phase of the AnalysisRun or Experiment of that name, if it is on record. */
export function phaseIn(objects: ReadonlyMap<string, ApiObject>, name: string): string | undefined {
  const run = objects.get(`AnalysisRun/${name}`) ?? objects.get(`Experiment/${name}`);
  return run && 'phase' in run ? run.phase : undefined;
}

/** The failed metrics of the run that a listed Rollout names, since no write shows them fail. */
export function failuresListed({ workload, objects, write: { ref, at } }: WriteStep<Rollout>): FrameEvent[] {
  if (!workload?.status.abort) return [];
  const runs = [...objects.values()]
    .filter((object) => object.kind === 'AnalysisRun')
    .filter(({ name, phase }) => phase !== 'Successful' && name.includes(`-${workload.status.currentPodHash}-`));
  return runs
    .flatMap((after) => analysesIn({ before: null, after, ref, at }))
    .filter((event) => event.type === 'analysis' && event.level === 'metric' && event.phase !== 'Successful');
}
