// What each lane under the plots holds.
import { uniqueBy } from '../../../core/collections.js';
import { plural } from '../../../core/words.js';
import { type Lane, type PageFinding, type Point, type Section, keyOf } from '../data.js';

export interface Mark {
  point: number;
  t: number;
  /** Set for what lasts. */
  until?: number;
  text: string;
  /** Shorter texts that keep its numbers, longest first. */
  briefs?: string[];
  bad: boolean;
  /** How much of the lane's height it fills, per cent. */
  level?: number;
  cited?: Cited;
}

export type Cited = PageFinding['evidence'][number];

export interface MarkLane {
  name: string;
  /** Causes take a row each where their labels would overlap. */
  look: 'plain' | 'causes' | 'service';
  marks: Mark[];
}

/** `canary 9→6` and `9→6`, if the text holds such a change. */
const changeIn = (text: string): string[] | undefined => /^.*?(\d+→\d+)/.exec(text)?.slice();

/** One mark for each run of points that read the same. */
function stretches(
  points: readonly Point[],
  end: number,
  read: (point: Point) => Pick<Mark, 'text' | 'briefs' | 'bad' | 'level'> | null,
): Mark[] {
  const readings = points.map(read);
  const starts = [...points.entries()].filter(
    ([i, { afterGap }]) => afterGap || readings[i]?.text !== readings[i - 1]?.text,
  );
  return starts.flatMap(([point, { t }], i) => {
    const [next, following] = starts[i + 1] ?? [points.length];
    const until = following?.afterGap ? points[next - 1]?.t : following?.t;
    const reading = readings[point];
    return reading ? { point, t, until: until ?? end, ...reading } : [];
  });
}

export function serviceInWords({ share, available, needed }: Point['services'][number]): string {
  if (available === null) return `${share}%`;
  return `${share}% · ${available < needed ? `${available} of ${plural(needed, 'pod')}` : plural(available, 'pod')}`;
}

/** None if their pods are never counted: the weight then says all. */
export function servicesOf(points: readonly Point[]): string[] {
  const all = points.flatMap(({ services }) => services);
  const used = all.filter(({ share }) => share !== 0).map(({ name }) => name);
  return all.some(({ available }) => available !== null) ? [...new Set(used)] : [];
}

const serviceLane = (points: readonly Point[], end: number, name: string): MarkLane => ({
  name,
  look: 'service',
  marks: stretches(points, end, ({ services }) => {
    const service = services.find((each) => each.name === name);
    if (!service) return null;
    const { share, available, needed, short } = service;
    const lack = `${available}/${needed}`;
    const briefs = available !== null && available < needed ? [`${share}% · ${lack}`, lack] : [`${share}%`];
    return { text: serviceInWords(service), briefs, bad: short, level: share };
  }),
});

/** The lines that the findings name as causes, in order. */
export function causesOf({ findings, points }: Section): (Mark & { cited: Cited })[] {
  const evidence = findings.flatMap((finding) => (finding.ignored === null ? finding.evidence : []));
  return uniqueBy(
    evidence.filter(({ role }) => role === 'cause'),
    keyOf,
  )
    .flatMap((cited) => {
      const { point, shows } = cited;
      return point === null
        ? []
        : { point, t: points[point]?.t ?? 0, text: shows, briefs: changeIn(shows), bad: true, cited };
    })
    .sort((a, b) => a.point - b.point);
}

export function markLanes(section: Section, end: number): MarkLane[] {
  const { points } = section;
  const causes = causesOf(section);
  const causal = new Set(causes.map(({ cited }) => keyOf(cited)));
  const events = (wanted: Lane): Mark[] =>
    points.flatMap(({ t, events: all }, point) =>
      all
        .filter(({ lane }) => lane === wanted)
        .map(({ text, value, bad }) => ({ point, t, text, briefs: value ? [value] : undefined, bad })),
    );
  const decisions = points.flatMap(({ t, decisions: all }, point) =>
    all
      .filter(({ place }) => !causal.has(keyOf(place)))
      .map(({ text, result }) => ({ point, t, text, briefs: changeIn(text), bad: result === 'diverged' })),
  );
  const plain = Object.entries({
    Steps: stretches(points, end, ({ step }) =>
      step === null ? null : { text: step, briefs: step.split(': ', 2).reverse(), bad: false },
    ),
    Analyses: events('analysis'),
    Actions: events('action'),
    Decisions: decisions,
    Troubles: events('trouble'),
  });
  const lanes: MarkLane[] = [
    ...servicesOf(points).map((name) => serviceLane(points, end, name)),
    { name: 'Causes', look: 'causes', marks: causes },
    ...plain.map(([name, marks]): MarkLane => ({ name, look: 'plain', marks })),
  ];
  return lanes.filter(({ marks }) => marks.length);
}
