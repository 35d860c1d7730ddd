import { type Command, InvalidArgumentError } from 'commander';
import type { VerifyOptions } from '../api/verify.js';
import { type FormatOptions, printReport, withFormats } from './formats.js';
import { examples, repeatable, withPolicy } from './options.js';
import { complain } from './terminal.js';

function count(text: string): number {
  if (!/^[1-9]$/.test(text)) throw new InvalidArgumentError('Give a number from 1 to 9.');
  return Number(text);
}

export function register(program: Command): void {
  const verify = program
    .command('verify')
    .summary('find what can go wrong with a manifest, before it is deployed')
    .description(
      'Search every order of events in the controller’s model, and print the shortest way to each outage.\nExits 0 for pass, 1 for fail, and 2 if nothing could be judged.',
    )
    .argument('[manifests...]', 'files or folders; - is stdin')
    .option('--argo-version <version>', 'the controller’s version (default: the newest)')
    .option('--actions <count>', 'the most applies, commands, rescales and pod losses on one path (default: 3)', count)
    .option('-w, --workload <pattern>', 'only this name, Kind/name or namespace/name (repeatable)', repeatable);
  withFormats(withPolicy(verify))
    .addHelpText(
      'after',
      examples(
        'helm template . | rollout-replay verify - --argo-version 1.6.0',
        'rollout-replay verify manifests/ --min-available 80% --format github',
      ),
    )
    .action(async (inputs: string[], { format, output, all, ...options }: VerifyOptions & FormatOptions) => {
      const { verify } = await import('../api/verify.js');
      await printReport(await verify(inputs, { ...options, onNotice: complain }), { format, output, all });
    });
}
