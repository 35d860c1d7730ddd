import { blockerInWords } from '../../core/blockers.js';
import { describeDecision } from '../../core/describe.js';
import type { Health, Time } from '../../core/report.js';
import { formatDuration, parseTime, secondsBetween } from '../../core/time.js';
import { plural, sentence } from '../../core/words.js';
import { type Place, citationsInWords } from '../citations.js';
import { healthInWords } from '../health.js';
import { controllerInWords, outcomeInWords, updateInWords } from '../phrases.js';
import { printable } from '../printable.js';
import { type Paint, type Tone, WIDTH, blocks, labelled, wrap } from '../text/layout.js';
import type { Bounds, CitedPlace, DecisionEntry, FrameEntry, GroupCounts, Idle, ReplayEntry } from './entries.js';
import type { FrameSummary } from './state.js';

const MARGIN = 10;

/** With several inputs, each line number carries a letter that the legend explains. */
function placeNamer(paths: readonly string[]): { name: (place: Place) => string; legend: string[] } {
  const letter = (index: number): string =>
    (index < 26 ? '' : letter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
  if (paths.length < 2) return { name: ({ line }) => `L${line}`, legend: [] };
  return {
    name: ({ path, line }) => `${letter(paths.indexOf(path))}${line}`,
    legend: paths.map((path, index) => `${letter(index)}: lines of ${printable(path)}`),
  };
}

const clockOf = (time: Time | null): string =>
  time === null ? '' : `${time.slice(11, 19)}.${time.slice(20, -1).padEnd(3, '0').slice(0, 3)}`;

function boundsInWords({ min, max }: Bounds): string {
  if (max !== null) return min === max ? `${min}` : `${min} to ${max}`;
  return min ? `${min} or more` : 'unknown';
}

const podsInWords = ({ id, role, size, available }: GroupCounts): string =>
  `${role} ${id} ${available ?? '?'}/${size ?? '?'}`;

const stepInWords = (step: FrameEntry['read']['step']): string =>
  step
    ? `step ${step.index}${step.text ? ` (${step.text})` : ''}${step.weight === null ? '' : `, weight ${step.weight}`}`
    : '';

const isUnder = ({ available, floor }: FrameEntry): boolean =>
  available !== null && floor !== null && available < floor.min;

const levelInWords = ({ available, floor }: Pick<FrameEntry, 'available' | 'floor'>): string =>
  `${available ?? 'unknown'} available${floor ? `, floor ${boundsInWords(floor)}` : ''}`;

const healthWithBlocker = (health: Health): string =>
  [healthInWords(health), health.blocker && blockerInWords(health.blocker)].filter(Boolean).join('. ');

function modelInWords(
  { observed, expected, result, stale, why }: DecisionEntry,
  groups: readonly GroupCounts[],
): string {
  if (result === 'undetermined') return 'the record does not tell what it would decide';
  const wanted = result === 'reproduced' ? [observed] : expected;
  const decision = wanted.map((each) => describeDecision(each, groups)).join(', ') || 'no change';
  return `${decision}${stale ? ', from a stale cache' : ''}${why ? `: ${why}` : ''}`;
}

function turnAsText(turn: FrameEntry, name: (place: Place) => string, paint: Paint): string[] {
  const { time, revision, outcome, beganAs, health, read, events, decisions, findings } = turn;
  const row = (label: string, text: string, tone?: Tone): string[] =>
    wrap(text, WIDTH - MARGIN).map(
      (line, i) => paint('faint', (i ? '' : `  ${label}`).padEnd(MARGIN)) + (tone ? paint(tone, line) : line),
    );
  const cited = (text: string, place: CitedPlace): string =>
    `${text} (${name(place)}) ${citationsInWords(place.findings)}`;
  const toneOf = ({ findings }: CitedPlace): Tone | undefined => (findings.length ? 'warning' : undefined);
  const pods = read.groups.filter(({ role, size, available }) => role !== 'old' || size !== 0 || available);
  const margin = `${clockOf(time)}  ${name(turn)}`.trimStart().padEnd(20) + ' ';
  const toldBelow = [...events, ...decisions].some(({ path, record }) => path === turn.path && record === turn.record);
  const head = [
    levelInWords(turn),
    outcome &&
      `; ${revision === null ? 'the update' : `revision ${revision}`}: ${outcomeInWords({ outcome, beganAs })}`,
    !toldBelow && ` ${citationsInWords(findings)}`,
  ];
  const state = [pods.map(podsInWords).join(', '), stepInWords(read.step)].filter(Boolean).join('; ');
  return [
    ...wrap(head.filter(Boolean).join(''), WIDTH - margin.length).map(
      (line, i) =>
        (i ? ' '.repeat(margin.length) : paint('strong', margin)) + (isUnder(turn) ? paint('error', line) : line),
    ),
    ...row(decisions.length ? 'read' : 'pods', decisions.length ? state : pods.map(podsInWords).join(', ')),
    ...row('health', health ? healthWithBlocker(health) : ''),
    ...events.flatMap((event) => row('event', cited(event.text, event), toneOf(event))),
    ...decisions.flatMap((write) => {
      const diverged = write.result === 'diverged';
      const text = describeDecision(write.observed, read.groups) + (diverged ? ', unlike the model' : '');
      return [
        ...row('model', modelInWords(write, read.groups)),
        ...row('wrote', cited(text, write), diverged ? 'error' : toneOf(write)),
      ];
    }),
  ];
}

function idleAsText({ count, of, time, until }: Idle): string {
  const seconds = secondsBetween(parseTime(time), parseTime(until));
  const what = of === 'sync' ? plural(count, 'idle sync') : `${plural(count, 'record')} with no change in pods`;
  return `  ·       ${what}${seconds ? ` over ${formatDuration(seconds)}` : ''}`;
}

export function entriesAsText(
  workload: string,
  entries: readonly ReplayEntry[],
  paths: readonly string[],
  paint: Paint,
): string {
  const { name, legend } = placeNamer(paths);
  let day: string | undefined;
  const lines = entries.flatMap((entry) => {
    if (entry.type === 'idle') return paint('faint', idleAsText(entry));
    const before = day;
    day = entry.time?.slice(0, 10) ?? day;
    return [...(day === before ? [] : [paint('strong', `${day} UTC`)]), ...turnAsText(entry, name, paint)];
  });
  const key = 'Pods are available/size. The count beside each time is what that moment leaves.';
  return `${blocks([paint('strong', printable(workload)), paint('faint', key), ...legend], lines).join('\n')}\n`;
}

export function stateAsText(workload: string, state: FrameSummary, paths: readonly string[], paint: Paint): string {
  const { time, controller, health, update, step, settings, ceiling, groups, routes, wait, turn } = state;
  const { name, legend } = placeNamer(paths);
  const row = (label: string, ...paragraphs: (string | null)[]): string[] => labelled(label, paragraphs, paint);
  const lines = blocks(
    wrap(`${workload} at ${time ?? name(turn)}`, WIDTH).map((line) => paint('strong', line)),
    [
      ...row('Health', healthWithBlocker(health), health.blocker?.command ?? null),
      ...row('Update', update && updateInWords(update), update?.reason ?? null),
      ...row('Step', stepInWords(step)),
      ...row(
        'Pods',
        levelInWords(state) + (ceiling ? `, ceiling ${boundsInWords(ceiling)}` : ''),
        ...groups.map(
          ({ id, role, size, available, scaleDownAt }) =>
            `${role} ${id}: size ${size ?? 'unknown'}, ${available ?? 'unknown'} available${scaleDownAt ? `, held until ${scaleDownAt}` : ''}`,
        ),
      ),
      ...row(
        'Traffic',
        ...routes.map(
          ({ name, share, available, needed }) =>
            `${name}: ${share}%, ${available ?? 'unknown'} available of ${needed} needed`,
        ),
      ),
      ...row('Waiting', wait && sentence(wait)),
      ...row(
        'Settings',
        Object.entries(settings)
          .filter(([, { source }]) => source !== 'unknown')
          .map(([setting, known]) => `${setting} ${boundsInWords(known)} (${known.source})`)
          .join(', '),
      ),
      ...row('Basis', controllerInWords(controller)),
    ],
    turnAsText({ ...turn, health: null }, name, paint),
    legend,
  );
  return `${lines.join('\n')}\n`;
}
