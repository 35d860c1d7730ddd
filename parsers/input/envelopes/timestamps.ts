// Which records get their envelope's time.
import type { JsonObject } from '../../../src/core/json.js';
import { type Instant, parseTime } from '../../../src/core/time.js';
import { isKlogLine, shapeOf } from '../shape.js';
import type { EnvelopeMeta } from './meta.js';
import { zoneNamed } from './zone.js';

/** Such a line takes its envelope's time only where the two agree, so a wrong one does no harm. */
const checksTime = (content: string | JsonObject): boolean =>
  typeof content === 'string'
    ? /^(?:time=|[A-Z]{4}\[\d{4}-)/.test(content)
    : shapeOf(content) === 'log-entry' && parseTime(content.time) !== null;

/** `onGuess` hears the first line, if any, whose time rests on taking UTC for a zone that nobody named. */
export function timestamper(
  timeZone: string | undefined,
  onGuess: (line: number) => void,
): (content: string | JsonObject, meta: EnvelopeMeta) => Instant | null {
  const zone = timeZone === undefined ? null : zoneNamed(timeZone);
  let guessed = false;
  return (content, { time, clock, line }) => {
    if (time === null || clock === 'sure') return time;
    if (clock === 'local' && zone) return zone(time);
    if (checksTime(content)) return time;
    // These are placed by their own times or by their neighbours', which a guess could only contradict.
    const shape = shapeOf(content);
    if (clock === 'printed' || isKlogLine(content) || shape === 'audit-event' || shape === 'timeline') return null;
    if (!guessed) onGuess(line);
    guessed = true;
    return time;
  };
}
