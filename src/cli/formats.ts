// How the commands that give a verdict print their report.
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../core/errors.js';
import type { Report } from '../core/report.js';
import { reportAsAnnotations } from '../output/github.js';
import { reportAsJson } from '../output/json.js';
import { reportAsJunit } from '../output/junit.js';
import { reportAsMarkdown } from '../output/markdown-report.js';
import { reportAsSarif } from '../output/sarif.js';
import { reportAsText } from '../output/text/report.js';
import { wantsColour } from './terminal.js';

const EXIT_CODES = { pass: 0, fail: 1, unknown: 2 };

const WRITERS = {
  text: reportAsText,
  json: reportAsJson,
  junit: reportAsJunit,
  sarif: (report: Report) => reportAsSarif(report, manifest),
  github: reportAsAnnotations,
  markdown: reportAsMarkdown,
};

type Format = keyof typeof WRITERS;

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

/** Writes the report in every format that was asked for, and sets the verdict's exit code. */
export async function printReport(report: Report, { format, output = [], all = false }: FormatOptions): Promise<void> {
  const overwritten = output.find(({ file }) => report.inputs.some(({ path }) => resolve(path) === resolve(file)));
  if (overwritten) throw new InputError(`${overwritten.file} is one of the inputs: give --output another file.`);

  // The files come first, since a reader that closes stdout ends the process.
  for (const each of output) await save(each.file, WRITERS[each.format](report, { colour: false, all }), 'w');
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary && [{ format }, ...output].some((each) => each.format === 'github'))
    await save(summary, `${reportAsMarkdown(report, { all })}\n`, 'a');

  process.exitCode = EXIT_CODES[report.verdict];
  const text = WRITERS[format](report, { colour: wantsColour(), all });
  for (const piece of typeof text === 'string' ? [text] : text)
    if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
}
