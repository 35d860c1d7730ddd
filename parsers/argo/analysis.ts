// AnalysisRuns and Experiments.
import { z } from 'zod';
import type { AnalysisRun, Experiment } from '../../src/controllers/argo/objects.js';
import { parseTime } from '../../src/core/time.js';
import type { Meta } from '../../src/kubernetes/objects.js';
import { metadata } from '../kubernetes/metadata.js';
import { flag, pick, text } from '../kubernetes/schema.js';

const outcome = { phase: text, message: text };
const measurement = pick({ ...outcome, value: text, finishedAt: text });
const metricResult = pick({ ...outcome, dryRun: flag, measurements: z.array(measurement) }, { name: text });

const metricSpec = pick({ name: text, successCondition: text, failureCondition: text });

export const analysisRunBody = pick(
  {
    spec: pick({ terminate: flag, metrics: z.array(metricSpec) }),
    status: pick({ ...outcome, metricResults: z.array(metricResult) }),
  },
  { metadata },
);

export const experimentBody = pick({ status: pick(outcome) }, { metadata });

/** The phase is empty until the controller has seen it. */
const outcomeOf = ({ phase, message }: { phase?: string; message?: string } = {}): Pick<
  Experiment,
  'phase' | 'message'
> => ({ phase: phase || 'Pending', message: message || null });

function conditionIn({ successCondition, failureCondition }: z.output<typeof metricSpec> = {}): string | null {
  const clauses = [
    successCondition && `success needs ${successCondition}`,
    failureCondition && `failure is ${failureCondition}`,
  ];
  return clauses.filter(Boolean).join(', and ') || null;
}

export const analysisRunOf = ({ spec, status }: z.output<typeof analysisRunBody>, meta: Meta): AnalysisRun => ({
  kind: 'AnalysisRun',
  ...meta,
  ...outcomeOf(status),
  terminate: spec?.terminate ?? false,
  metrics: (status?.metricResults ?? []).map((metric) => ({
    name: metric.name,
    ...outcomeOf(metric),
    dryRun: metric.dryRun ?? false,
    condition: conditionIn(spec?.metrics?.find(({ name }) => name === metric.name)),
    measurements: (metric.measurements ?? []).map((each) => ({
      value: each.value ?? null,
      ...outcomeOf(each),
      finishedAt: parseTime(each.finishedAt),
    })),
  })),
});

export const experimentOf = ({ status }: z.output<typeof experimentBody>, meta: Meta): Experiment => ({
  kind: 'Experiment',
  ...meta,
  ...outcomeOf(status),
});

/** `<rollout>-<hash>-<revision>-<step>`, and a counter if that name was taken. */
const EXPERIMENT_NAME = /^(.+)-[a-z\d]{5,10}-\d+-\d+(?:[.-]\d+)?$/;

export function rolloutsOfRun({ owner }: Meta): string[] {
  if (owner?.kind === 'Experiment') return EXPERIMENT_NAME.exec(owner.name)?.slice(1) ?? [];
  return owner?.kind === 'Rollout' ? [owner.name] : [];
}
