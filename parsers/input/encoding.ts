import { StringDecoder } from 'node:string_decoder';
import type { Source } from '../../src/core/record.js';
import { readBytes } from './bytes.js';
import { refuseBinary } from './wrong-files.js';

/** `\r\r\n` is what comes of converting a file twice. */
const LINE_END = /\r{1,2}\n|\r/g;

/** The text of a source, with no byte-order mark, and with `\n` for every kind of line ending. */
export async function* readText(source: Source): AsyncGenerator<string> {
  let decoder: ByteDecoder | undefined;
  /** Carriage returns whose line feed may be in the next chunk. */
  let held = '';
  for await (const chunk of readBytes(source)) {
    const first = !decoder;
    decoder ??= decoderFor(chunk);
    let text = held + decoder.write(chunk);
    if (first) {
      refuseBinary(source.path, chunk, text);
      text = text.replace(/^\uFEFF/, '');
    }
    held = /\r*$/.exec(text.slice(-2))?.[0] ?? '';
    yield text.includes('\r') ? text.slice(0, text.length - held.length).replace(LINE_END, '\n') : text;
  }
  yield held.replace(LINE_END, '\n') + (decoder?.end() ?? '');
}

interface ByteDecoder {
  write(bytes: Buffer): string;
  end(): string;
}

function decoderFor(head: Buffer): ByteDecoder {
  const encoding = utf16Of(head);
  if (!encoding) return new StringDecoder();
  const decoder = new TextDecoder(encoding);
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** PowerShell writes UTF-16. Where the mark has been lost, every other byte is still zero. */
function utf16Of([a, b, c, d]: Buffer): string | null {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  return (a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d) ? 'utf-16be' : null;
}
