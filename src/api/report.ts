import { readFile, stat, writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { InputError } from '../core/errors.js';
import type { Frame } from '../core/frame.js';
import { isObject } from '../core/json.js';
import type { Report, Workload } from '../core/report.js';
import type { WhatIf } from '../core/simulation.js';
import { compareTimes, parseTime, timeOrNull } from '../core/time.js';
import { compose } from '../output/html/compose.js';
import type { PageData } from '../output/html/data.js';
import { type Assets, documentOf } from '../output/html/document.js';
import { postmortemOf } from '../output/postmortem.js';
import { reportAsText } from '../output/text/report.js';
import { flagsIn } from '../policy/terms.js';
import type { CheckOptions } from './check.js';
import { type Histories, histories } from './common/histories.js';
import { packageFile } from './common/package-files.js';
import { framesDuring } from './common/scope.js';
import { type WhatIfOptions, changesOf, simulate } from './what-if.js';

export interface ReportOptions extends CheckOptions, WhatIfOptions {
  /** The file to write; its ending chooses the format. */
  output: string;
}

const asset = (name: string): Promise<string> => readFile(packageFile('dist', name), 'utf8');

export const assetsOf = async (name: 'page' | 'overview'): Promise<Assets> => ({
  script: await asset(`${name}.js`),
  style: await asset(`${name}.css`),
});

const pageOf = async (data: PageData, report: Report): Promise<string> =>
  documentOf(data, reportAsText(report, { colour: false, all: false }), await assetsOf('page'));

const WRITERS = new Map<string, (data: PageData, report: Report) => string | Promise<string>>([
  ['.html', pageOf],
  ['.htm', pageOf],
  ['.md', postmortemOf],
]);

/** The update that a known fault broke, from the last rest before it, as the release with the fix. */
export function asFixed({ id, findings, updates }: Workload, frames: readonly Frame[]): WhatIf[] {
  const finding = findings.find(({ facts }) => facts.simulated);
  if (!isObject(finding?.facts.simulated)) return [];
  const began = parseTime(finding.from);
  const rest = frames.findLast((frame) => frame.progress?.settled && compareTimes(frame.at, began) < 0);
  const since = timeOrNull(rest?.at ?? null) ?? undefined;
  const until = updates[finding.update ?? -1]?.to ?? undefined;
  return [simulate(id, frames, { asVersion: String(finding.facts.simulated.version), since, until })];
}

/** A workload that cannot be simulated as asked is passed over with a notice, unless none can be. */
function asAsked({ report, frames }: Histories, options: ReportOptions): WhatIf[] {
  const refusals: InputError[] = [];
  const whatIfs = report.workloads.flatMap(({ id }) => {
    try {
      return simulate(id, frames.get(id) ?? [], options);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error);
      return [];
    }
  });
  if (refusals[0] && !whatIfs.length) throw refusals[0];
  for (const { message } of refusals) options.onNotice?.(message);
  return whatIfs;
}

export async function refuseToReplace(output: string, inputs: readonly string[]): Promise<void> {
  const identity = (path: string): Promise<string | null> =>
    stat(path, { bigint: true }).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => null,
    );
  const [target, ...read] = await Promise.all([output, ...inputs].map(identity));
  if (target && read.includes(target)) throw new InputError(`${output} is one of the inputs: give -o another name.`);
}

export const save = (output: string, text: string): Promise<void> =>
  writeFile(output, text).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`${output} cannot be written (${code}): give -o a file in a folder that you may write to.`);
  });

/** The overview reads what is stored, so whatever chooses a workload or would change a replay gets the incident page. */
export function asksForOverview(inputs: readonly string[], options: ReportOptions): boolean {
  const { db, output, workload, spec, set, asVersion, argoVersion, kubernetesVersion } = options;
  const others = [inputs, workload, spec, set, asVersion, argoVersion, kubernetesVersion];
  return (
    db !== undefined &&
    WRITERS.get(extname(output).toLowerCase()) === pageOf &&
    !others.some((given) => given?.length) &&
    !Object.keys(flagsIn(options)).length
  );
}

/** Writes a page or a post-mortem draft about the inputs, and returns what `check` would. */
export async function writeReport(inputs: readonly string[], options: ReportOptions): Promise<Report> {
  const { output } = options;
  const write = WRITERS.get(extname(output).toLowerCase());
  if (!write) throw new InputError(`${output} names no format: end it in .html for a page, or in .md for a draft.`);
  const asked = changesOf(options);

  const replayed = await histories(inputs, options);
  const { report, frames } = replayed;
  await refuseToReplace(output, [...report.inputs.map(({ path }) => path), ...(options.spec ?? [])]);
  const whatIfs = asked
    ? asAsked(replayed, options)
    : report.workloads.flatMap((workload) => asFixed(workload, frames.get(workload.id) ?? []));
  const framesOf = (id: string): Frame[] => framesDuring(frames.get(id) ?? [], options);

  const text = await write(compose({ ...replayed, framesOf, whatIfs }), report);
  await save(output, text);
  return report;
}
