import type { Command } from 'commander';
import type { ForgetOptions } from '../api/forget.js';
import { plural } from '../core/words.js';
import { printable } from '../output/printable.js';
import { examples } from './options.js';
import { withProgress } from './progress.js';

export function register(program: Command): void {
  program
    .command('forget')
    .summary('drop old history from a database')
    .description('Drop the records from before a date, and replay what remains.\nManifests are kept.')
    .requiredOption('--before <time>', 'the date or time from which history is kept (UTC)')
    .requiredOption('--db <file>', 'the database')
    .option('--cluster <name>', 'only in this cluster')
    .addHelpText('after', examples('rollout-replay forget --before 2026-01-01 --db history.duckdb'))
    .action(async (options: ForgetOptions) => {
      const { forget } = await import('../api/forget.js');
      const { forgotten } = await withProgress((onProgress) => forget({ ...options, onProgress }));
      process.stdout.write(`Dropped ${plural(forgotten, 'record')} from ${printable(options.db)}.\n`);
    });
}
