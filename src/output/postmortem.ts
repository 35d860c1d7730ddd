// A draft for a post-mortem: what the records show, and the questions that only people can answer.
import { lookUp, uniqueBy } from '../domain/collections.js';
import { compareTimes, parseTime } from '../domain/time.js';
import { plural, sentence } from '../domain/words.js';
import { type Chapter, type PageData, type Place, type Shown, keyOf } from './html/data.js';
import { comparisonOf, shortTime } from './html/words.js';
import { codeBlock, markdownTable, markdownTerms, markdownText } from './markdown-text.js';
import { matters } from './phrases.js';

/** How much a draft tells in full: workloads, findings of each, and rows of each timeline. */
const MOST = { chapters: 5, findings: 5, rows: 40 };

const bullets = (items: readonly string[]): string => items.map((item) => `- ${markdownText(item)}`).join('\n');
const cite = ({ path, line }: Place): string => `${path}:${line}`;

const toldOf = ({ findings }: Chapter): Shown[] => findings.filter(matters).slice(0, MOST.findings);

const summary = ({ verdict, name, state, headline }: Chapter): string =>
  `- **${verdict.toUpperCase()}** ${markdownText(`${name}${state && ` (${state})`}: ${headline}`)}`;

function impact(chapter: Chapter): string[] {
  const told = toldOf(chapter);
  if (!told.length) return [chapter.verdict === 'unknown' ? 'It could not be judged.' : 'No invariant was broken.'];
  const rows = told.map(({ severity, from, to, message }) => [severity, shortTime(from), shortTime(to), message]);
  const untold = chapter.findings.length - told.length;
  return [
    markdownTable([['Severity', 'From (UTC)', 'To (UTC)', 'What happened'], ...rows]),
    untold ? `\`rollout-replay check --all\` shows ${plural(untold, 'more finding')}.` : '',
  ];
}

/** The findings' evidence, among the actions and analyses nearest to the worst one. */
function timeline(chapter: Chapter): string[] {
  const told = toldOf(chapter);
  const centre = told[0]?.span?.[0] ?? chapter.scenes.at(-1)?.t ?? 0;
  const cited = told.flatMap(({ evidence }) =>
    evidence.map((place) => ({ time: place.time, text: place.shows, place })),
  );
  const events = chapter.scenes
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

function cause(chapter: Chapter): string[] {
  const { whatIf } = chapter;
  const stories = toldOf(chapter).flatMap(({ message, story }, i, [worst]) => {
    const news = i ? story.filter(([, text]) => !worst?.story.some(([, told]) => told === text)) : story;
    return news.length ? [markdownText(message), markdownTerms(news)] : [];
  });
  if (!whatIf) return stories.length ? stories : ['The record shows no cause to report.'];
  return [
    ...stories,
    markdownText(`A simulation, ${whatIf.changes.join(', ')}, beside what was observed:`),
    markdownTable(comparisonOf(whatIf)),
    'It assumes:',
    bullets(whatIf.assumptions),
  ];
}

function evidence(chapter: Chapter, lines: PageData['lines']): string[] {
  const quoted = toldOf(chapter).flatMap(({ rule, id, evidence }) => [
    markdownText(`Finding ${id} (${rule}):`),
    codeBlock(
      evidence.flatMap((cited) => [
        `# ${cite(cited)}, ${cited.role}: ${cited.shows}`,
        lookUp(lines, keyOf(cited)) ?? '',
      ]),
    ),
  ]);
  return [markdownTerms(chapter.basis), ...quoted];
}

export function postmortemOf({ verdict, totals, chapters, lines, notices }: PageData): string {
  const troubled = chapters.filter((chapter) => toldOf(chapter).length);
  const told = (troubled.length ? troubled : chapters).slice(0, MOST.chapters);
  const each = (part: (chapter: Chapter) => string[]): string[] =>
    told.flatMap((chapter) => {
      const blocks = part(chapter).filter(Boolean);
      return blocks.length && told.length > 1 ? [`### ${markdownText(chapter.name)}`, ...blocks] : blocks;
    });
  const untold = troubled.length - told.length;
  const blocks = [
    `# Post-mortem draft: ${markdownText([told[0]?.name ?? 'no workload', told[0]?.day].filter(Boolean).join(', '))}`,
    '## Summary',
    told.map(summary).join('\n'),
    markdownText(sentence(`verdict: ${verdict} · ${totals}`)),
    untold > 0 ? `Findings of ${plural(untold, 'more workload')} are left out; \`--workload\` chooses others.` : '',
    '## Impact',
    ...each(impact),
    '## Timeline',
    ...each(timeline),
    '## Cause',
    ...each(cause),
    '## Evidence',
    ...each((chapter) => evidence(chapter, lines)),
    '## What is unknown',
    'The records do not show what users saw, how it was noticed, or who responded. Add those.',
    bullets([
      ...notices,
      ...told.flatMap(({ name, unknowns }) => unknowns.map((text) => (told.length > 1 ? `${name}: ${text}` : text))),
    ]),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
