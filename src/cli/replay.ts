import { type Command, Option } from 'commander';
import type { CheckOptions } from '../api/check.js';
import type { WhatIfOptions } from '../api/what-if.js';
import { printableJson } from '../output/printable.js';
import { whatIfAsText } from '../output/replay/simulation.js';
import { entriesAsText, stateAsText } from '../output/replay/text.js';
import { painter } from '../output/text/layout.js';
import { examples, withInputs, withScope, withWhatIf } from './options.js';
import { withProgress } from './progress.js';
import { complain, wantsColour } from './terminal.js';

interface ReplayFlags extends CheckOptions, WhatIfOptions {
  format: 'text' | 'json';
  at?: string;
  simulate?: boolean;
}

export function register(program: Command): void {
  withWhatIf(withScope(withInputs(program.command('replay'))))
    .summary('step through one workload’s history, or simulate a change')
    .description('Print one workload’s history: what the controller read, what its model decides, and what it wrote.')
    .option('--simulate', 'simulate it with nothing changed, to see how well the model fits')
    .addOption(
      new Option('--at <moment>', 'show the whole state at a time, a line or FILE:LINE').conflicts([
        'asVersion',
        'set',
        'simulate',
      ]),
    )
    .addOption(new Option('--format <format>', 'how to print it').choices(['text', 'json']).default('text'))
    .addHelpText(
      'after',
      examples(
        'rollout-replay replay controller.log --workload shop/cart',
        'rollout-replay replay controller.log --at 937',
        'rollout-replay replay controller.log --as-version 0.9.2',
        'rollout-replay replay audit.jsonl --set maxUnavailable=0 --set maxSurge=1',
      ),
    )
    .action(async (inputs: string[], options: ReplayFlags) => {
      process.stdout.write(await replay(inputs, options));
    });
}

async function replay(inputs: string[], { format, at, simulate: unchanged, ...options }: ReplayFlags): Promise<string> {
  const [{ stepThrough }, { changesOf, simulate }] = await Promise.all([
    import('../api/replay.js'),
    import('../api/what-if.js'),
  ]);
  const simulated = changesOf(options) ?? unchanged;
  const history = await withProgress((onProgress) =>
    stepThrough(inputs, { ...options, onNotice: complain, onProgress }),
  );
  const { workload, paths, frames } = history;
  const paint = painter(wantsColour());
  const json = (value: object): string => `${printableJson({ workload, ...value }, 2)}\n`;

  if (simulated) {
    const result = simulate(workload, frames, options);
    return format === 'json' ? json(result) : whatIfAsText(result, paint);
  }
  if (at !== undefined) {
    const state = history.stateAt(at);
    return format === 'json' ? json(state) : stateAsText(workload, state, paths, paint);
  }
  const entries = history.entries();
  return format === 'json' ? json({ entries }) : entriesAsText(workload, entries, paths, paint);
}
