// The rows of a custom rule, as findings.
import { compareText } from '../core/collections.js';
import type { CustomRule } from '../core/policy.js';
import type { Cause, Evidence, Finding, Workload } from '../core/report.js';
import { compareTimes, parseTime, timeOrNull, wholeSecond } from '../core/time.js';
import { findingOf } from './finding.js';

export type RuleRow = Record<string, unknown>;

const CAUSES: readonly Cause[] = ['controller', 'configuration', 'external'];

/** The columns that fill a finding's fields. The others are its facts. */
const FIELDS =
  /^(workload|cluster|update_index|key|message|advice|cause|time|started_at|ended_at|ongoing|source|path|line|record)$/;

function textOf(cell: unknown): string | null {
  if (cell == null) return null;
  return typeof cell === 'string' ? cell : JSON.stringify(cell);
}

/** `rows` are those about one workload, or about none. `paths` are by the number of each source. */
export function findingsFrom(
  rule: CustomRule,
  rows: readonly RuleRow[],
  workload: Workload | null,
  paths: ReadonlyMap<unknown, unknown>,
): Finding[] {
  const repeats = new Map<string, number>();
  // SQL gives rows in any order, and repeats are numbered.
  return rows
    .map((row) => {
      const facts = Object.fromEntries(
        Object.entries(row).filter(([name]) => !FIELDS.test(name) || (name === 'workload' && !workload)),
      );
      return { row, facts, from: parseTime(row.time ?? row.started_at), content: JSON.stringify([facts, row.message]) };
    })
    .sort((a, b) => compareTimes(a.from, b.from) || compareText(a.content, b.content))
    .map(({ row, facts, from, content }) => {
      const index = typeof row.update_index === 'number' ? row.update_index : -1;
      const update = workload?.updates[index];
      const key = row.key ?? (from === null ? content : timeOrNull(wholeSecond(from)));
      const occasion = JSON.stringify([workload?.cluster ?? row.cluster, row.workload, update?.revision, key]);
      const repeat = repeats.get(occasion) ?? 0;
      repeats.set(occasion, repeat + 1);
      const message = textOf(row.message) ?? rule.message ?? describe(rule, facts);
      const time = timeOrNull(from);
      return findingOf([occasion, repeat], {
        rule: rule.id,
        severity: rule.severity ?? 'error',
        cause: CAUSES.find((cause) => cause === row.cause) ?? 'unknown',
        update: update ? index : null,
        message,
        advice: textOf(row.advice) ?? rule.advice ?? null,
        // With no time of its own it lasts as long as its update, so that --since and --until still apply.
        from: time ?? update?.from ?? null,
        to: 'ended_at' in row ? timeOrNull(parseTime(row.ended_at)) : (time ?? update?.to ?? null),
        ongoing: row.ongoing === true,
        facts,
        evidence: evidenceIn(row, row.path ?? paths.get(row.source), time, `a row of ${rule.id}`),
      });
    });
}

function describe({ id }: CustomRule, facts: RuleRow): string {
  const values = Object.entries(facts).map(([name, value]) => `${name} ${textOf(value)}`);
  return `The rule ${id} is broken${values.length ? `: ${values.join(', ')}` : ''}.`;
}

function evidenceIn({ line, record }: RuleRow, path: unknown, time: string | null, shows: string): Evidence[] {
  if (typeof path !== 'string' || typeof line !== 'number') return [];
  return [{ path, line, record: typeof record === 'number' ? record : line, role: 'symptom', time, shows }];
}
