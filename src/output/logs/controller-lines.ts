// A controller's log as a person reads it.
import { changesBetween, clearedBy } from '../../core/changes.js';
import { type JsonObject, mergePatch } from '../../core/json.js';
import { type ControllerLine, LEVELS } from '../../core/log-line.js';
import { refOf } from '../../core/record.js';
import { type Instant, later, secondsBetween } from '../../core/time.js';
import type { DescribedRecord } from './line.js';

/** The copies of a line are printed within moments of each other. */
const COPY_SECONDS = 5;

/** Tells whether a line only repeats a recent one of another form. Events are paired one to one, as they can recur. */
function copySpotter(): (line: ControllerLine) => boolean {
  const unpaired = new Map<string, ControllerLine[]>();
  let errors: ControllerLine[] = [];
  return (line) => {
    const { at, level, subject, message, copy } = line;
    const isRecent = (other: ControllerLine): boolean => secondsBetween(other.at, at) <= COPY_SECONDS;
    if (copy === 'klog') return errors.some((error) => isRecent(error) && error.message.endsWith(message));
    if (level === 'error') errors = [...errors.slice(-9), line];
    if (!copy) return false;
    const key = `${subject} ${message}`;
    const waiting = (unpaired.get(key) ?? []).filter(isRecent);
    const paired = waiting[0] !== undefined && waiting[0].copy !== copy;
    unpaired.set(key, paired ? waiting.slice(1) : [...waiting, line]);
    return paired;
  };
}

/** Is given the lines in the order of writing. Each status patch is told as the change that it makes. */
export function lineDescriber(): (line: ControllerLine) => DescribedRecord {
  const statuses = new Map<string, JsonObject>();
  const isCopy = copySpotter();
  let at: Instant | null = null;
  return (line) => {
    const { level, subject, message, patch, copy } = line;
    // klog gives no time that can be used.
    at = later(at, later(line.at, line.clock));
    if (!patch) {
      const matters = LEVELS[level] >= LEVELS.warn || copy === 'event' || copy === 'echo' || line.informative;
      return { ...refOf(line), at, level, subject, message, routine: isCopy({ ...line, at }) || !matters };
    }
    const before = statuses.get(subject) ?? {};
    const after = mergePatch(before, patch);
    statuses.set(subject, after);
    const changes = [...changesBetween(before, after), ...clearedBy(patch, before)];
    return {
      ...refOf(line),
      at,
      level,
      subject,
      message: `Patched: ${changes.join(', ') || 'only bookkeeping'}`,
      routine: !changes.length,
    };
  };
}
