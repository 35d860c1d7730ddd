import type { Progress } from '../../parsers/read.js';

/** Short work shows nothing. */
const QUIET_MS = 500;
const REDRAW_MS = 100;
const BAR_WIDTH = 30;
const ERASE_LINE = '\r\x1b[K';

let drawn = false;

/** Makes room for other output. The bar comes back with the next step. */
export function eraseProgress(): void {
  if (drawn) process.stderr.write(ERASE_LINE);
  drawn = false;
}

export function progressLine({ stage, done, total }: Progress): string {
  const count = (n: number): string => (stage === 'reading' ? (n / 1e6).toFixed(1) : String(n));
  const [label, unit] = stage === 'reading' ? ['Reading', 'MB'] : ['Replaying', 'workloads'];
  if (!total) return `${label} ${count(done)} ${unit}`;
  const filled = Math.floor(Math.min(1, done / total) * BAR_WIDTH);
  return `${label} ${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${count(done)} of ${count(total)} ${unit}`;
}

/** Shows a bar on stderr for as long as the work lasts, if that is a terminal. */
export async function withProgress<T>(work: (onProgress?: (progress: Progress) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return work();
  let due = performance.now() + QUIET_MS;
  let shown: Progress['stage'] | undefined;
  return work((progress) => {
    // A new stage is drawn at once, as its first step may be a long one.
    if (performance.now() < due && (shown ?? progress.stage) === progress.stage) return;
    due = performance.now() + REDRAW_MS;
    shown = progress.stage;
    drawn = true;
    process.stderr.write(ERASE_LINE + progressLine(progress).slice(0, (process.stderr.columns || 80) - 1));
  }).finally(eraseProgress);
}
