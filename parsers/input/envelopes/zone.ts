// Times that name no zone.
import { InputError } from '../../../src/core/errors.js';
import { type Instant, SECOND } from '../../../src/core/time.js';

/** Takes a wall clock's time that was read as UTC, and gives the moment when the zone's clocks showed it. */
export type Zone = (wall: Instant) => Instant;

const OFFSET = /^(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$/i;

function offsetOf(text: string): Instant | null {
  const [, sign, hours, minutes = 0] = OFFSET.exec(text) ?? [];
  return sign ? BigInt(`${sign}${Number(hours) * 3600 + Number(minutes) * 60}`) * SECOND : null;
}

export function zoneNamed(name: string): Zone {
  const fixed = offsetOf(name);
  if (fixed !== null) return (wall) => wall - fixed;
  const format = formatIn(name);
  const offsetAt = (at: Instant): Instant =>
    offsetOf(format.formatToParts(Number(at / 1_000_000n)).at(-1)?.value ?? '') ?? 0n;
  let last = { minute: -1n, offset: 0n };
  return (wall) => {
    const minute = wall / (60n * SECOND);
    // The first answer can be from the wrong side of a change of the clocks.
    if (minute !== last.minute) last = { minute, offset: offsetAt(wall - offsetAt(wall)) };
    return wall - last.offset;
  };
}

function formatIn(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    throw new InputError(
      `--time-zone ${timeZone} is not known; give a name such as Europe/Berlin, or an offset such as +02:00.`,
    );
  }
}
