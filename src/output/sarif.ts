// SARIF 2.1.0. A result points at one line of its evidence, and its related locations are all of them.
import { pathToFileURL } from 'node:url';
import type { JsonObject } from '../core/json.js';
import type { Evidence, Report } from '../core/report.js';
import { healthInLines, unhealthyIn } from './health.js';
import {
  type WorkloadFinding,
  explanationInLines,
  inputTroubles,
  nameOf,
  subjectInWords,
  unjudgedIn,
  worstFirst,
} from './phrases.js';
import { printable, printableJson } from './printable.js';
import { type Checkout, pathInRepository, placeOf } from './repository.js';

interface SarifOptions extends Checkout {
  version: string;
  /** Each built-in rule's page, in Markdown, with its opening paragraph. */
  pages: readonly { id: string; summary: string; page: string }[];
}

/** In any text, `{0}` would be a placeholder. */
const withoutPlaceholders = (text: string): string => text.replace(/[{}]/g, '$&$&');

/** In a message, `[text](target)` would be a link. */
const literal = (text: string): string => withoutPlaceholders(printable(text).replace(/[\\[\]]/g, '\\$&'));

const messageOf = (...lines: string[]): JsonObject => ({ text: lines.map(literal).join('\n') });

function uriOf(given: string, checkout: Checkout): string {
  if (given === '-') return 'stdin';
  const path = pathInRepository(given, checkout);
  return path === null ? pathToFileURL(given).href : path.split('/').map(encodeURIComponent).join('/');
}

const physicalLocation = ({ path, line }: Pick<Evidence, 'path' | 'line'>, checkout: Checkout): JsonObject => ({
  artifactLocation: { uri: uriOf(path, checkout) },
  region: { startLine: line },
});

const headline = ({ finding, workload }: WorkloadFinding): string => `${subjectInWords(workload)}: ${finding.message}`;

function resultOf({ finding, workload }: WorkloadFinding, report: Report, checkout: Checkout): JsonObject {
  const { id, rule, severity, evidence, cause, from, to, facts } = finding;
  const [input] = report.inputs;
  // Code scanning turns down a result that is in no file.
  const place = placeOf(finding, checkout) ?? workload?.latest.at(-1) ?? (input && { path: input.path, line: 1 });
  // It shows only the related locations that the message links to.
  const links = evidence.map(
    ({ path, line, role, shows }, index) => `[${literal(`${path}:${line}`)}](${index + 1}) ${role}: ${literal(shows)}`,
  );
  const lines = [literal(headline({ finding, workload })), ...links, ...explanationInLines(finding).map(literal)];
  return {
    ruleId: rule,
    level: severity,
    message: { text: lines.join('\n') },
    locations: [
      {
        ...(place && { physicalLocation: physicalLocation(place, checkout) }),
        ...(workload && { logicalLocations: [{ fullyQualifiedName: nameOf(workload), kind: 'resource' }] }),
      },
    ],
    relatedLocations: evidence.map((cited, index) => ({
      id: index + 1,
      physicalLocation: physicalLocation(cited, checkout),
      message: messageOf(`${cited.role}: ${cited.shows}`),
    })),
    // It follows an alert by the second of these alone.
    partialFingerprints: { 'findingId/v1': id, primaryLocationLineHash: `${id}:1` },
    suppressions: [],
    properties: { cause, from, to, facts },
  };
}

function ruleOf(id: string, { pages }: SarifOptions): JsonObject {
  const { summary = `The rule ${id} of your policy is broken.`, page = summary } =
    pages.find((it) => it.id === id) ?? {};
  // Links to the manual's other pages would lead nowhere.
  const unlinked = (text: string): string =>
    withoutPlaceholders(text.replace(/\[([^\]]+)\]\((?!https:)[^)]+\)/g, '$1'));
  const description = { text: unlinked(summary) };
  const help = unlinked(page);
  return { id, shortDescription: description, fullDescription: description, help: { text: help, markdown: help } };
}

export function reportAsSarif(report: Report, options: SarifOptions): string {
  const findings = worstFirst(report);
  // Code scanning opens an alert even for a result that is suppressed.
  const open = findings.filter(({ finding }) => finding.ignored === null);
  const ignored = findings.filter(({ finding }) => finding.ignored !== null);
  const rules = [...new Set(open.map(({ finding }) => finding.rule))].map((id) => ruleOf(id, options));
  const troubles = [unjudgedIn(report, false) ?? [], inputTroubles(report.inputs, false)].flat();
  const warnings = [...unhealthyIn(report.workloads).map(healthInLines), ...troubles.map((trouble) => [trouble])];
  const notifications = [
    ...warnings.map((lines) => ({ level: 'warning', message: messageOf(...lines) })),
    ...ignored.map((each) => ({
      level: 'note',
      message: messageOf(headline(each), ...explanationInLines(each.finding)),
    })),
  ];
  const run = {
    tool: { driver: { name: 'rollout-replay', version: options.version, rules } },
    invocations: [
      {
        // No results would otherwise read as a pass.
        executionSuccessful: report.verdict !== 'unknown',
        toolExecutionNotifications: notifications,
      },
    ],
    results: open.map((each) => resultOf(each, report, options)),
    properties: {
      verdict: report.verdict,
      workloads: report.workloads.map(({ id, cluster, health, verdict }) => ({ id, cluster, health, verdict })),
    },
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${printableJson(log, 2)}\n`;
}
