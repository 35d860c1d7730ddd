import { expect, test } from 'vitest';
import { codeBlock, markdownTable, markdownText } from '../../src/output/markdown-text.js';

test.each([
  ['<b>[a](b)</b>', '\\<b\\>\\[a\\](b)\\</b\\>'],
  ['1. first\n# second', '1\\. first \\# second'],
  ['see https://example.com', 'see https\\://example.com'],
  ['14.1s, 9→6', '14.1s, 9→6'],
])('%j stays text', (text, expected) => expect(markdownText(text)).toBe(expected));

test('no text ends a cell or a block', () => {
  expect(markdownTable([['a'], ['b|c']])).toBe('| a |\n| --- |\n| b\\|c |');
  expect(codeBlock(['```'])).toBe('````text\n```\n````');
});
