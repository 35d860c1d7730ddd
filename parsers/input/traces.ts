// A message with a stack trace, whose `\n` a viewer has turned into line breaks.
import type { Sink } from './payloads.js';
import type { Postmark } from './postmark.js';
import { endsInMessage } from './shape.js';

const MAX_LINES = 2000;

export const rejoined = (lines: readonly string[]): string => lines.map((line) => line.trimEnd()).join('\\n');

/** Holds a log line that ends within its message, until that is closed or another record comes. */
export class Traces {
  private open: { text: string; mark: Postmark }[] = [];

  constructor(private readonly sink: Sink) {}

  begin(text: string, mark: Postmark): void {
    this.end();
    this.open.push({ text, mark });
  }

  /** False if no line is waiting for more. */
  add(text: string, mark: Postmark): boolean {
    const [first] = this.open;
    if (!first) return false;
    this.open.push({ text, mark });
    if (!endsInMessage(` msg="${text}`) && /"(?: \w+=|\s*$)/.test(text)) {
      this.sink.payload(rejoined(this.open.splice(0).map(({ text }) => text)), first.mark);
    } else if (this.open.length > MAX_LINES) this.end();
    return true;
  }

  /** The line was cut after all. */
  end(): void {
    if (this.open.length === 0) return;
    for (const [index, { text, mark }] of this.open.splice(0).entries()) {
      if (index === 0) this.sink.payload(text, mark);
      else this.sink.skip('text after a line that is cut', mark.line);
    }
  }
}
