// An analysis or a pause that should have held an update, and did not.
import type { FrameEvent, SourceNote } from '../../core/events.js';
import type { Violation } from '../../core/frame.js';
import { secondsBetween } from '../../core/time.js';
import type { RolloutSnapshot } from './snapshot.js';
import { stableHash } from './status.js';

/** A sync that is under way when an analysis ends has not seen it. */
const REACTION_SECONDS = 2;

/** A reason not to go on, which stands until the controller or a person deals with it. */
interface Hold {
  key: string;
  /** Follows "although". */
  why: string;
  because: SourceNote[];
  /** The controller is known to have seen it. */
  seen: boolean;
}

function holdsIn(
  event: FrameEvent,
  holds: Map<string, Hold>,
  badMetrics: Map<string, SourceNote & { metric: string | null }>,
): void {
  if (event.type === 'action') return;
  const { run } = event;
  if (event.type === 'run') {
    const original = run.replace(/\.\d+$/, '');
    const replaced = holds.get(original);
    if (event.change === 'cancelled' && /-pre$/.test(original)) {
      holds.set(original, {
        key: 'analysis-cancelled',
        why: `analysis ${run} was cancelled before it had a result`,
        because: [event],
        seen: true,
      });
    } else if (event.change === 'started' && replaced?.key === 'analysis-cancelled') holds.delete(original);
    else if (event.change === 'started' && replaced)
      holds.set(original, {
        ...replaced,
        key: `${replaced.key}-and-replaced`,
        because: [...replaced.because, event],
        seen: true,
      });
    return;
  }
  const { level, phase, dryRun } = event;
  if (level === 'metric' && (phase === 'Failed' || phase === 'Error') && !dryRun) badMetrics.set(run, event);
  if (level !== 'run') return;
  const metric = badMetrics.get(run);
  if (phase !== 'Successful') {
    holds.set(run, { key: `analysis-${phase.toLowerCase()}`, why: event.text, because: [event], seen: false });
  } else if (metric) {
    holds.set(run, {
      key: 'metric-overlooked',
      why: `metric ${metric.metric} had failed: its analysis was called successful`,
      because: [metric, event],
      seen: true,
    });
  }
}

function goesOn({ status: was }: RolloutSnapshot, { status, template, decisions }: RolloutSnapshot): string | null {
  if (status.currentPodHash !== template || was.currentPodHash !== template) return null;
  if (status.blueGreen?.activeSelector === template && was.blueGreen?.activeSelector !== template)
    return 'the active Service was switched';
  if (stableHash(status) === template && stableHash(was) !== template) return 'the revision was promoted';
  return decisions.some(({ seen }) => seen.kind === 'step') ? 'the update went on to its next step' : null;
}

const violationOf = (
  key: string,
  message: string,
  shows: string,
  { ref, basis }: RolloutSnapshot,
  because: SourceNote[] = [],
): Violation => ({
  rule: 'gate-bypassed',
  key,
  message,
  shows,
  because,
  advice: 'Treat the revision as untested, and roll it back unless you can check it another way.',
  cause: 'controller',
  basis,
  ref,
  tags: [key],
});

function earlyStep(snapshot: RolloutSnapshot): Violation[] {
  const early = snapshot.decisions.find(({ seen, result }) => seen.kind === 'step' && result === 'diverged');
  if (!early) return [];
  const index = Number(early.seen.from);
  const step = snapshot.steps[index];
  if (step?.pause?.duration === undefined) return [];
  return [
    violationOf(
      'pause-cut-short',
      `The pause at step ${index + 1} ended before its time, and nobody promoted it.`,
      `step ${index + 1} is done`,
      snapshot,
    ),
  ];
}

export function trackGates(): (
  before: RolloutSnapshot,
  snapshot: RolloutSnapshot,
  events: readonly FrameEvent[],
) => Violation[] {
  const holds = new Map<string, Hold>();
  const badMetrics = new Map<string, SourceNote & { metric: string | null }>();
  /** Runs that the controller gave up on; how they end no longer matters. */
  const abandoned = new Set<string>();
  let overruled = false;

  return (before, snapshot, events) => {
    const { status, template } = snapshot;
    if (template !== before.template || (before.status.abort && !status.abort)) {
      overruled = false;
      for (const kept of [holds, badMetrics]) kept.clear();
    }
    const person = events.some((event) => event.type === 'action' && event.action.startsWith('promote'));
    overruled ||= status.promoteFull === true;
    for (const event of events) {
      if (event.type === 'action' || !event.run.includes(`-${template}-`) || abandoned.has(event.run)) continue;
      holdsIn(event, holds, badMetrics);
      if (event.type === 'run' && event.change === 'cancelled') abandoned.add(event.run);
    }
    const heeded =
      status.abort === true || status.pauseConditions?.some(({ reason }) => reason?.startsWith('Inconclusive'));
    if (heeded || overruled) holds.clear();
    // A promote ends a pause. It overrules an analysis only where that was all that the update was waiting for.
    else if (person && !before.status.pauseConditions?.length) holds.clear();

    const how = holds.size ? goesOn(before, snapshot) : null;
    if (!how) return earlyStep(snapshot);
    const bypassed = [...holds].filter(
      ([, { seen, because }]) => seen || secondsBetween(because[0]?.at ?? null, snapshot.at) >= REACTION_SECONDS,
    );
    for (const [run] of bypassed) holds.delete(run);
    return [
      ...earlyStep(snapshot),
      ...bypassed.map(([, { key, why, because }]) =>
        violationOf(key, `${how.replace(/^t/, 'T')} although ${why}.`, how, snapshot, because),
      ),
    ];
  };
}
