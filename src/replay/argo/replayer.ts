import { type Observation, partsOf, subjectOf } from '../../domain/observation.js';
import type { RolloutSpec } from '../../domain/rollout.js';
import type { Context, Replayer } from '../replayer.js';
import { orderLog } from './log/order.js';
import type { LogState } from './log/reconstruct.js';
import { logScenes } from './log/scenes.js';
import type { Line } from './log/syncs.js';
import { NO_STORY, type StoryState, tellStory } from './story.js';

interface State {
  log: LogState | null;
  story: StoryState;
}

const isLine = (observation: Observation): observation is Line =>
  !['object', 'response'].includes(observation.fact.type);

/** An autoscaler overrides the manifest's replicas at once. */
function specOf({ manifests }: Context): RolloutSpec | null {
  const objects = manifests.map(({ fact }) => fact.object);
  const spec = objects.findLast((object) => object.kind === 'Rollout')?.spec;
  if (!spec?.strategy) return null;
  return objects.some(({ kind }) => kind === 'HorizontalPodAutoscaler') ? { ...spec, replicas: undefined } : spec;
}

export const rolloutReplayer: Replayer<State> = {
  related: (own) =>
    own.flatMap(({ subject, fact }) =>
      fact.type === 'run' ? subjectOf('AnalysisRun', partsOf(subject).namespace, fact.run) : [],
    ),
  order: (observations) => orderLog(observations.filter(isLine)),
  *replay(ordered, context, carried) {
    let log = carried?.log ?? null;
    function* scenes(): ReturnType<typeof logScenes> {
      return (log = yield* logScenes(ordered.filter(isLine), { ...context, spec: specOf(context) }, log));
    }
    const story = yield* tellStory(scenes(), carried?.story ?? NO_STORY);
    return { log, story };
  },
};
