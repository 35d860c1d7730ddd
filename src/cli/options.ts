import { existsSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../core/errors.js';
import { DAY, SECOND, parseDuration } from '../core/time.js';
import { SEVERITIES } from '../core/verdict.js';

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const timeZone = (): Option =>
  new Option('--time-zone <zone>', 'the zone of times in files that name none: Europe/Berlin, +02:00 (default: UTC)');

export const spec = (): Option =>
  new Option('--spec <file>', 'manifests that give the settings as first applied (repeatable)').argParser(repeatable);

/** What every command that replays takes. All of them show findings, so all follow the policy. */
export const withInputs = (command: Command): Command =>
  withVersions(withPolicy(command))
    .argument('[inputs...]', 'files or folders, compressed or not; - is stdin')
    .option('--db <file>', 'read the records that ingest stored')
    .option('--cluster <name>', 'only this cluster of the database; files are taken to be from it')
    .addOption(spec())
    .addOption(timeZone());

export const withVersions = (command: Command): Command =>
  command
    .option('--argo-version <version>', 'the controller’s version, instead of inferring it')
    .option('--kubernetes-version <version>', 'the cluster’s version, instead of inferring it');

/** As in kubectl. */
export const withCluster = (command: Command): Command =>
  command
    .option('--kubeconfig <file>', 'instead of KUBECONFIG or ~/.kube/config')
    .option('--context <name>', 'instead of the kubeconfig’s current context')
    .option('--as <user>', 'impersonate this user or service account')
    .option('--as-group <group>', 'with --as: and this group (repeatable)', repeatable)
    .option('-n, --namespace <name>', 'instead of the context’s namespace')
    .addOption(new Option('-A, --all-namespaces', 'every namespace').conflicts('namespace'));

/** A timer holds no more. */
const LONGEST_DAYS = 24;

/** In seconds. */
export function duration(text: string): number {
  const seconds = parseDuration(text);
  if (!seconds || seconds > LONGEST_DAYS * Number(DAY / SECOND))
    throw new InvalidArgumentError(`Write it as 90s or 15m, up to ${LONGEST_DAYS}d.`);
  return seconds;
}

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

const POLICY_FILES = ['yaml', 'yml', 'json'].map((ending) => `rollout-replay.config.${ending}`);

function policyFileHere(): string | undefined {
  const found = POLICY_FILES.filter((name) => existsSync(name));
  if (found.length > 1) throw new InputError(`Found ${found.join(' and ')}. Keep one, or choose with --config.`);
  return found[0];
}

/** The action's options get `policy`: the file that was named or found, if any. */
export const withPolicy = (command: Command): Command =>
  command
    .option('--config <file>', 'the policy (default: rollout-replay.config.yaml, .yml or .json, if it is here)')
    .option('--no-config', 'read no policy file')
    .addOption(
      new Option('--fail-on <severity>', 'the mildest severity that fails (default: error)').choices(SEVERITIES),
    )
    .option('--min-available <pods>', 'require this many available pods, or this share of the replicas: 90%')
    .option(
      '--require-outcome <outcome>',
      'require every update to end so: completed (repeatable, or with commas)',
      (value: string, earlier: string[] = []) => [...earlier, ...value.split(',')],
    )
    .option('--require-workload <pattern>', 'require this workload to be there and be judged (repeatable)', repeatable)
    .hook('preAction', (self) => {
      const { config = policyFileHere() } = self.opts<{ config?: string | false }>();
      if (config !== false) self.setOptionValue('policy', config);
    });

export const withWhatIf = (command: Command): Command =>
  command
    .option('--as-version <version>', 'simulate it as this release of Argo Rollouts')
    .option('--set <name=value>', 'simulate it with this setting: maxUnavailable=0 (repeatable)', repeatable);

export const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
