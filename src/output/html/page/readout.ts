// The values under the pointer.
import type { Labelled, Point, Section } from '../data.js';
import { timeAt } from './axis.js';
import { element, fill, terms } from './dom.js';
import { serviceInWords } from './marks.js';

/** In pixels, between the pointer and the box. */
const GAP = 14;

/** Pods outlive the write that removes them. */
const podsOf = ({ available, size }: Point['groups'][number]): string =>
  (available ?? 0) > (size ?? Infinity) ? `${available}, scaled to ${size}` : `${available ?? '?'} of ${size ?? '?'}`;

function valuesAt({ points, whatIf }: Section, t: number, end: number): Labelled[] {
  const index = points.findLastIndex((point) => point.t <= t);
  const point = points[index];
  const simulated = whatIf?.simulated.levels.findLast(({ seconds }) => whatIf.t + seconds <= t);
  if (!point || points[index + 1]?.afterGap || t > end)
    return simulated ? [['simulated', `${simulated.available}`]] : [];
  const { available, floor, groups, services, weight, flaps } = point;
  const values: (readonly [string, string | number | null | undefined])[] = [
    ['available', available],
    ['floor', floor],
    ['simulated', simulated?.available],
    ...groups.map((group) => [`${group.name} pods`, podsOf(group)] as const),
    ...services.map((service) => [`${service.name} Service`, serviceInWords(service)] as const),
    ['weight', weight === null || services.length ? null : `${weight}%`],
    ...flaps.map(({ value }) => ['written', value || 'nothing'] as const),
  ];
  return values.flatMap(([label, value]): Labelled[] => (value == null ? [] : [[label, String(value)]]));
}

export interface Readout {
  element: HTMLElement;
  /** `x` is in pixels from the chart's left edge. */
  show(t: number, x: number): void;
  hide(): void;
}

export function readoutOf(section: Section, end: number): Readout {
  const box = element('div', 'readout');
  return {
    element: box,
    show(t, x) {
      fill(box, element('strong', '', timeAt(t, section.origin)), terms(valuesAt(section, t, end)));
      const fits = x + GAP + box.offsetWidth < (box.parentElement?.clientWidth ?? 0);
      box.style.left = `${Math.max(0, fits ? x + GAP : x - GAP - box.offsetWidth)}px`;
    },
    hide: () => fill(box),
  };
}
