import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { STDIN } from '../../parsers/input/files.js';
import type { LogOptions } from '../api/logs.js';
import { LEVELS } from '../core/log-line.js';
import type { Finding } from '../core/report.js';
import { plural } from '../core/words.js';
import { findingsOf } from '../output/citations.js';
import type { LogLine } from '../output/logs/line.js';
import { interruption } from './live.js';
import { examples, withInputs, withScope } from './options.js';
import { withProgress } from './progress.js';
import { complain, wantsColour } from './terminal.js';

export function register(program: Command): void {
  withScope(withInputs(program.command('logs')))
    .summary('print any input as a readable log')
    .description('Print any input as a readable log, oldest first, with the lines that findings cite marked.')
    .option('--around <finding>', 'only what surrounds the finding with this id')
    .addOption(new Option('--level <level>', 'only this level and above').choices(Object.keys(LEVELS)))
    .option('--all', 'keep chatter and duplicates')
    .addOption(new Option('--format <format>', 'json gives pino’s lines').choices(['text', 'json']).default('text'))
    .addHelpText(
      'after',
      examples(
        'rollout-replay logs controller.log audit.jsonl --workload shop/cart',
        'rollout-replay logs controller.log --around f8c3b2',
        'kubectl logs -n argo-rollouts deploy/argo-rollouts -f | rollout-replay logs -',
        'rollout-replay logs --db history.duckdb --level warn --format json',
      ),
    )
    .action(async (inputs: string[], { format, ...options }: LogOptions & { format: string }) => {
      const [{ readableLog }, { linesAsJson, linesAsText }] = await Promise.all([
        import('../api/logs.js'),
        import('../output/logs/print.js'),
      ]);
      const shown = { workloads: new Set<string>() };
      const textOf = (lines: readonly LogLine[]): Iterable<string> =>
        format === 'json' ? linesAsJson(lines) : linesAsText(lines, wantsColour(), shown);
      const isPipe = inputs.join() === STDIN && options.around === undefined && options.db === undefined;
      const onLines = (lines: LogLine[]): void => void process.stdout.write([...textOf(lines)].join(''));
      const { lines, folded, report } = isPipe
        ? await readableLog(inputs, { ...options, onNotice: complain, live: { interrupt: interruption(), onLines } })
        : await withProgress((onProgress) => readableLog(inputs, { ...options, onNotice: complain, onProgress }));
      if (!lines) return findingsOf(report).forEach((finding) => complain(citedLines(finding)));
      await pipeline(Readable.from(textOf(lines)), process.stdout, { end: false });
      if (folded) complain(`${plural(folded, 'line')} of chatter and duplicates folded; --all keeps them.`);
      else if (!lines.length) complain('No line matches.');
    });
}

const citedLines = ({ severity, rule, id, message, evidence }: Finding): string =>
  `${severity} ${rule} ${id}: ${message} (${evidence.map(({ line }) => `L${line}`).join(', ')})`;
