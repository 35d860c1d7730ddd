import { type Command, Option } from 'commander';
import type { CheckOptions } from '../check.js';
import { printableJson } from '../output/printable.js';
import { reportAsText } from '../output/text/report.js';
import { examples, withInputs, withScope } from './options.js';
import { withProgress } from './progress.js';
import { complain, wantsColour } from './terminal.js';

const EXIT_CODES = { pass: 0, fail: 1, unknown: 2 };

export function register(program: Command): void {
  withScope(withInputs(program.command('check')))
    .summary('replay recorded rollouts and report what broke')
    .description(
      'Replay recorded rollouts and report what broke.\nExits 0 for pass, 1 for fail, and 2 if nothing could be judged.',
    )
    .addOption(new Option('--format <format>', 'how to print the report').choices(['text', 'json']).default('text'))
    .option('--cluster <name>', 'only this cluster of the database; files are taken to be from it')
    .option('--all', 'show every finding in full')
    .addHelpText(
      'after',
      examples(
        'kubectl logs -n argo-rollouts deploy/argo-rollouts | rollout-replay check -',
        'rollout-replay check incident/ --workload shop/cart',
        'rollout-replay check controller.log --spec rollout.yaml --format json',
        'rollout-replay check --db history.duckdb --since 2026-03-01',
      ),
    )
    .action(
      async (
        inputs: string[],
        { format, all = false, ...options }: CheckOptions & { format: string; all?: boolean },
      ) => {
        const { check } = await import('../check.js');
        const report = await withProgress((onProgress) =>
          check(inputs, { ...options, onNotice: complain, onProgress }),
        );
        process.exitCode = EXIT_CODES[report.verdict];
        process.stdout.write(
          format === 'json' ? `${printableJson(report, 2)}\n` : reportAsText(report, { colour: wantsColour(), all }),
        );
      },
    );
}
