// How the commands that give a verdict print their report.
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../core/errors.js';
import type { Report } from '../core/report.js';
import { errorAsAnnotation, reportAsAnnotations } from '../output/github.js';
import { reportAsJson } from '../output/json.js';
import { errorAsJunit, reportAsJunit } from '../output/junit.js';
import { reportAsMarkdown, reportAsSummary } from '../output/markdown-report.js';
import type { Checkout } from '../output/repository.js';
import { reportAsSarif } from '../output/sarif.js';
import { reportAsText } from '../output/text/report.js';
import { wantsColour } from './terminal.js';

const EXIT_CODES = { pass: 0, fail: 1, unknown: 2 };

/** GitHub drops a step's whole summary if it is any longer. */
const SUMMARY_BYTES = 1024 * 1024;

const WRITERS = {
  text: reportAsText,
  json: reportAsJson,
  junit: reportAsJunit,
  sarif: async (report: Report, { root }: Checkout) => {
    const { summaries } = await import('../api/explain.js');
    return reportAsSarif(report, { root, version: manifest.version, pages: await summaries() });
  },
  github: reportAsAnnotations,
  markdown: reportAsMarkdown,
};

type Format = keyof typeof WRITERS;

/** A pipeline's page would otherwise show nothing for a run that ends with no report. */
const ERROR_WRITERS: Partial<Record<Format, (message: string) => string>> = {
  junit: errorAsJunit,
  github: errorAsAnnotation,
};

const FORMATS = Object.keys(WRITERS) as Format[];

interface Output {
  format: Format;
  file: string;
}

export interface FormatOptions {
  format: Format;
  output?: Output[];
  all?: boolean;
}

function addOutput(value: string, earlier: Output[] = []): Output[] {
  const [, name, file] = /^(\w+)=(.+)$/s.exec(value) ?? [];
  const format = FORMATS.find((known) => known === name);
  if (!format || !file)
    throw new InvalidArgumentError(`Write FORMAT=FILE, as in junit=report.xml. The formats are ${FORMATS.join(', ')}.`);
  if (file === '-') throw new InvalidArgumentError(`For stdout, use --format ${format}.`);
  if (earlier.some((output) => resolve(output.file) === resolve(file)))
    throw new InvalidArgumentError('Give each format a file of its own.');
  return [...earlier, { format, file }];
}

export const withFormats = (command: Command): Command =>
  command
    .addOption(new Option('--format <format>', 'how to print the report').choices(FORMATS).default('text'))
    .option('--output <format=file>', 'also write the report to a file: junit=report.xml (repeatable)', addOutput)
    .option('--all', 'show every finding in full');

async function save(file: string, text: string | Iterable<string>, flag: 'w' | 'a'): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(`${file} cannot be written (${code}): name a file in a folder that you may write to.`);
  }
}

/** Writes the report in every format that was asked for, and sets the verdict's exit code. `printed` replaces the format's own text. */
export async function printReport(
  report: Report,
  { format, output = [], all = false }: FormatOptions,
  printed?: string,
): Promise<void> {
  const overwritten = output.find(({ file }) => report.inputs.some(({ path }) => resolve(path) === resolve(file)));
  if (overwritten) throw new InputError(`${overwritten.file} is one of the inputs: give --output another file.`);

  const { GITHUB_WORKSPACE, CI_PROJECT_DIR, GITHUB_STEP_SUMMARY: summary } = process.env;
  const options = { all, colour: false, root: GITHUB_WORKSPACE || CI_PROJECT_DIR || process.cwd() };
  // The files come first, since a reader that closes stdout ends the process.
  for (const each of output) await save(each.file, await WRITERS[each.format](report, options), 'w');
  if (summary && [{ format }, ...output].some((each) => each.format === 'github')) {
    const room = SUMMARY_BYTES - (statSync(summary, { throwIfNoEntry: false })?.size ?? 0);
    await save(summary, reportAsSummary(report, { all, room }), 'a');
  }

  process.exitCode = EXIT_CODES[report.verdict];
  const text = printed ?? (await WRITERS[format](report, { ...options, colour: wantsColour() }));
  for (const piece of typeof text === 'string' ? [text] : text)
    if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
}

/** Tells why there is no report, in the formats that can. The process is about to exit, so nothing here may wait. */
export function printError(message: string, command: Command): void {
  if (!command.options.some(({ parseArg }) => parseArg === addOutput)) return;
  const { format, output = [] } = command.opts<FormatOptions>();
  for (const { file } of output.filter((each) => each.format === 'junit'))
    try {
      // Any other file of that name may be one of the inputs, which are not known yet.
      if (existsSync(file) && !readFileSync(file, 'utf8').includes('<testsuites name="rollout-replay"')) continue;
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, errorAsJunit(message));
    } catch {
      // The first error is the one to tell.
    }
  process.stdout.write(ERROR_WRITERS[format]?.(message) ?? '');
}
