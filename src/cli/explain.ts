import type { Command } from 'commander';
import { InputError } from '../core/errors.js';
import { faultAsText, faultsAsText } from '../output/text/faults.js';
import { pageAsText, rulesAsText } from '../output/text/page.js';
import { examples } from './options.js';
import { wantsColour } from './terminal.js';

export function register(program: Command): void {
  program
    .command('explain')
    .description('tell what a rule or a known fault means, and what to do about it')
    .argument('[rule]', 'as a finding names it, or a fault’s number; without one, lists the rules')
    .option('--argo-version <version>', 'list the known faults of this release')
    .addHelpText(
      'after',
      examples(
        'rollout-replay explain',
        'rollout-replay explain availability-dip',
        'rollout-replay explain 3077',
        'rollout-replay explain --argo-version 1.6.4',
      ),
    )
    .action(async (topic: string | undefined, { argoVersion }: { argoVersion?: string }) => {
      process.stdout.write(await explanation(topic, argoVersion));
    });
}

async function explanation(topic: string | undefined, argoVersion: string | undefined): Promise<string> {
  const { faultsMatching, pageOf, summaries } = await import('../api/explain.js');
  const colour = wantsColour();
  if (topic === undefined)
    return argoVersion === undefined
      ? rulesAsText(await summaries())
      : faultsAsText(faultsMatching({ argoVersion }), argoVersion, colour);
  if (argoVersion !== undefined) throw new InputError('Give either a rule or a number, or --argo-version.');
  const [, number] = /^#?(\d+)$/.exec(topic) ?? [];
  if (!number) return pageAsText(await pageOf(topic), colour);
  return faultsMatching({ upstream: Number(number) })
    .map((fault) => faultAsText(fault, colour))
    .join('\n');
}
