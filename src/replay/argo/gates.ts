// An analysis or a pause that should have held an update, and did not.
import type { Breach } from '../../domain/frame.js';
import type { Happening, Told } from '../../domain/happening.js';
import { secondsBetween } from '../../domain/time.js';
import { stableHash } from '../../models/argo/state.js';
import type { Scene } from './scene.js';

/** A sync that is under way when an analysis ends has not seen it. */
const REACTION_SECONDS = 2;

/** A reason not to go on, which stands until the controller or a person deals with it. */
interface Hold {
  key: string;
  /** Follows "although". */
  why: string;
  because: Told[];
  /** The controller is known to have seen it. */
  seen: boolean;
}

function holdsIn(
  happening: Happening,
  holds: Map<string, Hold>,
  badMetrics: Map<string, Told & { metric: string | null }>,
): void {
  if (happening.type === 'action') return;
  const { run } = happening;
  if (happening.type === 'run') {
    const original = run.replace(/\.\d+$/, '');
    const replaced = holds.get(original);
    if (happening.change === 'cancelled' && /-pre$/.test(original)) {
      holds.set(original, {
        key: 'analysis-cancelled',
        why: `analysis ${run} was cancelled before it had a result`,
        because: [happening],
        seen: true,
      });
    } else if (happening.change === 'started' && replaced?.key === 'analysis-cancelled') holds.delete(original);
    else if (happening.change === 'started' && replaced)
      holds.set(original, {
        ...replaced,
        key: `${replaced.key}-and-replaced`,
        because: [...replaced.because, happening],
        seen: true,
      });
    return;
  }
  const { level, phase, dryRun } = happening;
  if (level === 'metric' && (phase === 'Failed' || phase === 'Error') && !dryRun) badMetrics.set(run, happening);
  if (level !== 'run') return;
  const metric = badMetrics.get(run);
  if (phase !== 'Successful') {
    holds.set(run, { key: `analysis-${phase.toLowerCase()}`, why: happening.text, because: [happening], seen: false });
  } else if (metric) {
    holds.set(run, {
      key: 'metric-overlooked',
      why: `metric ${metric.metric} had failed: its analysis was called successful`,
      because: [metric, happening],
      seen: true,
    });
  }
}

function goesOn({ status: was }: Scene, { status, template, decisions }: Scene): string | null {
  if (status.currentPodHash !== template || was.currentPodHash !== template) return null;
  if (status.blueGreen?.activeSelector === template && was.blueGreen?.activeSelector !== template)
    return 'the active Service was switched';
  if (stableHash(status) === template && stableHash(was) !== template) return 'the revision was promoted';
  return decisions.some(({ seen }) => seen.kind === 'step') ? 'the update went on to its next step' : null;
}

const breachOf = (
  key: string,
  message: string,
  shows: string,
  { ref, basis }: Scene,
  because: Told[] = [],
): Breach => ({
  rule: 'gate-bypassed',
  key,
  message,
  shows,
  because,
  advice: 'Treat the revision as untested, and roll it back unless you can check it another way.',
  cause: 'controller',
  basis,
  ref,
  signs: [key],
});

function earlyStep(scene: Scene): Breach[] {
  const early = scene.decisions.find(({ seen, result }) => seen.kind === 'step' && result === 'diverged');
  if (!early) return [];
  const index = Number(early.seen.from);
  const step = scene.steps[index];
  if (step?.pause?.duration === undefined) return [];
  return [
    breachOf(
      'pause-cut-short',
      `The pause at step ${index + 1} ended before its time, and nobody promoted it.`,
      `step ${index + 1} is done`,
      scene,
    ),
  ];
}

export function followGates(): (before: Scene, scene: Scene, happenings: readonly Happening[]) => Breach[] {
  const holds = new Map<string, Hold>();
  const badMetrics = new Map<string, Told & { metric: string | null }>();
  /** Runs that the controller gave up on; how they end no longer matters. */
  const abandoned = new Set<string>();
  let overruled = false;

  return (before, scene, happenings) => {
    const { status, template } = scene;
    if (template !== before.template || (before.status.abort && !status.abort)) {
      overruled = false;
      for (const kept of [holds, badMetrics]) kept.clear();
    }
    const person = happenings.some(
      (happening) => happening.type === 'action' && happening.action.startsWith('promote'),
    );
    overruled ||= status.promoteFull === true;
    for (const happening of happenings) {
      if (happening.type === 'action' || !happening.run.includes(`-${template}-`) || abandoned.has(happening.run))
        continue;
      holdsIn(happening, holds, badMetrics);
      if (happening.type === 'run' && happening.change === 'cancelled') abandoned.add(happening.run);
    }
    const heeded =
      status.abort === true || status.pauseConditions?.some(({ reason }) => reason?.startsWith('Inconclusive'));
    if (heeded || overruled) holds.clear();
    // A promote ends a pause. It overrules an analysis only where that was all that the update was waiting for.
    else if (person && !before.status.pauseConditions?.length) holds.clear();

    const how = holds.size ? goesOn(before, scene) : null;
    if (!how) return earlyStep(scene);
    const bypassed = [...holds].filter(
      ([, { seen, because }]) => seen || secondsBetween(because[0]?.at ?? null, scene.at) >= REACTION_SECONDS,
    );
    for (const [run] of bypassed) holds.delete(run);
    return [
      ...earlyStep(scene),
      ...bypassed.map(([, { key, why, because }]) =>
        breachOf(key, `${how.replace(/^t/, 'T')} although ${why}.`, how, scene, because),
      ),
    ];
  };
}
