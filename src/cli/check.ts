import { type Command, Option } from 'commander';
import type { CheckOptions } from '../api/check.js';
import { type FormatOptions, printReport, withFormats } from './formats.js';
import { eventPrinter, interruption, printAfterEvents } from './live.js';
import { examples, withInputs, withScope } from './options.js';
import { withProgress } from './progress.js';
import { complain } from './terminal.js';

type CheckFlags = CheckOptions & FormatOptions & { follow?: boolean };

export function register(program: Command): void {
  withFormats(withScope(withInputs(program.command('check'))))
    .summary('replay recorded rollouts and report what broke')
    .description(
      'Replay recorded rollouts, and report whether each service is up and what broke.\nExits 0 for pass, 1 for fail, and 2 if nothing could be judged.',
    )
    .addOption(
      new Option('-f, --follow', 'read a pipe or a growing file, and tell of what happens until Ctrl-C').conflicts(
        'db',
      ),
    )
    .addHelpText(
      'after',
      examples(
        'kubectl logs -n argo-rollouts -l app.kubernetes.io/name=argo-rollouts --tail=-1 --prefix | rollout-replay check -',
        'kubectl logs -n argo-rollouts deploy/argo-rollouts -f | rollout-replay check --follow -',
        'rollout-replay check incident/ --workload shop/cart',
        'rollout-replay check controller.log --spec rollout.yaml --format json',
        'rollout-replay check deploy.jsonl.gz --output junit=junit.xml --output sarif=rollout.sarif',
        'rollout-replay check --db history.duckdb --since 2026-03-01',
      ),
    )
    .action(async (inputs: string[], { format, output, all, follow, ...options }: CheckFlags) => {
      if (follow) {
        const { checkFollowing } = await import('../api/follow.js');
        const live = { interrupt: interruption(), onEvent: eventPrinter(format), onNotice: complain };
        return printAfterEvents(await checkFollowing(inputs, { ...options, ...live }), { format, output, all });
      }
      const { check } = await import('../api/check.js');
      const report = await withProgress((onProgress) => check(inputs, { ...options, onNotice: complain, onProgress }));
      await printReport(report, { format, output, all });
    });
}
