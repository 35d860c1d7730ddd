// The part of `controller-error` that is about no one workload: crashes, restarts, and who was leading.
import { NO_CAPACITY, UNEVENTFUL } from '../core/frame.js';
import type { Observation } from '../core/observation.js';
import type { Thresholds } from '../core/policy.js';
import { UNKNOWN } from '../core/range.js';
import { formatDuration, secondsBetween } from '../core/time.js';
import { type RawFinding, cite } from './rule.js';

type CitedLine = [observation: Observation, text: string];

function trouble(
  key: string,
  severity: RawFinding['severity'],
  message: string,
  advice: string | undefined,
  ...lines: CitedLine[]
): RawFinding {
  const [ref, last] = [lines[0]?.[0] as Observation, lines.at(-1)?.[0] as Observation];
  const frame = {
    ...UNEVENTFUL,
    at: ref.at,
    ref,
    controller: { name: 'argo-rollouts', versions: UNKNOWN },
    progress: null,
    capacity: NO_CAPACITY,
  };
  const evidence = lines.map(([line, text]) => cite('symptom', { ref: line, at: line.at, text }));
  const facts = { kind: key, seconds: secondsBetween(ref.at, last.at) };
  return {
    began: { frame, update: null },
    key,
    severity,
    cause: 'controller',
    message,
    advice,
    from: ref.at,
    to: last.at,
    facts,
    evidence,
  };
}

export function controllerTroubles(history: readonly Observation[], thresholds: Thresholds): RawFinding[] {
  const troubles: RawFinding[] = [];
  const leaders = new Map<string, Observation>();
  let worked = false;
  let stopped: Observation | null = null;

  for (const line of history) {
    const { fact, at } = line;
    const change = fact.type === 'process' || fact.type === 'leader' ? fact.change : null;
    if (fact.type === 'panic') {
      troubles.push(
        trouble(
          'crash',
          'warning',
          `The controller crashed: ${fact.text}.`,
          'The stack trace after that line names the code. Report it to the controller’s maintainers.',
          [line, 'it panics'],
        ),
      );
    }
    if (fact.type === 'leader' && (change === 'won' || change === 'elected') && !leaders.has(fact.id))
      leaders.set(fact.id, line);
    // A standby that shuts down also logs that it has stopped leading.
    if (fact.type === 'leader' && change === 'lost' && leaders.size && !leaders.has(fact.id)) continue;
    if (fact.type === 'leader' && change === 'lost' && leaders.has(fact.id)) {
      const rival = [...leaders.values()].slice([...leaders.keys()].indexOf(fact.id) + 1)[0];
      leaders.delete(fact.id);
      const seconds = secondsBetween(rival?.at ?? null, at);
      if (rival && seconds > thresholds.handoverSeconds) {
        const advice = 'Distrust the decisions of that interval. Look for a stalled node or API server.';
        troubles.push(
          trouble(
            'two-leaders',
            'warning',
            `Two controllers were leading at once for ${formatDuration(seconds)}.`,
            advice,
            [rival, 'a new leader takes over'],
            [line, 'the old one stops'],
          ),
        );
      }
      if (rival) continue;
    }
    if (change === 'stop' || change === 'lost') stopped ??= line;
    if (change !== 'working') continue;

    const seconds = secondsBetween(stopped?.at ?? null, at);
    const lines: CitedLine[] = [
      ...(stopped ? [[stopped, 'the controller stops'] satisfies CitedLine] : []),
      [line, 'a controller starts work'],
    ];
    if (seconds > thresholds.leaderlessSeconds) {
      const message = `No controller was leading for ${formatDuration(seconds)}, or its log is missing.`;
      troubles.push(
        trouble(
          'no-leader',
          'warning',
          message,
          'Look at the controller’s pods at that time, and add the logs of all of them.',
          ...lines,
        ),
      );
    } else if (worked || stopped) {
      troubles.push(
        trouble(
          'restart',
          'note',
          `The controller restarted or changed leader${stopped ? '' : ', with no orderly shutdown on record'}.`,
          undefined,
          ...lines,
        ),
      );
    }
    [worked, stopped] = [true, null];
  }
  return troubles;
}
