// The lines of AnalysisRuns, and those about the controller itself.
import { parseTime } from '../../src/domain/time.js';
import { parseVersion, releases } from '../../src/domain/version.js';
import { own } from './memory.js';
import { type Phrase, phrase } from './phrase.js';

const measured: Phrase['read'] = ([phase = ''], entry) => ({
  type: 'measured',
  metric: own(entry.field('metric') ?? ''),
  phase,
  error: null,
});
const erred: Phrase['read'] = ([error = ''], entry) => ({
  type: 'measured',
  metric: own(entry.field('metric') ?? ''),
  phase: 'Error',
  error: own(error.slice(0, 300)),
});
const runEnded: Phrase['read'] = ([phase = '']) => ({ type: 'run-ended', phase });

export const ANALYSIS_LINES: readonly Phrase[] = [
  phrase(/^Started syncing Analysis at \((\S+ \S+ [+-]\d{4})/, ([clock]) => ({
    type: 'run-synced',
    clock: parseTime(clock),
  })),
  phrase(/^measurement completed (Successful|Failed|Inconclusive)/, measured, releases(null, '1.1')),
  phrase(/^Measurement Completed\. Result: (Successful|Failed|Inconclusive)/, measured, releases('1.2')),
  phrase(/^measurement had error: (.*)/s, erred),
  phrase(/^Measurement had error: (.*)/s, erred),
  phrase(/^metric transitioned from \w* -> (Successful|Failed|Inconclusive|Error)/, ([phase = ''], entry) => ({
    type: 'metric-ended',
    metric: own(entry.field('metric') ?? ''),
    phase,
  })),
  phrase(
    /^Metric '([^']+)' transitioned from \w* -> (Successful|Failed|Inconclusive|Error)/,
    ([metric = '', phase = '']) => ({ type: 'metric-ended', metric: own(metric), phase }),
  ),
  phrase(/^analysis (?:transitioned from \w* ->|completed) (Successful|Failed|Inconclusive|Error)/, runEnded),
  phrase(/^Analysis Completed\. Result: (\w+)/, runEnded),
];

const leader =
  (change: 'candidate' | 'elected' | 'won' | 'lost'): Phrase['read'] =>
  ([id = '']) => ({ type: 'leader', change, id: own(id) });

const panic: Phrase['read'] = ([text = '']) => ({ type: 'panic', text: own(text) });

/** A panic in a sync names its Rollout, and so becomes part of that workload's story. */
export const PANICS: readonly Phrase[] = [
  phrase(/^Recovered from panic: (.{0,300})/, panic),
  phrase(/^panic: (.{0,300})/, panic),
];

export const CONTROLLER_LINES: readonly Phrase[] = [
  phrase(/^Argo Rollouts (?:controller )?starting/, (_, entry) => {
    const version = parseVersion(entry.field('version') ?? '');
    // A build from source calls itself 99.99.99.
    return version === null || version >= 99e6 ? { type: 'sign', sign: 'version' } : { type: 'release', version };
  }),
  phrase(/^Creating event broadcaster/, () => ({ type: 'process', change: 'start' })),
  phrase(/^Starting Rollout workers/, () => ({ type: 'process', change: 'working' })),
  phrase(/^Shutting down workers/, () => ({ type: 'process', change: 'stop' })),
  phrase(/^Leaderelection get id (\S+)/, leader('candidate')),
  phrase(/^New leader elected: (\S+)/, leader('elected')),
  phrase(/^I am the new leader: (\S+)/, leader('won')),
  phrase(/^Stopped leading controller: (\S+)/, leader('lost')),
  phrase(/^OnStoppedLeading called, shutting down: ([^\s,]+)/, leader('lost')),
  phrase(/^Metric '([^']+)' is running in the Dry-Run mode/, ([metric = '']) => ({
    type: 'dry-run',
    metric: own(metric),
  })),
  ...PANICS,
];
