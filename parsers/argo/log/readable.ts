// Any line of the controller's log, and not only those that replay learns from.
import { lookUp } from '../../../src/core/collections.js';
import type { JsonObject } from '../../../src/core/json.js';
import type { ControllerLine } from '../../../src/core/log-line.js';
import { CONTROLLER, type Fact, subjectOf } from '../../../src/core/observation.js';
import { type InputRecord, refOf } from '../../../src/core/record.js';
import { parseTime, wholeSecond } from '../../../src/core/time.js';
import { type Echo, echoIn } from './echo.js';
import { type LogEntry, entryOfJson, entryOfText } from './entry.js';

/** Where a line with no `level` field has its level. */
const OPENING = /^(?:[A-Z]{4}\[|[IWEF]\d{4} |panic: )/;

/** By first letter, which logrus's words, its terminal form and klog have in common. */
const LEVEL_OF: Record<string, ControllerLine['level']> = {
  t: 'trace',
  d: 'debug',
  w: 'warn',
  e: 'error',
  f: 'fatal',
  p: 'fatal',
};

/** What every sync says, whether or not anything happens. */
const ROUTINE = new Set<Fact['type']>([
  'sync-start',
  'sync-end',
  'marker',
  'on-step',
  'active',
  'available',
  'referenced',
  'resizing',
  'floor',
  'restarting',
  'run-synced',
  'remark',
]);

function subjectIn(entry: LogEntry, echo: Echo | null): string {
  const namespace = echo?.namespace ?? entry.field('namespace') ?? '';
  const rollout = echo?.name ?? entry.field('rollout');
  if (rollout) return subjectOf('Rollout', namespace, rollout);
  const run = entry.field('analysisrun');
  return run ? subjectOf('AnalysisRun', namespace, run) : CONTROLLER;
}

function copyOf(entry: LogEntry, isEcho: boolean, opening: string): ControllerLine['copy'] {
  if (isEcho) return 'echo';
  if (entry.field('event_reason')) return 'event';
  return /^[IWEF]\d{4} /.test(opening) ? 'klog' : null;
}

/** `fact` is what the line was decoded to, if anything. */
export function readableLine(record: InputRecord, fact: Fact | undefined): ControllerLine | null {
  const { content, time } = record;
  const entry = typeof content === 'string' ? entryOfText(content, () => true) : entryOfJson(content);
  if (!entry || entry === 'cut') return null;
  const event = echoIn(entry.message);
  const echo = event?.kind === 'Rollout' ? event : null;
  const opening = (typeof content === 'string' && OPENING.exec(content)?.[0]) || '';
  const logged = parseTime(entry.field('time'));
  const metric = entry.field('metric');
  const parts = [metric && `metric ${metric}`, (echo?.text ?? entry.message).trimEnd(), entry.field('error')];
  return {
    ...refOf(record),
    at: time !== null && (logged === null || wholeSecond(time) === logged) ? time : logged,
    level: lookUp(LEVEL_OF, (entry.field('level') ?? opening).charAt(0).toLowerCase()) ?? 'info',
    subject: subjectIn(entry, echo),
    message: parts.filter(Boolean).join(': '),
    fact,
    informative: fact !== undefined && !ROUTINE.has(fact.type) && !('retries' in fact),
    clock: fact && 'clock' in fact ? fact.clock : null,
    patch: fact?.type === 'patch' ? (fact.status as JsonObject) : null,
    copy: copyOf(entry, echo !== null, opening),
  };
}
