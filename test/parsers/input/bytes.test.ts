import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { logLine, read } from './fixtures.js';

const LINES = Array.from({ length: 3000 }, (_, index) => logLine(`é 🚀 ${index}`));
const TEXT = `${LINES.join('\n')}\n`;
const WHOLE = { contents: LINES, source: { lines: LINES.length, skipped: 0, truncated: false } };

/** A zstd frame of stored blocks, as Node has no compressor. */
function zstd(content: string | Buffer, windowLog = 17): Buffer {
  const bytes = Buffer.from(content);
  const parts: Buffer[] = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3])];
  for (let at = 0; at < bytes.length; at += 5000) {
    const [header, block] = [Buffer.alloc(3), bytes.subarray(at, at + 5000)];
    header.writeUIntLE((block.length << 3) | Number(at + 5000 >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

describe('encodings', () => {
  it.each([
    ['a byte-order mark', `\uFEFF${TEXT}`],
    ['CRLF', TEXT.replaceAll('\n', '\r\n')],
    ['CRLF converted twice', TEXT.replaceAll('\n', '\r\r\n')],
    ['CR', TEXT.replaceAll('\n', '\r')],
    ['UTF-16LE', utf16(`\uFEFF${TEXT}`)],
    ['UTF-16BE', utf16(`\uFEFF${TEXT}`).swap16()],

    ['UTF-16 in gzip in zstd', zstd(gzipSync(utf16(`\uFEFF${TEXT}`)))],
  ])('reads %s', async (_, content) => {
    expect(await read(content)).toMatchObject(WHOLE);
  });

  it('takes a CRLF that two chunks share as one ending', async () => {
    const { lines } = await read(`${logLine('one').padEnd(96 * 1024 - 1)}\r\n${logLine('two')}`);
    expect(lines).toEqual([1, 2]);
  });
});

describe.each([
  ['gzip', (text: string) => gzipSync(text)],
  ['zstd', (text: string) => zstd(text)],
])('%s', (_, pack) => {
  it('is read member after member', async () => {
    const middle = TEXT.indexOf('1500');
    expect(await read(Buffer.concat([pack(TEXT.slice(0, middle)), pack(TEXT.slice(middle))]))).toMatchObject(WHOLE);
  });

  it('keeps the whole lines before a cut, and accounts for the half one', async () => {
    const packed = pack(TEXT);
    const { source, contents } = await read(packed.subarray(0, packed.length / 2));
    expect(source.truncated).toBe(true);
    expect(contents.length).toBeGreaterThan(1000);
    expect(contents).toEqual(LINES.slice(0, contents.length));
    expect(contents.length + source.skipped).toBe(source.lines);
  });
});

describe('a bomb', () => {
  it('is refused by the window that it asks for', async () => {
    await expect(read(zstd(TEXT, 30))).rejects.toThrow('needs a zstd window of over 128 MiB');
  });
});
