import type { Sink } from '../envelopes/unwrapper.js';
import type { Scanner } from '../formats/text.js';

export const FENCE = /^ {0,3}(?:`{3,9}|~{3,9}) ?[\w-]{0,20}\s*$/;
const HEAD_LINES = 200;

/** Markdown. Each block, and the prose between two, is scanned in the format that its own first lines show. */
export class FenceScanner implements Scanner {
  private head: { text: string; line: number }[] = [];
  private block: Scanner | null = null;
  private cut = false;

  constructor(
    private readonly choose: (head: string[]) => Scanner,
    private readonly sink: Sink,
  ) {}

  scan(text: string, line: number): void {
    if (FENCE.test(text)) {
      this.end();
      this.sink.skip('a Markdown fence', line);
    } else if (this.block) this.block.scan(text, line);
    else if (this.head.push({ text, line }) >= HEAD_LINES) this.scanner();
  }

  end(): boolean {
    if (this.scanner().end()) this.cut = true;
    this.block = null;
    return this.cut;
  }

  private scanner(): Scanner {
    this.block ??= this.choose(this.head.map(({ text }) => text));
    for (const { text, line } of this.head.splice(0)) this.block.scan(text, line);
    return this.block;
  }
}
