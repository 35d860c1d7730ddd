// Lines that replay infers nothing from, and that a reader still wants to be told.
import type { LogFact } from '../../../src/controllers/argo/log/facts.js';
import type { LogEntry } from './entry.js';
import { copyString } from './memory.js';
import { type LogPattern, pattern } from './patterns.js';

const LONGEST = 300;

export const excerpt = (text: string): string => copyString(text.trim().slice(0, LONGEST));

export const remark = (text: string): LogFact => ({ type: 'remark', text: excerpt(text), aside: true });

/** A Rollout names a run or an Experiment `<rollout>-<hash>-<revision>`, and a hash has no vowels. */
const CHILD = /^(.+)-[b-df-hj-np-tv-xz\d]{6,10}-\d+(?:-\d+|-pre|-post)?(?:\.\d+)?(-.+)?$/;

/** The Rollout that a run or an Experiment is named after. An Experiment's own runs are not `direct`. */
export function parentOf(name: string): { rollout: string; direct: boolean } | null {
  const [, rollout, suffix] = CHILD.exec(name) ?? [];
  return rollout ? { rollout, direct: !suffix } : null;
}

/** Any controller writes these, and they do no harm. */
const HARMLESS = /Server Error: http: Server closed|^Failed to process: secret /;

/** What a line with no known message says, by its level alone. `named` is whether it names a Rollout. */
export function troubleIn(entry: LogEntry, named: boolean): LogFact | undefined {
  const { message } = entry;
  const level = entry.field('level');
  const reason = level === 'warning' && named && entry.field('event_reason');
  if (reason) return remark(`${reason}: ${message}`);
  if ((level !== 'error' && level !== 'fatal' && level !== 'panic') || HARMLESS.test(message)) return undefined;

  const cause = entry.field('error')?.replace('<nil>', '');
  const text = excerpt([message.trim().replace(/^Unhandled Error$/, ''), cause].filter(Boolean).join(': '));
  if (named) return remark(`the controller logs an error: ${text}`);
  return { type: level === 'error' ? 'error' : 'fatal', text };
}

/** A message that is only told, in these words. */
export const told = (regex: RegExp, words: (groups: readonly string[]) => string): LogPattern =>
  pattern(regex, (groups) => remark(words(groups)));
