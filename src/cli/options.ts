import { type Command, Option } from 'commander';

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const timeZone = (): Option =>
  new Option('--time-zone <zone>', 'the zone of times in files that name none: Europe/Berlin, +02:00 (default: UTC)');

/** What every command that replays takes. */
export const withInputs = (command: Command): Command =>
  command
    .argument('[inputs...]', 'files or folders, compressed or not; - is stdin')
    .option('--db <file>', 'read the records that ingest stored')
    .option('--spec <file>', 'manifests that give the settings as first applied (repeatable)', repeatable)
    .addOption(timeZone())
    .option('--argo-version <version>', 'the controller’s version, instead of inferring it')
    .option('--kubernetes-version <version>', 'the cluster’s version, instead of inferring it');

export const withScope = (command: Command): Command =>
  command
    .option(
      '-w, --workload <pattern>',
      'only this name, Kind/name or namespace/name; * is anything (repeatable)',
      repeatable,
    )
    .option('-n, --namespace <name>', 'only this namespace (repeatable)', repeatable)
    .option('--since <time>', 'only from this date or time on (UTC)')
    .option('--until <time>', 'only up to this date or time (UTC)');

export const withWhatIf = (command: Command): Command =>
  command
    .option('--as-version <version>', 'simulate it as this release of Argo Rollouts')
    .option('--set <name=value>', 'simulate it with this setting: maxUnavailable=0 (repeatable)', repeatable);

export const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
