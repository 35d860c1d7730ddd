import type { Command } from 'commander';
import type { ReportOptions } from '../api/report.js';
import { healthCounts, unhealthyIn } from '../output/health.js';
import { printable } from '../output/printable.js';
import { examples, withInputs, withScope, withWhatIf } from './options.js';
import { withProgress } from './progress.js';
import { complain } from './terminal.js';

const EXAMPLES = examples(
  'rollout-replay report incident/ -o incident.html',
  'rollout-replay report incident/ -o incident.html --set maxUnavailable=0',
  'rollout-replay report --db history.duckdb --workload shop/cart -o incident.md',
);

export function register(program: Command): void {
  withWhatIf(withScope(withInputs(program.command('report'))))
    .summary('write an incident as a page, or as a post-mortem draft')
    .description('Write an incident as one HTML file that opens offline, or as a post-mortem draft in Markdown.')
    .requiredOption('-o, --output <file>', 'the file to write, ending in .html or .md')
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], options: ReportOptions) => {
      const { writeReport } = await import('../api/report.js');
      const { verdict, workloads } = await withProgress((onProgress) =>
        writeReport(inputs, { ...options, onNotice: complain, onProgress }),
      );
      const unhealthy = healthCounts(unhealthyIn(workloads));
      process.stdout.write(
        `Wrote ${printable(options.output)}. ${unhealthy && `Health: ${unhealthy}. `}The verdict is ${verdict}.\n`,
      );
    });
}
