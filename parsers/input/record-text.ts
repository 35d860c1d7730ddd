// A record's content as the store keeps it. No log line starts with a brace, so the text says which it was.
import type { JsonObject } from '../../src/core/json.js';
import type { InputRecord } from '../../src/core/record.js';

export const recordText = ({ content }: Pick<InputRecord, 'content'>): string =>
  typeof content === 'string' ? content : JSON.stringify(content);

export const contentOf = (text: string): string | JsonObject =>
  text.startsWith('{') ? (JSON.parse(text) as JsonObject) : text;
