// The writes that a reconcile loop consists of, for the chart to draw.
import type { Frame } from '../../core/frame.js';
import { describeTarget, loopWritesIn } from '../../core/loop-writes.js';
import type { Finding } from '../../core/report.js';
import { compareTimes, parseTime } from '../../core/time.js';
import type { Point } from './data.js';

/** Looks up a frame's writes that belong to one of the loops among `findings`. */
export function flapsOf(findings: readonly Finding[]): (frame: Frame) => Point['flaps'] {
  const loops = findings
    .filter(({ rule }) => rule === 'reconcile-loop')
    .map(({ from, to, facts }) => ({ from: parseTime(from), to: parseTime(to), target: facts.target }));
  return (frame) => {
    const turning = loops.filter(
      ({ from, to }) => compareTimes(from, frame.at) <= 0 && (to === null || compareTimes(frame.at, to) <= 0),
    );
    if (!turning.length) return [];
    return loopWritesIn(frame)
      .map((write) => ({ target: describeTarget(write), value: write.value }))
      .filter(({ target }) => turning.some((loop) => loop.target === target));
  };
}
