// One test case for each workload, so that a CI server follows it by name from run to run.
import { groupBy } from '../core/collections.js';
import type { Finding, Report, Workload } from '../core/report.js';
import { healthInLines } from './health.js';
import { findingInLines, inputTroubles, nameOf, unjudgedInWords, updateInWords, worstFirst } from './phrases.js';
import { printable } from './printable.js';

interface TestCase {
  name: string;
  result: { tag: 'failure' | 'error' | 'skipped'; message: string; type?: string } | null;
  lines: string[];
}

/** Markup, and what XML 1.0 cannot hold in any form. `printable` has seen to the control characters. */
const escaped = (text: string): string =>
  printable(text)
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
    .replace(/[\p{Surrogate}\ufffe\uffff]/gu, '\ufffd');

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value))}"`)
    .join('');

const failureOf = ([worst]: readonly Finding[]): TestCase['result'] =>
  worst ? { tag: 'failure', message: worst.message, type: worst.rule } : { tag: 'failure', message: 'It failed.' };

function workloadCase(workload: Workload, findings: readonly Finding[]): TestCase {
  const results = {
    pass: null,
    fail: failureOf(findings),
    unknown: { tag: 'skipped', message: unjudgedInWords([workload], true) ?? '' },
  } as const;
  return {
    name: nameOf(workload),
    result: results[workload.verdict],
    lines: [
      ...healthInLines(workload),
      ...findings.flatMap(findingInLines),
      ...workload.updates.slice(-1).map((update) => updateInWords(update)),
    ],
  };
}

/** It carries a verdict that no workload does: a run that exits 1 or 2 must not look green. */
function recordsCase({ verdict, workloads, inputs }: Report, findings: readonly Finding[]): TestCase {
  const results = {
    pass: null,
    fail: workloads.some((workload) => workload.verdict === 'fail') ? null : failureOf(findings),
    unknown: { tag: 'error', message: unjudgedInWords(workloads, false) ?? '' },
  } as const;
  return {
    name: 'The records',
    result: results[verdict],
    lines: [...findings.flatMap(findingInLines), ...inputTroubles(inputs, true)],
  };
}

function caseAsXml({ name, result, lines }: TestCase): string[] {
  const { tag, ...details } = result ?? { tag: 'system-out' };
  return [
    `    <testcase${attributes({ classname: 'rollout-replay', name })}>`,
    `      <${tag}${attributes(details)}>${lines.map(escaped).join('\n')}</${tag}>`,
    '    </testcase>',
  ];
}

export function reportAsJunit(report: Report): string {
  const placed = groupBy(worstFirst(report), ({ workload }) => workload);
  const ownFindings = (owner: Workload | null): Finding[] => placed.get(owner)?.map(({ finding }) => finding) ?? [];
  const cases = [
    ...report.workloads.map((workload) => workloadCase(workload, ownFindings(workload))),
    recordsCase(report, ownFindings(null)),
  ];
  const count = (tag: string): number => cases.filter(({ result }) => result?.tag === tag).length;
  const totals = { name: 'rollout-replay', tests: cases.length, failures: count('failure'), errors: count('error') };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes(totals)}>`,
    `  <testsuite${attributes({ ...totals, skipped: count('skipped') })}>`,
    ...cases.flatMap(caseAsXml),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
