// Chooses what goes into a report, so that its size has a bound whatever the input's.
import { groupBy, sum } from '../../core/collections.js';
import type { Frame } from '../../core/frame.js';
import type { SourceRef } from '../../core/record.js';
import type { Report, Workload } from '../../core/report.js';
import type { WhatIf } from '../../core/simulation.js';
import { SECOND, parseTime } from '../../core/time.js';
import { plural } from '../../core/words.js';
import { findingsOf } from '../citations.js';
import { healthCounts, unhealthyIn } from '../health.js';
import { countsInWords, recordsIn, worstFirst } from '../phrases.js';
import { type Line, apiWritesIn, withoutManagedFields } from './api-writes.js';
import { type PageData, type Section, type Place, keyOf, placesIn } from './data.js';
import { nearestToFindings } from './excerpt.js';
import { flapsOf } from './flaps.js';
import { notable, pointsOf } from './points.js';
import { LATEST_UPDATES, generalSection, sectionOf } from './sections.js';
import { flawsOf } from './words.js';

interface Material {
  report: Report;
  framesOf: (workload: string) => readonly Frame[];
  whatIfs: readonly WhatIf[];
  pathOf: (source: number) => string;
  /** Visits every record, of which there may be too many to hold. */
  eachLine: (visit: (line: Line) => void) => void;
}

const ROOM = { points: 5000, findings: 500, characters: 6000 };

const VERDICTS = ['fail', 'pass', 'unknown'];

const clipped = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most)}… (${plural(text.length - most, 'more character')})` : text;

function totalsOf(report: Report): string {
  const { workloads, inputs } = report;
  const failed = workloads.filter(({ verdict }) => verdict === 'fail').length;
  return [
    plural(workloads.length, 'workload') + (failed && workloads.length > 1 ? `, ${failed} failed` : ''),
    countsInWords(findingsOf(report)),
    `${plural(recordsIn(inputs), 'record')} from ${plural(inputs.length, 'input')}`,
  ].join(' · ');
}

function originOf(frames: readonly Frame[]): number | null {
  const first = frames.find(({ at }) => at !== null)?.at;
  return first == null ? null : Number(first / SECOND);
}

const placesOf = ({ findings, points }: Section): Place[] => [
  ...findings.flatMap(({ evidence }) => evidence),
  ...points.flatMap(placesIn),
];

export function compose({ report, framesOf, whatIfs, pathOf, eachLine }: Material, room = ROOM): PageData {
  const placeOf = ({ source, line, record }: SourceRef): Place => ({ path: pathOf(source), line, record });
  const among = (places: Place[]): ((ref: SourceRef) => boolean) => {
    const keys = new Set(places.map(keyOf));
    return (ref) => keys.has(keyOf(placeOf(ref)));
  };

  const placed = worstFirst(report);
  const shown = placed.slice(0, room.findings);
  const evidence = shown.flatMap(({ finding }) => finding.evidence);
  const byWorkload = groupBy(shown, ({ workload }) => workload);
  const rest = report.workloads.toSorted((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict));
  // Mere notes about the controller or its records do not go before the workloads.
  const leading = [...byWorkload].filter(([workload, [worst]]) => workload || worst?.finding.severity === 'error');
  const worstFound = leading.flatMap(([workload]) => workload ?? []);
  const unhealthy = unhealthyIn([...new Set([...worstFound, ...rest])]);
  const order = new Set<Workload | null>([
    ...unhealthy,
    ...leading.map(([workload]) => workload),
    ...rest,
    ...byWorkload.keys(),
  ]);

  const isCited = among(evidence);
  const histories = [...order].map((workload) => {
    const findings = (byWorkload.get(workload) ?? []).map(({ finding }) => finding);
    const flapsIn = flapsOf(findings);
    const citedAt = new Set(findings.flatMap((finding) => finding.evidence.map(({ time }) => parseTime(time))));
    const matters = (frame: Frame): boolean =>
      isCited(frame.ref) ||
      (frame.sync !== undefined && frame.at !== null && citedAt.has(frame.at)) ||
      flapsIn(frame).length > 0;
    return { workload, findings, flapsIn, frames: workload ? notable(framesOf(workload.id), matters) : [] };
  });
  const kept = nearestToFindings(histories, room.points);
  const sections = histories.map(({ workload, findings, flapsIn, frames }) => {
    if (!workload) return generalSection(findings, report);
    const origin = originOf(frames);
    const whatIf = whatIfs.find((each) => each.workload === workload.id);
    return sectionOf(workload, findings, { origin, points: pointsOf(frames, kept, origin, placeOf, flapsIn) }, whatIf);
  });

  const isShown = among(sections.flatMap(placesOf));
  const lines: Line[] = [];
  eachLine((line) => {
    if (isShown(line)) lines.push(line);
  });
  const writes = new Map([...apiWritesIn(lines, eachLine)].map(([line, write]) => [keyOf(placeOf(line)), write]));
  for (const section of sections)
    for (const key of placesOf(section).map(keyOf)) {
      const write = writes.get(key);
      if (write) section.writes[key] = write;
    }
  const moments = sum(histories, ({ frames }) => frames.length);
  const notices = [
    !report.workloads.length && 'No workload was found in the input.',
    kept.size < moments &&
      `The input is large: of ${plural(moments, 'moment')}, this report keeps the ${plural(kept.size, 'that lies', 'that lie')} nearest to the findings and to each workload’s end. Narrow it with --workload, --since or --until to see the rest.`,
    shown.length < placed.length && `Of ${plural(placed.length, 'finding')}, the worst ${shown.length} are shown.`,
    report.workloads.some(({ updates }) => updates.length > LATEST_UPDATES) &&
      `Each workload lists its latest ${LATEST_UPDATES} updates, and older ones with a finding.`,
    ...report.inputs.flatMap(flawsOf),
  ];
  return {
    verdict: report.verdict,
    unhealthy: healthCounts(unhealthy),
    totals: totalsOf(report),
    sections,
    lines: Object.fromEntries(
      lines.map((line) => [keyOf(placeOf(line)), clipped(withoutManagedFields(line.text), room.characters)]),
    ),
    notices: notices.filter((notice) => notice !== false),
  };
}
