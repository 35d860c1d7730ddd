import { hash } from 'node:crypto';

const MASKED = /^masked:[0-9a-f]{8}$/;

export function digestOfText(text: string): string {
  if (text === '' || MASKED.test(text)) return text;
  return `masked:${hash('sha256', text).slice(0, 8)}`;
}

/** YAML may hold as a number what the API holds as a string. Anything but a scalar stays. */
export const digest = (value: unknown): unknown =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
    ? digestOfText(String(value))
    : value;
