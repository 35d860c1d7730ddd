// SARIF 2.1.0. A result points at the line that caused it, and its related locations are the rest of the evidence.
import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { JsonObject } from '../core/json.js';
import type { Evidence, Report } from '../core/report.js';
import { healthInLines, unhealthyIn } from './health.js';
import {
  type WorkloadFinding,
  explanationInLines,
  inputTroubles,
  keyEvidence,
  nameOf,
  subjectInWords,
  unjudgedInWords,
  worstFirst,
} from './phrases.js';
import { printable, printableJson } from './printable.js';

/** In a message, `[text](target)` would be a link and `{0}` a placeholder. */
const messageOf = (...lines: string[]): JsonObject => ({
  text: lines
    .map(printable)
    .join('\n')
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

function uriOf(path: string): string {
  if (path === '-') return 'stdin';
  return isAbsolute(path) ? pathToFileURL(path).href : path.split(sep).map(encodeURIComponent).join('/');
}

const physicalLocation = ({ path, line }: Pick<Evidence, 'path' | 'line'>): JsonObject => ({
  artifactLocation: { uri: uriOf(path) },
  region: { startLine: line },
});

function resultOf({ finding, workload }: WorkloadFinding, { inputs: [input] }: Report): JsonObject {
  const { id, rule, severity, message, evidence, ignored, cause, from, to, facts } = finding;
  // Code scanning turns down a result that is in no file.
  const place = keyEvidence(finding) ?? workload?.latest.at(-1) ?? (input && { path: input.path, line: 1 });
  return {
    ruleId: rule,
    level: severity,
    message: messageOf(`${subjectInWords(workload)}: ${message}`, ...explanationInLines(finding)),
    locations: [
      {
        ...(place && { physicalLocation: physicalLocation(place) }),
        ...(workload && { logicalLocations: [{ fullyQualifiedName: nameOf(workload), kind: 'resource' }] }),
      },
    ],
    relatedLocations: evidence.map((cited, index) => ({
      id: index + 1,
      physicalLocation: physicalLocation(cited),
      message: messageOf(`${cited.role}: ${cited.shows}`),
    })),
    partialFingerprints: { 'findingId/v1': id },
    suppressions: ignored === null ? [] : [{ kind: 'external', justification: ignored }],
    properties: { cause, from, to, facts },
  };
}

export function reportAsSarif(report: Report, { version }: { version: string }): string {
  const placed = worstFirst(report);
  const rules = [...new Set(placed.map(({ finding }) => finding.rule))].map((id) => ({ id }));
  const troubles = [unjudgedInWords(report.workloads, false) ?? [], inputTroubles(report.inputs, false)].flat();
  const notices = [...unhealthyIn(report.workloads).map(healthInLines), ...troubles.map((trouble) => [trouble])];
  const run = {
    tool: { driver: { name: 'rollout-replay', version, rules } },
    invocations: [
      {
        // No results would otherwise read as a pass.
        executionSuccessful: report.verdict !== 'unknown',
        toolExecutionNotifications: notices.map((notice) => ({ level: 'warning', message: messageOf(...notice) })),
      },
    ],
    results: placed.map((each) => resultOf(each, report)),
    properties: {
      verdict: report.verdict,
      workloads: report.workloads.map(({ id, cluster, health, verdict }) => ({ id, cluster, health, verdict })),
    },
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${printableJson(log, 2)}\n`;
}
