// An update goes on past an analysis or a pause that should have held it.
import type { Analysis, FrameEvent, Gate, RunChange, SourceNote } from '../core/events.js';
import type { Advance, Frame, Violation } from '../core/frame.js';
import { secondsBetween } from '../core/time.js';
import { sentence } from '../core/words.js';
import { type Repeated, closeQuiet, foldViolation, occasionOf, reportAll } from './repeats.js';
import type { Rule } from './rule.js';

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

interface Gates {
  updateKey: string | undefined;
  wasPaused: boolean;
  /** A person has promoted the update in full. */
  overruled: boolean;
  /** By gate. */
  holds: Map<string, Hold>;
  /** By run. */
  failedMetrics: Map<string, Analysis>;
  /** Runs that the controller gave up on; how they end no longer matters. */
  abandoned: Set<string>;
  found: Map<string, Repeated>;
}

const ADVANCES: Record<Advance['past'], string> = {
  step: 'the update went on to its next step',
  'timed-pause': 'the update went on to its next step',
  switch: 'the active Service was switched',
  promotion: 'the revision was promoted',
};

export const gateBypassed: Rule<Gates> = {
  id: 'gate-bypassed',
  restsOn: ['status'],
  init: () => ({
    updateKey: undefined,
    wasPaused: false,
    overruled: false,
    holds: new Map(),
    failedMetrics: new Map(),
    abandoned: new Set(),
    found: new Map(),
  }),
  frame(gates, frame, context) {
    const { progress, events, advance } = frame;
    closeQuiet(gates.found, frame, context);
    if (progress?.key !== gates.updateKey) beginUpdate(gates, progress?.key);
    for (const event of events) noteEvent(gates, event);
    if (gates.holds.size && (progress?.halted || gates.overruled)) gates.holds.clear();
    gates.wasPaused = progress?.outcome === 'paused';
    for (const violation of frame.violations) if (violation.rule === 'gate-bypassed') bypass(gates, frame, violation);
    if (advance?.past === 'timed-pause') checkPause(gates, frame);
    if (advance) checkHolds(gates, frame, ADVANCES[advance.past]);
  },
  tick: ({ found }, now, context) => reportAll(found, now, context),
};

function beginUpdate(gates: Gates, key: string | undefined): void {
  gates.updateKey = key;
  gates.overruled = false;
  for (const kept of [gates.holds, gates.failedMetrics, gates.abandoned]) kept.clear();
}

function noteEvent(gates: Gates, event: FrameEvent): void {
  if (event.type === 'action') {
    gates.overruled ||= event.action === 'promote-full';
    // A promote ends a pause. It overrules an analysis only if that was all that the update waited for.
    if (event.action === 'promote' && !gates.wasPaused) gates.holds.clear();
  } else if (event.gate && !gates.abandoned.has(event.run)) {
    if (event.type === 'run') noteRunChange(gates, event, event.gate);
    else noteResult(gates, event, event.gate);
  }
}

function noteRunChange({ holds, abandoned }: Gates, event: RunChange, { name, required }: Gate): void {
  const replaced = holds.get(name);
  if (event.change === 'cancelled') {
    abandoned.add(event.run);
    const why = `analysis ${event.run} was cancelled before it had a result${event.because ? `, because ${event.because}` : ''}`;
    if (required) holds.set(name, { key: 'analysis-cancelled', why, because: [event], seen: true });
  } else if (replaced?.key === 'analysis-cancelled') holds.delete(name);
  else if (replaced)
    holds.set(name, {
      ...replaced,
      key: `${replaced.key}-and-replaced`,
      because: [...replaced.because, event],
      seen: true,
    });
}

function noteResult({ holds, failedMetrics }: Gates, event: Analysis, { name }: Gate): void {
  const { level, run, phase, dryRun } = event;
  if (level === 'metric' && (phase === 'Failed' || phase === 'Error') && !dryRun) failedMetrics.set(run, event);
  if (level !== 'run') return;
  const metric = failedMetrics.get(run);
  if (phase !== 'Successful')
    holds.set(name, { key: `analysis-${phase.toLowerCase()}`, why: event.text, because: [event], seen: false });
  else if (metric) {
    const why = `metric ${metric.metric} had failed: the controller marked its analysis Successful all the same`;
    holds.set(name, { key: 'metric-overlooked', why, because: [metric, event], seen: true });
  }
}

function checkPause(gates: Gates, frame: Frame): void {
  const early = frame.decisions.find(({ seen, result }) => seen.kind === 'step' && result === 'diverged');
  if (!early) return;
  const step = Number(early.seen.to);
  const message = `The pause at step ${step} ended before its time, and nobody promoted it.`;
  bypass(gates, frame, { key: 'pause-cut-short', message, shows: `step ${step} is done` });
}

function checkHolds(gates: Gates, frame: Frame, shows: string): void {
  for (const [name, { key, why, because, seen }] of gates.holds) {
    if (!seen && secondsBetween(because[0]?.at ?? null, frame.at) < REACTION_SECONDS) continue;
    gates.holds.delete(name);
    bypass(gates, frame, { key, message: sentence(`${shows} although ${why}`), shows, because });
  }
}

function bypass({ found }: Gates, frame: Frame, what: Pick<Violation, 'key' | 'message' | 'shows' | 'because'>): void {
  const advice = 'Treat the revision as untested, and roll it back unless you can check it another way.';
  const violation = {
    advice,
    cause: 'controller',
    basis: frame.advance?.basis ?? 'stored',
    ref: frame.ref,
    tags: [what.key],
    ...what,
  } as const;
  foldViolation(found, occasionOf(frame, violation), frame, violation, { severity: 'error', message: what.message });
}
