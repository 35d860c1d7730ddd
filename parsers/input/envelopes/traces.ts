// A message with a stack trace, whose `\n` a viewer has turned into line breaks.
import { endsInMessage } from '../shape.js';
import type { EnvelopeMeta } from './meta.js';
import type { Sink } from './unwrapper.js';

const MAX_LINES = 2000;

export const rejoined = (lines: readonly string[]): string => lines.map((line) => line.trimEnd()).join('\\n');

/** Holds a log line that ends within its message, until that is closed or another record comes. */
export class Traces {
  private open: { text: string; meta: EnvelopeMeta }[] = [];

  constructor(private readonly sink: Sink) {}

  begin(text: string, meta: EnvelopeMeta): void {
    this.end();
    this.open.push({ text, meta });
  }

  /** False if no line is waiting for more. */
  add(text: string, meta: EnvelopeMeta): boolean {
    const [first] = this.open;
    if (!first) return false;
    this.open.push({ text, meta });
    if (!endsInMessage(` msg="${text}`) && /"(?: \w+=|\s*$)/.test(text)) {
      this.sink.payload(rejoined(this.open.splice(0).map(({ text }) => text)), first.meta);
    } else if (this.open.length > MAX_LINES) this.end();
    return true;
  }

  /** The line was cut after all. */
  end(): void {
    if (this.open.length === 0) return;
    for (const [index, { text, meta }] of this.open.splice(0).entries()) {
      if (index === 0) this.sink.payload(text, meta);
      else this.sink.skip('text after a line that is cut', meta.line);
    }
  }
}
