import { type Command, Option } from 'commander';
import type { WhyOptions } from '../api/why.js';
import { type FormatOptions, printReport, withFormats } from './formats.js';
import { duration, examples, spec, withCluster, withPolicy, withVersions } from './options.js';
import { complain } from './terminal.js';

export function register(program: Command): void {
  const why = withCluster(program.command('why'))
    .summary('ask a cluster whether its workloads are up, and why not')
    .description(
      'Fetch workloads, their pods and Events and their controller’s log, and check them.\nIt only reads. Exits 0 for pass, 1 for fail, and 2 if nothing could be judged.',
    )
    .argument('[workloads...]', 'KIND/NAME as in kubectl, or NAME (default: all)')
    .addOption(
      new Option('--since <duration>', 'how far back to read the controller’s log')
        .argParser(duration)
        .default(duration('1h'), '1h'),
    )
    .option('--controller-namespace <name>', 'where the controller runs, instead of searching for it')
    .addOption(spec())
    .option('--save <folder>', 'keep what was fetched, masked, in a new folder within this one');
  withFormats(withPolicy(withVersions(why)))
    .addHelpText(
      'after',
      examples(
        'rollout-replay why deploy/web -n shop',
        'rollout-replay why ro/cart -n shop --since 6h --save incident',
        'rollout-replay why -A --format json',
      ),
    )
    .action(async (workloads: string[], { format, output, all, ...options }: WhyOptions & FormatOptions) => {
      const { why } = await import('../api/why.js');
      await printReport(await why(workloads, { ...options, onNotice: complain }), { format, output, all });
    });
}
