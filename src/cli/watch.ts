import type { Command } from 'commander';
import type { WatchOptions } from '../api/watch.js';
import { type FormatOptions, withFormats } from './formats.js';
import { eventPrinter, interruption, printAfterEvents } from './live.js';
import { examples, withCluster, withPolicy, withVersions } from './options.js';
import { complain } from './terminal.js';

export function register(program: Command): void {
  const watch = withCluster(program.command('watch'))
    .summary('tell of a cluster’s rollouts and findings as they happen')
    .description(
      'Print each step, weight, change in health and finding as it happens.\nOn Ctrl-C, print the report and exit with its verdict. It only reads.',
    )
    .argument('[workloads...]', 'only these: name or Kind/name; * is anything')
    .option('-l, --selector <labels>', 'only the workloads with these labels')
    .option('-o, --out <file>', 'keep the recording: gzip JSON lines');
  withFormats(withPolicy(withVersions(watch)))
    .addHelpText(
      'after',
      examples(
        'rollout-replay watch -n shop',
        'rollout-replay watch Rollout/cart -n shop -o cart.jsonl.gz',
        'rollout-replay watch -A --format json',
      ),
    )
    .action(async (workload: string[], { format, output, all, ...options }: WatchOptions & FormatOptions) => {
      const { watch } = await import('../api/watch.js');
      const report = await watch({
        ...options,
        workload,
        interrupt: interruption(),
        onEvent: eventPrinter(format),
        onNotice: complain,
      });
      await printAfterEvents(report, { format, output, all });
    });
}
