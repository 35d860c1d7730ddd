// The four ways in which the controller writes a line: logrus text, JSON and terminal, and klog.
import { type JsonObject, isObject } from '../../../src/core/json.js';

export interface LogEntry {
  message: string;
  /** Looked up on demand, since most lines are passed over on their message alone. */
  field(name: string): string | null;
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Go's quoting is nearly JSON's, so the fast parser is tried first. */
function unquote(quoted: string): string {
  if (!quoted.includes('\\')) return quoted.slice(1, -1);
  try {
    return JSON.parse(quoted) as string;
  } catch {
    return quoted
      .slice(1, -1)
      .replace(/\\(x\p{AHex}{2}|u\p{AHex}{4}|U00(?:0\p{AHex}|10)\p{AHex}{4}|.)/gsu, (_, code: string) =>
        code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
      );
  }
}

const LONG_MESSAGE = 200;
const QUOTE = 34;
const BACKSLASH = 92;

/** Where the logfmt value at `start` ends; -1 if its quote is never closed. */
function endOfValue(line: string, start: number): number {
  if (line.charCodeAt(start) !== QUOTE) {
    const space = line.indexOf(' ', start);
    return space < 0 ? line.length : space;
  }
  for (let quote = line.indexOf('"', start + 1); quote >= 0; quote = line.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (line.charCodeAt(quote - 1 - slashes) === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
  return -1;
}

/** A patch has a hundred escaped quotes. If no later value is quoted, the last quote in the line ends the message. */
function endOfMessage(line: string, start: number): number {
  const last = line.length - start > LONG_MESSAGE && !line.includes('="', start) ? line.lastIndexOf('"') : -1;
  return last > start && line.charCodeAt(last - 1) !== BACKSLASH ? last + 1 : endOfValue(line, start);
}

const valueBetween = (line: string, start: number, end: number): string =>
  line.charCodeAt(start) === QUOTE ? unquote(line.slice(start, end)) : line.slice(start, end);

/** Walks the pairs from `from` to `to`, so that text inside a quoted value is never taken for a key. */
function fieldIn(line: string, name: string, from: number, to: number): string | null {
  for (let at = from; at < to;) {
    while (line[at] === ' ') at++;
    const equals = line.indexOf('=', at);
    const end = equals < 0 || equals >= to ? -1 : endOfValue(line, equals + 1);
    if (end < 0) return null;
    if (equals - at === name.length && line.startsWith(name, at)) return valueBetween(line, equals + 1, end);
    at = end;
  }
  return null;
}

// V8 matches a pattern several times faster than it walks a slice of a large text, which every line is.
const TIME = /time="[^"\\]*"/y;
const UP_TO_MESSAGE = /time="[^ ]* level=\w+ msg=|(?:time|level)=.*? msg=/sy;

/** Where a sticky pattern's match at `start` ends; -1 if there is none. */
function endOfMatch(pattern: RegExp, line: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(line) ? pattern.lastIndex : -1;
}

class TextEntry implements LogEntry {
  /** With no quote among the fields, a key is found by searching for it. */
  private readonly plain: boolean;

  /** The message lies from `before` to `after`. */
  constructor(
    private readonly line: string,
    readonly message: string,
    private readonly before: number,
    private readonly after: number,
  ) {
    this.plain = !line.includes('"', after);
  }

  field(name: string): string | null {
    const { line, before, after } = this;
    if (name === 'time') {
      const end = endOfMatch(TIME, line, 0);
      return end < 0 ? fieldIn(line, name, 0, before) : line.slice('time="'.length, end - 1);
    }
    if (name === 'level') return fieldIn(line, name, 0, before);
    if (!this.plain) return fieldIn(line, name, after, line.length);
    for (let at = line.indexOf(name, after); at >= 0; at = line.indexOf(name, at + 1)) {
      const equals = at + name.length;
      if (line[at - 1] === ' ' && line[equals] === '=') return line.slice(equals + 1, endOfValue(line, equals + 1));
    }
    return null;
  }
}

const TERMINAL = /^(?:DEBU|INFO|WARN|ERRO|FATA|PANI)\[([^\]]{0,40})\] ?/;
const KLOG = /^[IWEF]\d{4} [\d:.]+ +\d+ [^\s\]]+\] /;
const LEVELS: Record<string, string> = { W: 'warning', E: 'error', F: 'fatal', P: 'panic' };
/** The end of a level above info, which makes any message worth reading. */
const ALARM = /(?:rning|error|fatal|panic) msg=/y;

const isAlarm = (line: string, messageAt: number): boolean =>
  endOfMatch(ALARM, line, Math.max(0, messageAt - 'error msg='.length)) >= 0;

function endsInEllipsis(line: string): boolean {
  const last = line[line.length - 1];
  return last === '…' || (last === '.' && line.endsWith('...'));
}

const levelOf = (line: string): string => LEVELS[line.charAt(0)] ?? 'info';

const bareEntry = (line: string): LogEntry => ({
  message: line.replace(KLOG, ''),
  field: (name) => (name === 'level' && KLOG.test(line) ? levelOf(line) : null),
});

function terminalEntry(line: string, head: RegExpExecArray): LogEntry {
  const rest = line.slice(head[0].length);
  const split = rest.search(/ {2}[A-Za-z_]{1,40}=/);
  const fields = split < 0 ? rest.length : split;
  return {
    message: rest.slice(0, fields).trimEnd(),
    field(name) {
      if (name === 'level') return levelOf(line);
      return name === 'time' ? (head[1] ?? null) : fieldIn(rest, name, fields, rest.length);
    },
  };
}

/**
 * `wanted` is asked about the message's first characters, before any work is spent on a line at level info.
 * Null: not wanted. `cut`: the line ends inside its message, or before it has said whom that is about.
 */
export function entryOfText(line: string, wanted: (text: string, at: number) => boolean): LogEntry | 'cut' | null {
  const start = endOfMatch(UP_TO_MESSAGE, line, 0);
  if (start < 0) {
    const terminal = TERMINAL.exec(line);
    const entry = terminal ? terminalEntry(line, terminal) : bareEntry(line);
    return wanted(entry.message, 0) || (entry.field('level') ?? 'info') !== 'info' ? entry : null;
  }

  if (!wanted(line, line.charCodeAt(start) === QUOTE ? start + 1 : start) && !isAlarm(line, start)) return null;
  const end = endOfMessage(line, start);
  if (end < 0) return 'cut';
  if (endsInEllipsis(line)) {
    // The last field may be half a name.
    const whole = line.slice(0, Math.max(end, line.lastIndexOf(' ')));
    return fieldIn(whole, 'rollout', end, whole.length) ? entryOfText(whole.replace(/[.…]{1,9}$/, ''), wanted) : 'cut';
  }
  return new TextEntry(line, valueBetween(line, start, end), start - ' msg='.length, end);
}

export function entryOfJson(object: JsonObject): LogEntry | null {
  if (typeof object.msg !== 'string') return null;
  return {
    message: object.msg,
    field(name) {
      // In JSON the start-up line has the whole build record where text has the version.
      const value = isObject(object[name]) ? object[name].Version : object[name];
      return typeof value === 'string' || typeof value === 'number' ? String(value) : null;
    },
  };
}
