import type { Command } from 'commander';
import type { IngestOptions } from '../api/ingest.js';
import { plural } from '../core/words.js';
import { printable } from '../output/printable.js';
import { examples, repeatable, timeZone } from './options.js';
import { withProgress } from './progress.js';
import { complain } from './terminal.js';

const EXAMPLES = examples(
  'rollout-replay ingest controller.log --db history.duckdb',
  'rollout-replay ingest logs/ --spec manifests/ --cluster prod-eu --db history.duckdb',
  'kubectl logs -n argo-rollouts -l app.kubernetes.io/name=argo-rollouts --tail=-1 --prefix | rollout-replay ingest - --db history.duckdb',
);

export function register(program: Command): void {
  program
    .command('ingest')
    .summary('load records into a database')
    .description('Load records into a database, for check --db and sql.\nFiles may overlap: only what is new is added.')
    .argument('[inputs...]', 'files or folders, compressed or not; - is stdin')
    .requiredOption('--db <file>', 'the database, which is made if there is none')
    .option('--spec <file>', 'manifests that give the settings as first applied (repeatable)', repeatable)
    .option('--cluster <name>', 'the cluster that the inputs are from, to keep equal names apart')
    .option('--replay', 'replay the whole history, as after an upgrade; needs no inputs')
    .addOption(timeZone())
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], options: IngestOptions) => {
      const { ingest } = await import('../api/ingest.js');
      const { added } = await withProgress((onProgress) =>
        ingest(inputs, { ...options, onNotice: complain, onProgress }),
      );
      const replayed = options.replay ? ', and replayed its whole history' : '';
      process.stdout.write(`Added ${plural(added, 'record')} to ${printable(options.db)}${replayed}.\n`);
    });
}
