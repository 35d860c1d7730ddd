import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import type { Cell } from '../../src/core/rows.js';
import { ROW_FORMATS, type RowFormat } from '../../src/output/rows.js';

const print = (format: RowFormat, columns: string[], ...batches: Cell[][][]): Promise<string> =>
  text(Readable.from(ROW_FORMATS[format]({ columns, batches: Readable.from(batches) })));

test('a table aligns text left and numbers right', async () => {
  expect(await print('table', ['name', 'pods'], [['checkout', 7]], [[null, 12n]])).toBe(
    'name      pods\n--------  ----\ncheckout     7\nNULL        12\n(2 rows)\n',
  );
});

test('JSON is one array across batches, with every digit', async () => {
  expect(await print('json', ['n'], [[9007199254740993n]], [[[{ a: 1n }]]])).toBe(
    '[\n{"n":9007199254740993},\n{"n":[{"a":1}]}\n]\n',
  );
});

test('no rows still make a result', async () => {
  expect(JSON.parse(await print('json', ['n']))).toEqual([]);
  expect(await print('csv', ['n'])).toBe('n\n');
  expect(await print('table', ['n'])).toBe('n\n-\n(0 rows)\n');
});

test('CSV quotes what needs it, and neutralises formulas but not numbers', async () => {
  const row = ['=1+1', ' @x', '-2', -2, 'a,"b"\nc', '', null];
  expect(await print('csv', ['+sum'], [row])).toBe(`'+sum\n'=1+1,' @x,'-2,-2,"a,""b""\nc","",\n`);
});

test.each(['table', 'json', 'csv', 'markdown'] as const)('%s lets no control character through', async (format) => {
  const hostile = 'a\x1b[2J\x9b\x7f\r\u202e';
  expect(await print(format, [hostile], [[hostile]])).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
});

test('JSON escapes those characters and loses none', async () => {
  expect(JSON.parse(await print('json', ['t'], [['\x1b\x9b\u202e']]))).toEqual([{ t: '\x1b\x9b\u202e' }]);
});

test('Markdown shows markup as text', async () => {
  const row = ['a|b\n<img> [x](http://y) _*z*_ `c` \\', null];
  expect(await print('markdown', ['max_surge', 'n'], [row])).toBe(
    '| max_surge | n |\n| --- | --- |\n| a\\|b \\<img\\> \\[x\\](http\\://y) \\_\\*z\\*\\_ \\`c\\` \\\\ |  |\n',
  );
});
