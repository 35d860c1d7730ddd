// Flagger's log, in JSON or in its console encoding.
import { FLAGGER, type Meaning } from '../../src/controllers/flagger/facts.js';
import { type ControllerLine, LEVELS, type LogLevel } from '../../src/core/log-line.js';
import { type Fact, type Observation, observed, subjectOf } from '../../src/core/observation.js';
import type { ProcessFact } from '../../src/core/process.js';
import { type InputRecord, refOf } from '../../src/core/record.js';
import { parseVersion } from '../../src/core/release.js';
import { type Instant, parseTime } from '../../src/core/time.js';
import { nameAndNamespace, readCanaryMessage } from './messages.js';

interface Entry {
  at: Instant | null;
  level: string;
  message: string;
  canary: string | null;
}

/** Time, level, perhaps a logger's name, caller, message and fields. A paste may have spaces for the tabs. */
const CONSOLE = /^(\S+)\s+([a-z]+)\s+(?:[\w-]+\s+)?(\S+\.go:\d+)\s+(.*?)(?:\s+\{"canary": ?"([^"]+)".*\})?$/s;

/** Other programs log with zap too. */
const OWN_CALLER = /^(?:flagger\/main|controller\/(?:events|scheduler\w*))\.go:/;
const OWN_MESSAGE = /^(?:Started|Shutting down) operator workers|^Event\(v1\.ObjectReference\{Kind:"Canary"/;

/** Older releases write seconds since 1970. */
const timeOf = (ts: unknown): Instant | null =>
  typeof ts === 'number' && ts > 1e9 && ts < 1e10 ? BigInt(Math.round(ts * 1e3)) * 1_000_000n : parseTime(ts);

function entryOf(content: InputRecord['content']): Entry | null {
  if (typeof content === 'string') {
    const [, time, level = '', caller = '', message = '', canary = null] = CONSOLE.exec(content) ?? [];
    return canary || OWN_CALLER.test(caller) || OWN_MESSAGE.test(message)
      ? { at: parseTime(time), level, message, canary }
      : null;
  }
  const { ts, level, caller, msg: message, canary } = content;
  if (typeof message !== 'string') return null;
  const isOwn =
    typeof canary === 'string' ||
    (typeof caller === 'string' && (OWN_CALLER.test(caller) || OWN_MESSAGE.test(message)));
  return isOwn
    ? { at: timeOf(ts), level: String(level), message, canary: typeof canary === 'string' ? canary : null }
    : null;
}

const TWO = '2'.charCodeAt(0);

/** A glance, since every line of every log comes here. */
export const mayBeFlaggers = (content: InputRecord['content']): boolean =>
  typeof content === 'string'
    ? content.charCodeAt(0) === TWO
    : content.caller !== undefined || content.canary !== undefined;

function subjectOfEntry({ canary }: Entry): string {
  const [name, namespace] = nameAndNamespace(canary ?? '');
  return canary ? subjectOf('Canary', namespace, name) : FLAGGER;
}

function processFact({ level, message }: Entry): ProcessFact | null {
  const version = parseVersion(/^Starting flagger version (\S+)/.exec(message)?.[1] ?? '');
  if (version !== null) return { type: 'release', version };
  if (message.startsWith('Started operator workers')) return { type: 'process', change: 'working' };
  if (message.startsWith('Shutting down operator workers')) return { type: 'process', change: 'stop' };
  return level === 'fatal' || level === 'panic' || level === 'error'
    ? { type: level, text: message.slice(0, 300) }
    : null;
}

/** Null if it is no line of Flagger's. */
export function decodeFlaggerLine(record: InputRecord): Observation[] | null {
  const entry = entryOf(record.content);
  if (!entry) return null;
  const fact = entry.canary ? readCanaryMessage(entry.message) : processFact(entry);
  return fact ? [observed(record, subjectOfEntry(entry), entry.at ?? record.time, fact)] : [];
}

export const flaggerTime = (content: InputRecord['content']): Instant | null => entryOf(content)?.at ?? null;

const WARNINGS = new Set<Meaning['what']>([
  'not-ready',
  'overdue',
  'check-failed',
  'threshold',
  'failed',
  'promotion-failed',
  'error',
]);

/** Flagger logs its warnings at level info, so the level goes by what they say. */
export function flaggerLine(record: InputRecord, fact: Fact | undefined): ControllerLine | null {
  const entry = entryOf(record.content);
  if (!entry) return null;
  const isWarning = fact?.type === 'flagger' && WARNINGS.has(fact.means.what);
  const logged = Object.hasOwn(LEVELS, entry.level) ? (entry.level as LogLevel) : 'fatal';
  return {
    ...refOf(record),
    at: entry.at ?? record.time,
    level: logged === 'info' && isWarning ? 'warn' : logged,
    subject: subjectOfEntry(entry),
    message: entry.message,
    fact,
    informative: fact !== undefined,
    clock: null,
    patch: null,
    copy: null,
  };
}
