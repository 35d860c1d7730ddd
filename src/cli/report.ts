import type { Command } from 'commander';
import type { ReportOptions } from '../api/report.js';
import type { Verdict } from '../core/report.js';
import { healthCounts, unhealthyIn } from '../output/health.js';
import { printable } from '../output/printable.js';
import { examples, withInputs, withScope, withWhatIf } from './options.js';
import { withProgress } from './progress.js';
import { complain } from './terminal.js';

const EXAMPLES = examples(
  'rollout-replay report incident/ -o incident.html',
  'rollout-replay report incident/ -o incident.html --set maxUnavailable=0',
  'rollout-replay report --db history.duckdb -o fleet.html',
  'rollout-replay report --db history.duckdb --workload shop/cart -o incident.md',
);

type CommandOptions = ReportOptions & { config?: string | false };

async function write(inputs: string[], options: CommandOptions): Promise<{ verdict: Verdict; unhealthy: string }> {
  const { asksForOverview, writeReport } = await import('../api/report.js');
  const { db, config } = options;
  // A policy that is named must be applied, which takes a replay. One that merely lies here need not be.
  if (db !== undefined && !config && asksForOverview(inputs, options)) {
    const { writeOverview } = await import('../api/overview.js');
    const { unhealthyCounts } = await import('../output/html/overview/words.js');
    const fleet = await writeOverview({ ...options, db });
    return { verdict: fleet.verdict, unhealthy: unhealthyCounts(fleet, ['down', 'degraded']) };
  }
  const { verdict, workloads } = await writeReport(inputs, options);
  return { verdict, unhealthy: healthCounts(unhealthyIn(workloads)) };
}

export function register(program: Command): void {
  withWhatIf(withScope(withInputs(program.command('report'))))
    .summary('write an incident or the fleet as a page, or a post-mortem draft')
    .description(
      'Write an incident as one HTML file that opens offline, or as a post-mortem draft in Markdown. With --db and no --workload, the page is an overview of the fleet.',
    )
    .requiredOption('-o, --output <file>', 'the file to write, ending in .html or .md')
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], options: CommandOptions) => {
      const { verdict, unhealthy } = await withProgress((onProgress) =>
        write(inputs, { ...options, onNotice: complain, onProgress }),
      );
      process.stdout.write(
        `Wrote ${printable(options.output)}. ${unhealthy && `Health: ${unhealthy}. `}The verdict is ${verdict}.\n`,
      );
    });
}
