// The controller's log as a person reads it: every line, and not only those that replay learns from.
import { ECHO } from '../../../parsers/argo/log/decode.js';
import { entryOfJson, entryOfText } from '../../../parsers/argo/log/entry.js';
import type { Item } from '../../../parsers/read.js';
import { orderLog } from '../../controllers/argo/log/order.js';
import { groupBy, lookUp } from '../../core/collections.js';
import { type JsonObject, mergePatch } from '../../core/json.js';
import { CONTROLLER, type Fact, subjectOf } from '../../core/observation.js';
import { refOf } from '../../core/record.js';
import { type Instant, later, parseTime, secondsBetween, wholeSecond } from '../../core/time.js';
import { changesBetween, clearedBy } from '../../output/logs/changes.js';
import { type DescribedRecord, LEVELS, type LogLevel } from '../../output/logs/line.js';

export interface ControllerLine extends Omit<DescribedRecord, 'routine'> {
  fact: Fact | undefined;
  /** An Event is logged in place and again as an echo; an error again by klog. */
  copy: 'event' | 'echo' | 'klog' | null;
}

/** Where a line with no `level` field has its level. */
const OPENING = /^(?:[A-Z]{4}\[|[IWEF]\d{4} |panic: )/;

/** By first letter, which logrus's words, its terminal form and klog have in common. */
const LEVEL_OF: Record<string, LogLevel> = { t: 'trace', d: 'debug', w: 'warn', e: 'error', f: 'fatal', p: 'fatal' };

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
]);

/** The copies of a line are printed within moments of each other. */
const COPY_SECONDS = 5;

export function controllerLine({ record, observations: [seen] }: Item): ControllerLine | null {
  const { content, time } = record;
  const entry = typeof content === 'string' ? entryOfText(content, () => true) : entryOfJson(content);
  if (!entry || entry === 'cut') return null;
  const field = (name: string): string | null => entry.field(name);
  const echo = ECHO.exec(entry.message);
  const [namespace, rollout, run] = [
    echo?.[1] ?? field('namespace') ?? '',
    echo?.[2] ?? field('rollout'),
    field('analysisrun'),
  ];
  const opening = (typeof content === 'string' && OPENING.exec(content)?.[0]) || '';
  const logged = parseTime(field('time'));
  const [metric, error] = [field('metric'), field('error')];
  return {
    ...refOf(record),
    at: time !== null && (logged === null || wholeSecond(time) === logged) ? time : logged,
    level: lookUp(LEVEL_OF, (field('level') ?? opening).charAt(0).toLowerCase()) ?? 'info',
    subject: rollout
      ? subjectOf('Rollout', namespace, rollout)
      : run
        ? subjectOf('AnalysisRun', namespace, run)
        : CONTROLLER,
    message: [metric && `metric ${metric}`, entry.message.slice(echo?.[0].length).trimEnd(), error]
      .filter(Boolean)
      .join(': '),
    fact: seen?.fact,
    copy: echo ? 'echo' : field('event_reason') ? 'event' : /^[IWEF]\d{4} /.test(opening) ? 'klog' : null,
  };
}

/** Replay's own ordering. It tells direction from one workload's syncs, so the other lines pass as mere text. */
function inOrder(lines: readonly ControllerLine[]): ControllerLine[] {
  const syncs = groupBy(
    lines.filter(({ fact }) => fact?.type === 'sync-start'),
    ({ subject }) => subject,
  );
  const [busiest] = [...syncs].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const observations = lines.map((whole) => {
    const fact = (whole.subject === busiest && whole.fact) || { type: 'text', text: whole.message };
    return { subject: whole.subject, at: whole.at, fact, whole, ...refOf(whole) };
  });
  return orderLog(observations).map(({ whole }) => whole);
}

/** Tells whether a line only repeats a recent one of another form. Events are paired one to one, as they can recur. */
function copySpotter(): (line: ControllerLine) => boolean {
  const unpaired = new Map<string, ControllerLine[]>();
  let errors: ControllerLine[] = [];
  return (line) => {
    const { at, level, subject, message, copy } = line;
    const isRecent = (other: ControllerLine): boolean => secondsBetween(other.at, at) <= COPY_SECONDS;
    if (copy === 'klog') return errors.some((error) => isRecent(error) && error.message.endsWith(message));
    if (level === 'error') errors = [...errors.slice(-9), line];
    if (!copy) return false;
    const key = `${subject} ${message}`;
    const waiting = (unpaired.get(key) ?? []).filter(isRecent);
    const paired = waiting[0] !== undefined && waiting[0].copy !== copy;
    unpaired.set(key, paired ? waiting.slice(1) : [...waiting, line]);
    return paired;
  };
}

/** In the order of writing, with each status patch told as the change that it makes. */
export function narrateLog(lines: readonly ControllerLine[]): DescribedRecord[] {
  const statuses = new Map<string, JsonObject>();
  const isCopy = copySpotter();
  let now: Instant | null = null;
  return inOrder(lines).map(({ fact, copy, ...line }) => {
    // Some releases give a finer time at the start of each sync, and klog gives none that can be used.
    const at = (now = later(now, fact && 'clock' in fact ? later(line.at, fact.clock) : line.at));
    if (fact?.type === 'patch') {
      const before = statuses.get(line.subject) ?? {};
      const after = mergePatch(before, fact.status as JsonObject);
      statuses.set(line.subject, after);
      const changes = [...changesBetween(before, after), ...clearedBy(fact.status, before)];
      return { ...line, at, message: `Patched: ${changes.join(', ') || 'only bookkeeping'}`, routine: !changes.length };
    }
    const matters =
      LEVELS[line.level] >= LEVELS.warn || copy === 'event' || copy === 'echo' || (fact && !ROUTINE.has(fact.type));
    return { ...line, at, routine: isCopy({ ...line, at, fact, copy }) || !matters };
  });
}
