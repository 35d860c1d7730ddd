import type { Batch } from '../../parsers/read.js';
import { now } from '../cluster/clock.js';
import { InputError } from '../core/errors.js';
import type { LiveEvent } from '../core/live-event.js';
import type { Source } from '../core/record.js';
import type { Report } from '../core/report.js';
import type { Instant } from '../core/time.js';
import { type CheckOptions, checkWith, policyOf } from './check.js';
import { keepLooking, lastNews, liveEngine } from './common/live.js';
import { duringScope, inScope } from './common/scope.js';

export interface LiveCheckOptions extends CheckOptions {
  /** The user's Ctrl-C. */
  interrupt: AbortSignal;
  onEvent: (event: LiveEvent) => void;
}

/** `check` on a pipe or a growing file, which tells of what happens as it is read. */
export async function checkFollowing(inputs: readonly string[], options: LiveCheckOptions): Promise<Report> {
  if (inputs.length !== 1) throw new InputError('--follow takes one file, or - for a pipe. Manifests go after --spec.');
  const sources: Source[] = [];
  const engine = liveEngine(sources, {
    ...options,
    policy: await policyOf(options),
    inScope: (id) => inScope(id, options),
  });
  const during = duringScope(options);
  const tell = (events: LiveEvent[]): void =>
    events.filter(({ time }) => during({ from: time, to: time })).forEach(options.onEvent);

  // The records' clock need not be this machine's, so time goes on from the latest of them.
  let latest: { at: Instant; read: Instant } | null = null;
  const clock = (): Instant | null => latest && latest.at + now() - latest.read;

  function onBatch({ source, items }: Batch): void {
    if (!sources.includes(source)) sources.push(source);
    for (const { observations } of items) for (const observation of observations) engine.add(observation);
    if (source.end !== null && source.end !== latest?.at) latest = { at: source.end, read: now() };
  }

  const done = new AbortController();
  const checked = checkWith(inputs, { ...options, follow: { stop: options.interrupt, onBatch } }, {}).finally(() =>
    done.abort(),
  );
  const [report] = await Promise.all([checked, keepLooking(() => tell(engine.look(clock())), done.signal)]);
  tell(lastNews(engine, sources.at(-1)?.end ?? null));
  return report;
}
