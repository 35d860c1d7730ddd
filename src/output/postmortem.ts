// A draft for a post-mortem: what the records show, and the questions that only people can answer.
import { lookUp, uniqueBy } from '../core/collections.js';
import { compareTimes, parseTime } from '../core/time.js';
import { plural, sentence } from '../core/words.js';
import { statusInWords } from './health.js';
import { type Labelled, type PageData, type PageFinding, type Place, type Section, keyOf } from './html/data.js';
import { comparisonOf, shortTime } from './html/words.js';
import { codeBlock, markdownTable, markdownTerms, markdownText } from './markdown-text.js';
import { isDowntime, matters } from './phrases.js';

/** How much a draft tells in full: workloads, findings of each, and rows of each timeline. */
const MOST = { sections: 5, findings: 5, rows: 40 };

const bullets = (items: readonly string[]): string => items.map((item) => `- ${markdownText(item)}`).join('\n');
const cite = ({ path, line }: Place): string => `${path}:${line}`;

/** Time with no pod belongs in a post-mortem, even where the spec allows it. */
const toldOf = ({ findings }: Section): PageFinding[] =>
  findings.filter((finding) => matters(finding) || isDowntime(finding)).slice(0, MOST.findings);

const isAiling = ({ health }: Section): boolean => health === 'down' || health === 'degraded';

function summary({ health, pods, judged, name, state, headline }: Section): string {
  const lead = health ? `**${statusInWords(health).toUpperCase()}** ` : '';
  const verdict = `${state && ` (${markdownText(state)})`}: ${markdownText(headline)}`;
  return `- ${lead}${markdownText([name, pods].filter(Boolean).join(', '))}. **${judged.toUpperCase()}**${verdict}`;
}

function impact(section: Section): string[] {
  const told = toldOf(section);
  const { health, pods, verdict } = section;
  const standing = isAiling(section)
    ? `It is ${health} when the record ends${pods && `, with ${pods} available`}.`
    : '';
  if (!told.length)
    return [standing, verdict === 'unknown' ? 'Too little is recorded to judge it.' : 'No invariant broke.'];
  const rows = told.map(({ severity, from, to, message }) => [severity, shortTime(from), shortTime(to), message]);
  const untold = section.findings.length - told.length;
  return [
    standing,
    markdownTable([['Severity', 'From (UTC)', 'To (UTC)', 'What happened'], ...rows]),
    untold ? `\`rollout-replay check --all\` shows ${plural(untold, 'more finding')}.` : '',
  ];
}

/** The findings' evidence, among the actions and analyses nearest to the worst one. */
function timeline(section: Section): string[] {
  const told = toldOf(section);
  const centre = told[0]?.span?.[0] ?? section.points.at(-1)?.t ?? 0;
  const cited = told.flatMap(({ evidence }) =>
    evidence.map((place) => ({ time: place.time, text: place.shows, place })),
  );
  const events = section.points
    .flatMap(({ t, time, events }) => events.map((event) => ({ ...event, t, time })))
    .filter(({ lane }) => lane !== 'trouble')
    .sort((a, b) => Math.abs(a.t - centre) - Math.abs(b.t - centre));
  const all = uniqueBy([...cited, ...events], ({ place }) => keyOf(place));
  const rows = all
    .slice(0, MOST.rows)
    .sort((a, b) => compareTimes(parseTime(a.time), parseTime(b.time)) || a.place.record - b.place.record)
    .map(({ time, text, place }) => [shortTime(time), text, cite(place)]);
  if (!rows.length) return ['The record shows no action or analysis.'];
  return [
    markdownTable([['Time (UTC)', 'What happened', 'Source'], ...rows]),
    all.length > rows.length ? `${plural(all.length - rows.length, 'event')} further off did not fit.` : '',
  ];
}

function cause(section: Section): string[] {
  const { whatIf, diagnosis, failure, findings } = section;
  const told = new Set<string>();
  const explain = (title: string, terms: readonly Labelled[]): string[] => {
    const news = terms.filter(([, text]) => !told.has(text));
    for (const [, text] of news) told.add(text);
    return news.length ? [markdownText(title), markdownTerms(news)] : [];
  };
  const [worst] = findings;
  const explanations = [
    // The summary tells of the worst finding, even if that is only a note.
    ...[...new Set([...(worst ? [worst] : []), ...toldOf(section)])].flatMap(({ message, explanation }) =>
      explain(message, explanation),
    ),
    ...explain('The update that did not complete:', failure),
    ...explain('When the record ends:', diagnosis),
  ];
  if (!whatIf)
    return explanations.length
      ? explanations
      : [worst ? 'The record does not show how it came about.' : 'The record shows no cause to report.'];
  return [
    ...explanations,
    markdownText(`A simulation, ${whatIf.changes.join(', ')}, beside what was observed:`),
    markdownTable(comparisonOf(whatIf)),
    'It assumes:',
    bullets(whatIf.assumptions),
  ];
}

function evidence(section: Section, lines: PageData['lines']): string[] {
  const quoted = toldOf(section).flatMap(({ rule, id, evidence }) => [
    markdownText(`Finding ${id} (${rule}):`),
    codeBlock(
      evidence.flatMap((cited) => [
        `# ${cite(cited)}, ${cited.role}: ${cited.shows}`,
        lookUp(lines, keyOf(cited)) ?? '',
      ]),
    ),
  ]);
  return [markdownTerms(section.basis), ...quoted];
}

export function postmortemOf({ verdict, unhealthy, totals, sections, lines, notices }: PageData): string {
  const troubled = sections.filter((section) => isAiling(section) || toldOf(section).length);
  const told = (troubled.length ? troubled : sections).slice(0, MOST.sections);
  const each = (part: (section: Section) => string[]): string[] =>
    told.flatMap((section) => {
      const blocks = part(section).filter(Boolean);
      return blocks.length && told.length > 1 ? [`### ${markdownText(section.name)}`, ...blocks] : blocks;
    });
  const untold = troubled.length - told.length;
  const blocks = [
    `# Post-mortem draft: ${markdownText([told[0]?.name ?? 'no workload', told[0]?.day].filter(Boolean).join(', '))}`,
    '## Summary',
    told.map(summary).join('\n'),
    markdownText(
      sentence([unhealthy && `health: ${unhealthy}`, `verdict: ${verdict}`, totals].filter(Boolean).join(' · ')),
    ),
    untold > 0 ? `${plural(untold, 'more workload')} in trouble did not fit; \`--workload\` chooses others.` : '',
    '## Impact',
    ...each(impact),
    '## Timeline',
    ...each(timeline),
    '## Cause',
    ...each(cause),
    '## Evidence',
    ...each((section) => evidence(section, lines)),
    '## What is unknown',
    'The records do not show what users saw, how it was noticed, or who responded. Add those.',
    bullets([
      ...notices,
      ...told.flatMap(({ name, unknowns }) => unknowns.map((text) => (told.length > 1 ? `${name}: ${text}` : text))),
    ]),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
