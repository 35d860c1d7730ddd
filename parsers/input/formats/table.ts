import { CsvError, parse } from 'csv-parse/sync';
import { DAMAGE, MAX_RECORD } from '../../../src/core/limits.js';
import { metaOfFields, metaOfLine } from '../envelopes/meta.js';
import type { Unwrapper } from '../envelopes/unwrapper.js';
import { SEPARATOR_LINE, type TableLayout } from './table-layout.js';
import { type TableColumn, columnOf, rowOf, unnamedRowOf } from './table-rows.js';
import type { Scanner } from './text.js';

/** CSV and its kin. Each row is parsed by itself, so one that is cut costs no other. */
export class TableScanner implements Scanner {
  private columns: TableColumn[] | null = null;
  /** A row that has stopped within a quoted cell. */
  private open: { text: string; line: number } | null = null;

  constructor(
    private readonly unwrapper: Unwrapper,
    private readonly layout: TableLayout,
  ) {}

  scan(text: string, line: number): void {
    const { open } = this;
    if (!open) return this.row(text, line);

    // Within a cell quotes come in pairs, and the one that closes it comes before a delimiter.
    const unpaired = text.replaceAll('""', '');
    const quote = unpaired.indexOf('"');
    if (quote >= 0 && (unpaired[quote + 1] ?? this.layout.delimiter) !== this.layout.delimiter) {
      this.abandon();
      return this.row(text, line);
    }
    open.text += `\n${text}`;
    if (open.text.length > MAX_RECORD) {
      this.open = null;
      this.unwrapper.sink.skip(DAMAGE.recordTooLarge, open.line);
    } else if (quote >= 0) this.row(open.text, open.line);
  }

  end(): boolean {
    const cut = this.open !== null;
    if (cut) this.unwrapper.sink.skip(DAMAGE.cutRow, this.open?.line ?? 0);
    return cut;
  }

  private row(text: string, line: number): void {
    const cells = this.cellsOf(text);
    this.open = cells ? null : { text, line };
    if (!cells || cells.every((cell) => !cell.trim()) || SEPARATOR_LINE.test(text)) return;

    const { header } = this.layout;
    if (text.trimEnd() === header) {
      this.columns = cells.map(columnOf);
    } else if (header !== null && (!this.columns || cells.slice(this.columns.length).some(Boolean))) {
      // A title, or a line whose delimiters nobody quoted.
      this.unwrapper.line(text, metaOfLine(line));
    } else {
      const row = this.columns ? rowOf(cells, this.columns) : unnamedRowOf(cells);
      this.unwrapper.document(row, metaOfFields(row, metaOfLine(line)));
    }
  }

  /** Null if a quoted cell is still open. */
  private cellsOf(text: string): string[] | null {
    try {
      return parse(text, { delimiter: this.layout.delimiter, record_delimiter: '\n', relax_quotes: true })[0] ?? [];
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      return error.code === 'CSV_QUOTE_NOT_CLOSED' ? null : [text];
    }
  }

  /** A paste often loses the closing quote and nothing else. */
  private abandon(): void {
    const { text = '', line = 0 } = this.open ?? {};
    this.open = null;
    text.split('\n').forEach((piece, index) => piece.trim() && this.unwrapper.line(piece, metaOfLine(line + index)));
  }
}
