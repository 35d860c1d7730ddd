// Real reports, for the tests of each format.
import { join } from 'node:path';
import { type Report, check } from '../../src/index.js';
import { findingOf } from '../../src/policy/finding.js';

export const sampleReport = (name: string): Promise<Report> =>
  check([join(import.meta.dirname, '../../samples', name)]);

export const HOSTILE = 'a,b:%0A\r\n::stop-commands::x\n# <b>&"]]> [x](http://e.test) {0} | `\u0000\u001b\uffff\ud800';

/** The outage, with that text wherever a record's text can get. */
export async function hostileReport(): Promise<Report> {
  const texts = ['message', 'why', 'advice', 'shows', 'revision', 'cluster'];
  const report = JSON.stringify(await sampleReport('argo/outage'));
  return JSON.parse(report, (key, value: unknown) =>
    texts.includes(key) ? HOSTILE : key === 'path' ? 'my logs/a,b:#1.log' : value,
  ) as Report;
}

export const NOTHING_JUDGED: Report = { formatVersion: 1, verdict: 'unknown', inputs: [], workloads: [], findings: [] };

export function withAllIgnored(report: Report): Report {
  const workloads = report.workloads.map((workload) => ({
    ...workload,
    verdict: 'pass' as const,
    findings: workload.findings.map((finding) => ({ ...finding, ignored: 'Known' })),
  }));
  return { ...report, verdict: 'pass', workloads };
}

export const CHECKOUT = { root: process.cwd() };

/** The outage as a gate reports it: its first finding also cites a manifest, and the command failed. */
export async function gateReport(manifest: string): Promise<Report> {
  const report = await sampleReport('argo/outage');
  const [finding] = report.workloads.flatMap(({ findings }) => findings.filter(({ severity }) => severity === 'error'));
  finding?.evidence.push({ path: manifest, line: 7, record: 1, role: 'trigger', time: null, shows: 'the manifest' });
  return { ...report, findings: [findingOf([], { rule: 'policy', message: 'The command failed.' })] };
}
