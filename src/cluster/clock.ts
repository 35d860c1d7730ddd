import type { Instant } from '../core/time.js';

/** To the microsecond, and never backwards. */
export const now = (): Instant => BigInt(Math.round((performance.timeOrigin + performance.now()) * 1000)) * 1000n;
