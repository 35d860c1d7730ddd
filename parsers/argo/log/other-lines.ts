// The lines of AnalysisRuns, and those about the controller itself.
import { parseVersion, releases } from '../../../src/core/release.js';
import { parseTime } from '../../../src/core/time.js';
import { copyString } from './memory.js';
import { type LogPattern, pattern } from './patterns.js';
import { remark } from './remarks.js';

const measured: LogPattern['read'] = ([phase = ''], entry) => ({
  type: 'measured',
  metric: copyString(entry.field('metric') ?? ''),
  phase,
  error: null,
});
const erred: LogPattern['read'] = ([error = ''], entry) => ({
  type: 'measured',
  metric: copyString(entry.field('metric') ?? ''),
  phase: 'Error',
  error: copyString(error.slice(0, 300)),
});
const runEnded: LogPattern['read'] = ([phase = '']) => ({ type: 'run-ended', phase });
const assessed: LogPattern['read'] = ([phase, why], entry) =>
  remark(`metric ${entry.field('metric') ?? ''} is assessed ${phase}: ${why}`);

export const ANALYSIS_LINES: readonly LogPattern[] = [
  pattern(/^Started syncing Analysis at \((\S+ \S+ [+-]\d{4})/, ([clock]) => ({
    type: 'run-synced',
    clock: parseTime(clock),
  })),
  pattern(/^measurement completed (Successful|Failed|Inconclusive)/, measured, releases(null, '1.1')),
  pattern(/^Measurement Completed\. Result: (Successful|Failed|Inconclusive)/, measured, releases('1.2')),
  pattern(/^measurement had error: (.*)/s, erred),
  pattern(/^Measurement had error: (.*)/s, erred),
  pattern(/^metric transitioned from \w* -> (Successful|Failed|Inconclusive|Error)/, ([phase = ''], entry) => ({
    type: 'metric-ended',
    metric: copyString(entry.field('metric') ?? ''),
    phase,
  })),
  pattern(
    /^Metric '([^']+)' transitioned from \w* -> (Successful|Failed|Inconclusive|Error)/,
    ([metric = '', phase = '']) => ({ type: 'metric-ended', metric: copyString(metric), phase }),
  ),
  pattern(/^analysis (?:transitioned from \w* ->|completed) (Successful|Failed|Inconclusive|Error)/, runEnded),
  pattern(/^Analysis Completed\. Result: (\w+)/, runEnded),
];

export const EXPERIMENT_LINES: readonly LogPattern[] = [
  pattern(/^Experiment transitioned from \w* -> (.*)/s, ([phase]) => remark(`is ${phase}`)),
  pattern(/^Template '([^']+)' transitioned from \w* -> (.*)/s, ([name, phase]) =>
    remark(`has template ${name} ${phase}`),
  ),
  pattern(/^AnalysisRun '([^']+)' transitioned from \w* -> (.*)/s, ([name, phase]) =>
    remark(`has analysis ${name} ${phase}`),
  ),
];

const leader =
  (change: 'candidate' | 'elected' | 'won' | 'lost'): LogPattern['read'] =>
  ([id = '']) => ({ type: 'leader', change, id: copyString(id) });

const panic: LogPattern['read'] = ([text = '']) => ({ type: 'panic', text: copyString(text) });

/** A panic in a sync names its Rollout, and so becomes part of that workload's history. */
export const PANICS: readonly LogPattern[] = [
  pattern(/^Recovered from panic: (.{0,300})/, panic),
  pattern(/^panic: (.{0,300})/, panic),
];

export const CONTROLLER_LINES: readonly LogPattern[] = [
  pattern(/^Argo Rollouts (?:controller )?starting/, (_, entry) => {
    const version = parseVersion(entry.field('version') ?? '');
    // A build from source calls itself 99.99.99.
    return version === null || version >= 99e6 ? { type: 'marker', marker: 'version' } : { type: 'release', version };
  }),
  pattern(/^Creating event broadcaster/, () => ({ type: 'process', change: 'start' })),
  pattern(/^Starting Rollout workers/, () => ({ type: 'process', change: 'working' })),
  pattern(/^Shutting down workers/, () => ({ type: 'process', change: 'stop' })),
  pattern(/^Leaderelection get id (\S+)/, leader('candidate')),
  pattern(/^New leader elected: (\S+)/, leader('elected')),
  pattern(/^I am the new leader: (\S+)/, leader('won')),
  pattern(/^Stopped leading controller: (\S+)/, leader('lost')),
  pattern(/^OnStoppedLeading called, shutting down: ([^\s,]+)/, leader('lost')),
  pattern(/^Metric '([^']+)' is running in the Dry-Run mode/, ([metric = '']) => ({
    type: 'dry-run',
    metric: copyString(metric),
  })),
  pattern(/^Metric Assessment Result - (Failed|Inconclusive|Error): (.*)/, assessed),
  pattern(/^metric assessed (Failed|Inconclusive|Error): (.*)/, assessed),
  ...PANICS,
];

/** The Events on an AnalysisRun. They repeat its own lines, which an excerpt may lack. */
export const RUN_EVENTS: readonly LogPattern[] = [
  pattern(/^Metric '([^']+)' Completed\. Result: (\w+)/, ([metric = '', phase = '']) => ({
    type: 'metric-ended',
    metric,
    phase,
  })),
  pattern(/^metric '([^']+)' completed (\w+)/, ([metric = '', phase = '']) => ({
    type: 'metric-ended',
    metric,
    phase,
  })),
  pattern(/^Analysis Completed\. Result: (\w+)/, runEnded),
  pattern(/^analysis completed (\w+)/, runEnded),
];
