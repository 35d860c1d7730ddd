import type { Command } from 'commander';
import { pageAsText, rulesAsText } from '../output/text/page.js';
import { examples } from './options.js';
import { wantsColour } from './terminal.js';

export function register(program: Command): void {
  program
    .command('explain')
    .description('tell what a rule means, and what to do about it')
    .argument('[rule]', 'as a finding names it; without one, lists the rules')
    .addHelpText('after', examples('rollout-replay explain', 'rollout-replay explain availability-dip'))
    .action(async (rule: string | undefined) => {
      const { pageOf, summaries } = await import('../api/explain.js');
      process.stdout.write(
        rule === undefined ? rulesAsText(await summaries()) : pageAsText(await pageOf(rule), wantsColour()),
      );
    });
}
