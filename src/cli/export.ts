import type { Command } from 'commander';
import { plural } from '../core/words.js';
import { printable } from '../output/printable.js';
import { examples } from './options.js';

const EXAMPLES = examples(
  'rollout-replay export fleet/ --db eu.duckdb',
  'rollout-replay sql --db fleet/ "select cluster, count(*) from updates group by 1"',
);

export function register(program: Command): void {
  program
    .command('export')
    .summary('write a database as Parquet, for sql or Spark')
    .description('Write a database as Parquet, by cluster and month.\nOnly the files of its own clusters are replaced.')
    .argument('<folder>', 'the data set, which is made if there is none')
    .requiredOption('--db <file>', 'a database made by ingest')
    .addHelpText('after', EXAMPLES)
    .action(async (folder: string, options: { db: string }) => {
      const { exportHistory } = await import('../api/export.js');
      for (const { cluster, rows } of await exportHistory(folder, options)) {
        const whose = cluster === null ? 'the unnamed cluster' : `cluster ${cluster}`;
        process.stdout.write(`${printable(`Exported ${plural(rows, 'row')} of ${whose} to ${folder}.`)}\n`);
      }
    });
}
