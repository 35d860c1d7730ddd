import type { Command } from 'commander';
import type { CheckOptions } from '../api/check.js';
import type { RecordOptions } from '../api/record.js';
import { InputError } from '../core/errors.js';
import { plural } from '../core/words.js';
import { eventAsText } from '../output/live.js';
import { type FormatOptions, printReport, withFormats } from './formats.js';
import { interruption } from './live.js';
import { duration, examples, repeatable, withCluster, withPolicy, withVersions } from './options.js';
import { complain } from './terminal.js';

type RecordFlags = Omit<RecordOptions, 'interrupt' | 'onNotice' | 'onEvent' | 'policy'> &
  Omit<CheckOptions, 'namespace'> &
  FormatOptions & { check?: boolean };

/** Options that would silently do nothing without `--check`. */
const OF_CHECK = ['format', 'output', 'failOn', 'minAvailable', 'requireOutcome', 'requireWorkload', 'config'];

export function register(program: Command): void {
  const record = program
    .command('record')
    .summary('record a rollout from a cluster, and gate on it')
    .description(
      'Watch a cluster, run the command, and record until its updates have settled\nor wait for a person. With no command and no --for, record until Ctrl-C.',
    )
    .usage('[options] [-- command...]')
    .argument('[command...]', 'what makes the change, after --')
    .requiredOption('-o, --out <file>', 'the recording: gzip JSON lines');
  withCluster(record)
    .option('-l, --selector <labels>', 'only the workloads with these labels, and what hangs on them')
    .option('--for <workload>', 'wait for an update of this workload, and judge only it: Rollout/web')
    .option('--image <ref>', 'with --for: the update to this image, even if it has begun')
    .option(
      '--only-in <file>',
      'wait for the workloads of these manifests, and judge only them (repeatable)',
      repeatable,
    )
    .option('--allow-no-change', 'pass a run with no update, if the workloads are healthy')
    .option('--soak <duration>', 'go on watching this long after all is at rest: 2m', duration)
    .option('--fail-fast', 'stop at the first error, or at a blocker that lasts')
    .option('--timeout <duration>', 'give up after this long, which never passes: 15m', duration)
    .option('--check', 'then check the updates; by default they have to complete');
  withFormats(withPolicy(withVersions(record)))
    .addHelpText(
      'after',
      examples(
        'rollout-replay record -n shop -o deploy.jsonl.gz --check -- kubectl apply -f app.yaml',
        'rollout-replay record -n shop -o deploy.jsonl.gz --check --only-in app.yaml --allow-no-change --fail-fast --soak 2m -- kubectl apply -f app.yaml',
        'rollout-replay record -n shop -o deploy.jsonl.gz --check --for Rollout/web --image web:2 --timeout 30m',
        'rollout-replay record -A -l team=shop -o today.jsonl.gz',
      ),
    )
    .action(run);
}

async function run(command: string[], options: RecordFlags, self: Command): Promise<void> {
  if (options.image !== undefined && options.for === undefined)
    throw new InputError('--image needs --for, to say whose image it is: --for Deployment/web.');
  if (options.soak !== undefined && !command.length && options.for === undefined && !options.onlyIn)
    throw new InputError('--soak needs an update to wait for: give a command, --for or --only-in.');
  const idle = self.options.find(
    (option) =>
      OF_CHECK.includes(option.attributeName()) && self.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (idle && !options.check) throw new InputError(`${idle.long} has no effect without --check.`);

  const [{ record }, { gateOf, checkRecorded }] = await Promise.all([
    import('../api/record.js'),
    import('../api/gate/judge.js'),
  ]);
  const gate = await gateOf(options.check || options.failFast ? options : { ...options, policy: undefined });
  const recorded = await record(command, {
    ...options,
    policy: gate.policy,
    interrupt: interruption(),
    onNotice: complain,
    onEvent: (event) => complain(eventAsText(event, false)),
  });
  complain(`Wrote ${plural(recorded.lines, 'line')} to ${recorded.path}.`);
  if (options.check) await printReport(await checkRecorded(recorded, gate, complain), options);
  else if (recorded.trouble) throw new InputError(recorded.trouble);
}
