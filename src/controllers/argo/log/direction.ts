import type { Logged } from '../../../core/log-order.js';

/** Where lines share a time, a sync's patches and decisions follow its first line only if the log reads forwards. */
export function syncDirection(lines: readonly Logged[]): number {
  let score = 0;
  let boundary: Logged | undefined;
  let inner = 0;
  for (const line of lines) {
    const { fact } = line;
    const { type } = fact;
    if (type === 'sync-start' || type === 'sync-end') {
      if (boundary?.at === line.at && boundary.fact.type !== type) score += type === 'sync-end' ? inner : -inner;
      boundary = line;
      inner = 0;
    } else if (
      type === 'patch' ||
      type === 'resizing' ||
      (fact.type === 'marker' && fact.marker !== 'version' && !fact.copy)
    )
      inner++;
  }
  return score;
}
