import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type FieldLocator, fieldLocator } from '../../parsers/input/field-lines.js';
import { STDIN, UnusableInput } from '../../parsers/input/files.js';
import { readInputs } from '../../parsers/read.js';
import { InputError } from '../core/errors.js';
import type { Observation } from '../core/observation.js';
import type { Source } from '../core/record.js';
import type { Finding, Report } from '../core/report.js';
import { overallVerdict } from '../core/verdict.js';
import { namesWorkload } from '../engine/subjects.js';
import { workloadsAmong } from '../engine/verify/manifests.js';
import { type Cite, verifyWorkload } from '../engine/verify/workload.js';
import { enforce } from '../policy/enforce.js';
import { findingOf } from '../policy/finding.js';
import { withFlags } from '../policy/terms.js';
import { inScratchFolder } from '../store/folder.js';
import { type CheckOptions, inputOf, policyOf, today } from './check.js';
import { inScope } from './common/scope.js';
import { renamed } from './common/unsaved.js';
import { givenVersions } from './common/versions.js';

export interface VerifyOptions extends Pick<
  CheckOptions,
  'argoVersion' | 'policy' | 'failOn' | 'minAvailable' | 'requireWorkload' | 'workload' | 'onNotice'
> {
  /** The most outside actions on one path: applies, commands, rescales and losses of pods. 3 by default. */
  actions?: number;
}

const DEFAULT_ACTIONS = 3;

const TAKES = 'verify takes manifests as they are applied, so render a chart with helm template first';

/** Searches what each workload's controller can do with these manifests (files, folders, or `-` for stdin). */
export async function verify(inputs: readonly string[], options: VerifyOptions = {}): Promise<Report> {
  if (!inputs.length)
    throw new InputError(
      'Give manifests to verify: files, folders, or - for the output of helm template or kustomize build.',
    );
  return verifyAny(inputs, options).catch((error: unknown) => {
    throw error instanceof UnusableInput ? new UnusableInput(error.path, error.problem, error.wayOut ?? TAKES) : error;
  });
}

async function verifyAny(inputs: readonly string[], options: VerifyOptions): Promise<Report> {
  if (!inputs.includes(STDIN)) return verifyFiles(inputs, options);
  // The lines of fields are found by reading it again.
  return inScratchFolder(async (folder) => {
    const copy = join(folder, 'stdin');
    await pipeline(process.stdin, createWriteStream(copy));
    const report = await verifyFiles(
      inputs.map((input) => (input === STDIN ? copy : input)),
      options,
    ).catch((error: Error) => {
      if (error instanceof UnusableInput && error.path === copy)
        throw new UnusableInput(STDIN, error.problem, error.wayOut);
      error.message = error.message.replaceAll(copy, 'Standard input');
      throw error;
    });
    return renamed(report, new Map([[copy, STDIN]]));
  });
}

async function verifyFiles(inputs: readonly string[], options: VerifyOptions): Promise<Report> {
  const { actions = DEFAULT_ACTIONS, onNotice } = options;
  if (!Number.isInteger(actions) || actions < 1)
    throw new InputError('The bound on actions is a whole number from 1 up.');
  const versions = givenVersions(options);
  const policy = await policyOf(options);
  const sources: Source[] = [];
  const manifests: Observation[] = [];
  for await (const { source, items, last } of readInputs([], { spec: inputs, onNotice })) {
    manifests.push(...items.flatMap(({ observations }) => observations));
    if (last) sources.push(source);
  }

  const locators = new Map<number, FieldLocator>();
  for (const { id, path } of sources)
    if (manifests.some(({ source, subject }) => source === id && namesWorkload(subject)))
      locators.set(id, await fieldLocator(path));
  const cite: Cite = ({ source, line, record }, path, role, shows) => ({
    path: sources[source]?.path ?? '',
    line: (path && locators.get(source)?.(line, ['spec', ...path])) ?? line,
    record,
    role,
    time: null,
    shows,
  });

  const workloads = workloadsAmong(manifests, versions)
    .filter(({ own }) => inScope(own.subject, options))
    .map((found) => verifyWorkload(found, { actions, policy }, cite));
  const findings = sources.flatMap(unreadable);
  const [place] = findings[0]?.evidence ?? [];
  if (!workloads.length && place)
    throw new InputError(`${place.path}:${place.line} cannot be read: ${place.shows}. ${findings[0]?.advice}`);
  if (!workloads.length)
    throw new InputError(
      `There is no workload in ${inputs.join(', ')}${options.workload?.length ? ' that --workload matches' : ''}; ${TAKES}.`,
    );
  const report: Report = {
    formatVersion: 1,
    verdict: overallVerdict({ workloads, findings }),
    inputs: sources.map(inputOf),
    workloads,
    findings,
  };
  // A manifest has no outcome to require, and the search has seen to the policy's floor.
  const lifted = { requireOutcome: null, minAvailable: null };
  return policy ? enforce(report, withFlags(policy, lifted), ({ search }) => Boolean(search), today()) : report;
}

/** It may be the very workload that goes wrong. */
const unreadable = ({ path, skippedAt }: Source): Finding[] =>
  skippedAt.map(({ line, why }) =>
    findingOf([why, line], {
      rule: 'record-gap',
      cause: 'configuration',
      message: `A manifest cannot be read: ${why}.`,
      advice: 'Correct it. If it is a template, give the output of helm template or kustomize build.',
      evidence: [{ path, line, record: 1, role: 'cause', time: null, shows: why }],
    }),
  );
