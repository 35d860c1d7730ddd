// Which frames a page keeps when there is no room for all.
import { scan } from '../../core/collections.js';
import type { Frame } from '../../core/frame.js';
import type { Finding } from '../../core/report.js';
import { parseTime } from '../../core/time.js';

interface WorkloadFrames {
  frames: readonly Frame[];
  findings: readonly Finding[];
}

/** In frames: how far off an error's surroundings may be, and still go before the lesser thing itself. */
const HANDICAP = { error: 0, warning: 20, note: 40, ending: 40 };

/** Each frame's distance, in frames, from the nearest line of evidence or else from the record's end. */
function distances({ frames, findings }: WorkloadFrames): number[] {
  const far = frames.map((_, i) => HANDICAP.ending + frames.length - 1 - i);
  for (const { severity, evidence } of findings)
    for (const { time, record } of evidence) {
      const at = parseTime(time);
      const i = frames.findIndex((frame) => (at === null ? frame.ref.record >= record : (frame.at ?? 0n) >= at));
      if (i >= 0) far[i] = Math.min(far[i] ?? Infinity, HANDICAP[severity]);
    }
  const spread = (values: number[]): number[] =>
    scan(values, Infinity, (reach, value) => Math.min(value, reach + 1)).reverse();
  return spread(spread(far));
}

/** At most `room` frames of all the workloads together. In a tie, the earlier workload wins. */
export const nearestToFindings = (histories: readonly WorkloadFrames[], room: number): Set<Frame> =>
  new Set(
    histories
      .flatMap((history) => {
        const far = distances(history);
        return history.frames.map((frame, i) => ({ frame, distance: far[i] ?? Infinity }));
      })
      .sort((a, b) => a.distance - b.distance)
      .slice(0, room)
      .map(({ frame }) => frame),
  );
