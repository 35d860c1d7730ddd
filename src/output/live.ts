// The lines of `check --follow`, `watch` and `record`.
import type { LiveEvent } from '../core/live-event.js';
import { printable } from './printable.js';
import { painter } from './text/layout.js';

export function eventAsText({ time, workload, type, message, finding, health }: LiveEvent, colour: boolean): string {
  const paint = painter(colour);
  const text = printable(finding ? `${type}: ${message}` : message);
  const isBad = health?.status === 'down' || health?.status === 'degraded';
  const tone = (type === 'opened' && finding?.severity) || (isBad && 'error');
  return `${paint('faint', time ? `${time.slice(0, 19)}Z` : 'no time')} ${printable(workload)} ${tone ? paint(tone, text) : text}`;
}
