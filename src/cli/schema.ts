import type { Command } from 'commander';
import type { Documented } from '../api/schema.js';
import { listing } from '../output/text/listing.js';
import { examples } from './options.js';

const overview = (relations: readonly Documented[]): string =>
  `${listing(relations.map(({ name, comment }) => [name, comment]))}
Times are in UTC. For a relation's columns: rollout-replay schema RELATION\n`;

const columnsOf = ({ name, comment, columns }: Documented): string =>
  `${name}: ${comment}\n\n${listing(columns.map(({ name, type, comment }) => [name, type, comment]))}`;

export function register(program: Command): void {
  program
    .command('schema')
    .description('describe the relations that sql can query')
    .argument('[relation]', 'the one whose columns to show; without one, lists the relations')
    .addHelpText('after', examples('rollout-replay schema', 'rollout-replay schema updates'))
    .action(async (name: string | undefined) => {
      const { SCHEMA, relationNamed } = await import('../api/schema.js');
      process.stdout.write(name === undefined ? overview(SCHEMA) : columnsOf(relationNamed(name)));
    });
}
