import { groupBy } from '../../core/collections.js';
import type { Analysis, RunChange } from '../../core/events.js';
import type { Segment } from '../../core/segment.js';
import { column } from '../table.js';
import { eventsIn } from './events.js';
import { type During, bySegment, refColumns, relation, timeColumn, updateColumn } from './relation.js';

type News = During<Analysis | RunChange>;

const newsIn = (segment: Segment): News[] => eventsIn(segment).filter((it) => it.type !== 'action');

type Assessment = During<{
  first: News;
  metric: string | null;
  /** The metric's result, or the run's where the record names no metric. */
  result: Analysis | undefined;
  cancelled: boolean;
}>;

/** A retry may use the name of an earlier run again. */
function runsIn(segment: Segment): News[][] {
  const starts = new Map<string, News>();
  const runs = groupBy(newsIn(segment), (news) => {
    const start = starts.get(news.run);
    const again = news.type === 'run' && news.change === 'started' && news.update !== start?.update;
    if (!start || again) starts.set(news.run, news);
    return starts.get(news.run);
  });
  return [...runs.values()];
}

function assessmentsOf(run: readonly News[]): Assessment[] {
  const first = run[0] as News;
  const told = run.filter((news) => news.type === 'analysis');
  const metrics = new Set(told.flatMap(({ metric }) => metric ?? []));
  const cancelledAt = run.findIndex((news) => news.type === 'run' && news.change === 'cancelled');
  return (metrics.size ? [...metrics] : [null]).map((metric) => {
    const result = told.find((news) => news.metric === metric && news.level !== 'measurement');
    const cancelled = cancelledAt >= 0 && (!result || cancelledAt < run.indexOf(result));
    return { first, update: first.update, metric, result, cancelled };
  });
}

export const analyses = relation<Assessment>({
  name: 'analyses',
  comment: 'One row for each metric of each AnalysisRun.',
  itemsOf: bySegment((segment) => runsIn(segment).flatMap(assessmentsOf)),
  columns: [
    updateColumn(),
    column('run', 'VARCHAR', "The AnalysisRun's name.", ({ it }) => it.first.run),
    column('metric', 'VARCHAR', "The metric's name; null if the record names none.", ({ it }) => it.metric),
    column('started_at', 'TIMESTAMP_NS', 'When the run began.', ({ it }) => it.first.at),
    column('ended_at', 'TIMESTAMP_NS', 'When the metric got its result.', ({ it }) => it.result?.at ?? null),
    column(
      'phase',
      'VARCHAR',
      'Successful, Failed, Inconclusive or Error; null until there is a result.',
      ({ it }) => it.result?.phase ?? null,
    ),
    column(
      'cancelled',
      'BOOLEAN',
      'The controller stopped the run first. Argo then calls an unfinished metric Successful.',
      ({ it }) => it.cancelled,
    ),
    column('dry_run', 'BOOLEAN', 'The metric cannot fail its run.', ({ it }) => it.result?.dryRun ?? false),
    ...refColumns<Assessment>((it) => (it.result ?? it.first).ref),
  ],
});

export const measurements = relation<During<Analysis>>({
  name: 'measurements',
  comment: 'One row for each measurement of a metric.',
  itemsOf: bySegment((segment) =>
    newsIn(segment).flatMap((news) => (news.type === 'analysis' && news.level === 'measurement' ? [news] : [])),
  ),
  columns: [
    updateColumn(),
    timeColumn((it) => it.at),
    column('run', 'VARCHAR', 'The AnalysisRun, in analyses.', ({ it }) => it.run),
    column('metric', 'VARCHAR', "The metric's name.", ({ it }) => it.metric),
    column('phase', 'VARCHAR', 'Successful, Failed, Inconclusive or Error.', ({ it }) => it.phase),
    column('value', 'VARCHAR', 'As the provider gave it. A log does not tell.', ({ it }) => it.value ?? null),
    ...refColumns<During<Analysis>>((it) => it.ref),
  ],
});
