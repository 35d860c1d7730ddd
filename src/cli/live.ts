// How the commands that go on until Ctrl-C print.
import type { LiveEvent } from '../core/live-event.js';
import type { Report } from '../core/report.js';
import { eventAsText } from '../output/live.js';
import { printableJson } from '../output/printable.js';
import { type FormatOptions, printReport } from './formats.js';
import { complain, wantsColour } from './terminal.js';

/** A second Ctrl-C ends the process at once. */
export function interruption(): AbortSignal {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  return interrupt.signal;
}

/** Beside a format that is one document, the events go to stderr. */
export const eventPrinter =
  (format: FormatOptions['format']) =>
  (event: LiveEvent): void => {
    if (format === 'json') process.stdout.write(`${printableJson(event)}\n`);
    else if (format === 'text') process.stdout.write(`${eventAsText(event, wantsColour())}\n`);
    else complain(eventAsText(event, false));
  };

/** In JSON the report too takes one line. */
export async function printAfterEvents(report: Report, options: FormatOptions): Promise<void> {
  if (options.format === 'text') process.stdout.write('\n');
  await printReport(report, options, options.format === 'json' ? `${printableJson(report)}\n` : undefined);
}
