import type { Command } from 'commander';
import type { NamedQuery } from '../api/query.js';
import { listing } from '../output/text/listing.js';
import { examples } from './options.js';
import { type QueryFlags, runQuery, withQueryOptions } from './sql.js';

const EXAMPLES = examples(
  'rollout-replay query',
  'rollout-replay query dips controller.log',
  'rollout-replay query dora --db history.duckdb --since 2026-03-01 --param label=team',
  'rollout-replay query deploys --show > mine.sql',
);

const entryOf = ({ name, question, parameters }: NamedQuery): string[][] => [
  [name, question],
  ...parameters.map(({ name, fallback, meaning }) => ['', `--param ${name}=${fallback || 'VALUE'}  ${meaning}`]),
];

export function register(program: Command): void {
  withQueryOptions(program.command('query').argument('[name]', 'the question to ask; without one, lists them'))
    .description('answer a common question about a history, such as which updates broke their floor')
    .option('--show', 'print its SQL, and run nothing')
    .addHelpText('after', EXAMPLES)
    .action(async (name: string | undefined, inputs: string[], options: QueryFlags & { show?: boolean }) => {
      const { paramsFor, questionNamed, questions } = await import('../api/query.js');
      if (name === undefined) return void process.stdout.write(listing((await questions()).flatMap(entryOf)));
      const question = await questionNamed(name);
      if (options.show) process.stdout.write(question.sql);
      else await runQuery(question.sql, inputs, { ...options, param: paramsFor(question, options.param) }, true);
    });
}
