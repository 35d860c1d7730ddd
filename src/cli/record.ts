import type { Command } from 'commander';
import type { CheckOptions } from '../api/check.js';
import type { Awaited } from '../api/common/awaited.js';
import type { RecordOptions } from '../api/record.js';
import { InputError } from '../core/errors.js';
import { plural } from '../core/words.js';
import { type FormatOptions, printReport, withFormats } from './formats.js';
import { duration, examples, withCluster, withPolicy, withVersions } from './options.js';
import { complain } from './terminal.js';

type RecordFlags = Omit<RecordOptions, 'interrupt' | 'onNotice' | 'onProgress'> &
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
    .option('--timeout <duration>', 'give up after this long, which never passes: 15m', duration)
    .option('--check', 'then check the updates; requires the outcome completed by default');
  withFormats(withPolicy(withVersions(record)))
    .addHelpText(
      'after',
      examples(
        'rollout-replay record -n shop -o deploy.jsonl.gz --check -- kubectl apply -f app.yaml',
        'rollout-replay record -n shop -o deploy.jsonl.gz --check --for Rollout/web --image web:2 --timeout 30m',
        'rollout-replay record -A -l team=shop -o today.jsonl.gz',
      ),
    )
    .action(run);
}

async function run(command: string[], options: RecordFlags, self: Command): Promise<void> {
  if (options.image !== undefined && options.for === undefined)
    throw new InputError('--image needs --for, to say whose image it is: --for Deployment/web.');
  const idle = self.options.find(
    (option) =>
      OF_CHECK.includes(option.attributeName()) && self.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (idle && !options.check) throw new InputError(`${idle.long} has no effect without --check.`);

  const { record, gateOf, checkRecorded } = await import('../api/record.js');
  // A mistake in the policy is told before anything is deployed.
  const gate = options.check && (await gateOf(options));
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  const recorded = await record(command, {
    ...options,
    interrupt: interrupt.signal,
    onNotice: complain,
    onProgress: progressTeller(),
  });
  complain(`Wrote ${plural(recorded.lines, 'line')} to ${recorded.path}.`);
  if (gate) await printReport(await checkRecorded(recorded, { ...gate, onNotice: complain }), options);
  else if (recorded.trouble) throw new InputError(recorded.trouble);
}

/** A line for each change, which reads as well in a pipeline's log as on a terminal. */
function progressTeller(): (awaited: readonly Awaited[]) => void {
  const told = new Map<string, string>();
  return (awaited) => {
    for (const [workload, { progress, capacity }] of new Map(awaited.map((each) => [each.workload, each.latest]))) {
      if (!progress) continue;
      const revision = progress.revision ? ` revision ${progress.revision}` : '';
      const available = capacity.available === null ? '' : `, ${capacity.available} available`;
      const line = `${workload}${revision}: ${progress.outcome}${available}. ${progress.reason ?? ''}`.trim();
      if (told.get(workload) !== line) complain(line);
      told.set(workload, line);
    }
  };
}
