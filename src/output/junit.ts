// One test case for each workload, so that a CI server follows it by name from run to run.
import { groupBy } from '../core/collections.js';
import type { Finding, Report, Workload } from '../core/report.js';
import { fails } from '../core/verdict.js';
import { healthInLines, isUnhealthy } from './health.js';
import {
  findingInLines,
  inputTroubles,
  matters,
  nameOf,
  unjudgedInWords,
  updateInWords,
  worstFirst,
} from './phrases.js';
import { printable } from './printable.js';
import { type Checkout, pathInRepository, placeOf } from './repository.js';
import { searchInWords } from './search.js';

interface TestCase {
  name: string;
  file?: string | null;
  result: { tag: 'failure' | 'error' | 'skipped'; message: string; type?: string } | null;
  lines: string[];
}

const RECORDS = 'The records';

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
      ...(workload.search === undefined
        ? healthInLines(workload)
        : searchInWords(workload).map((pair) => pair.join(': '))),
      ...findings.flatMap(findingInLines),
      ...workload.updates.slice(-1).map((update) => updateInWords(update)),
    ],
  };
}

/** It carries what no workload does: a run that exits 1 or 2 must not look green, and a gate says why it failed. */
function recordsCase({ verdict, workloads, inputs }: Report, findings: readonly Finding[]): TestCase {
  const isBlameless =
    !findings.some((finding) => fails(finding)) && workloads.some((workload) => workload.verdict === 'fail');
  const results = {
    pass: null,
    fail: isBlameless ? null : failureOf(findings),
    unknown: { tag: 'error', message: unjudgedInWords(workloads, false) ?? '' },
  } as const;
  return {
    name: RECORDS,
    result: results[verdict],
    lines: [...findings.flatMap(findingInLines), ...inputTroubles(inputs, true)],
  };
}

/** GitLab shows no text for a case that passed. It does for a skipped one, which fails nothing. */
const notice = (name: string, lines: string[]): TestCase => ({
  name,
  result: { tag: 'skipped', message: lines[0] ?? '' },
  lines,
});

function caseAsXml({ name, file, result, lines }: TestCase): string[] {
  const { tag, ...details } = result ?? { tag: 'system-out' };
  // GitLab shows an element's text, and not its message.
  const text = result && !lines.includes(result.message) ? [result.message, ...lines] : lines;
  return [
    `    <testcase${attributes({ classname: 'rollout-replay', name, ...(file && { file }) })}>`,
    `      <${tag}${attributes(details)}>${text.map(escaped).join('\n')}</${tag}>`,
    '    </testcase>',
  ];
}

function suiteAsXml(cases: readonly TestCase[]): string {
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

export function reportAsJunit(report: Report, checkout: Checkout): string {
  const placed = groupBy(worstFirst(report), ({ workload }) => workload);
  function casesOf(workload: Workload | null): TestCase[] {
    const findings = placed.get(workload)?.map(({ finding }) => finding) ?? [];
    const own = workload ? workloadCase(workload, findings) : recordsCase(report, findings);
    const place = findings[0] && placeOf(findings[0], checkout);
    const unseen = own.result ? [] : findings.filter(matters);
    return [
      { ...own, file: place && pathInRepository(place.path, checkout) },
      ...(workload && isUnhealthy(workload)
        ? [notice(`${own.name} is ${workload.health.status}`, healthInLines(workload))]
        : []),
      ...(unseen.length ? [notice(`${own.name}: warnings`, unseen.flatMap(findingInLines))] : []),
    ];
  }
  return suiteAsXml([...report.workloads, null].flatMap(casesOf));
}

/** For a run that ended with no report. */
export function errorAsJunit(message: string): string {
  const lines = message.split('\n');
  return suiteAsXml([{ name: RECORDS, result: { tag: 'error', message: lines[0] ?? '' }, lines }]);
}
