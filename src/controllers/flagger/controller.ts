import { without } from '../../core/collections.js';
import { type WorkloadController, resource } from '../../core/controller.js';
import { orderLog } from '../../core/log-order.js';
import { type Observation, partsOf } from '../../core/observation.js';
import { byTime } from '../../core/time.js';
import { type EventFact, isApiFact } from '../../kubernetes/facts.js';
import { order } from '../../kubernetes/order/order.js';
import { ROUTERS, SERVICES } from '../../kubernetes/resources.js';
import { relatedSubjects } from '../../kubernetes/writes.js';
import { SIDES } from './canary.js';
import { canaryLoop } from './closed-loop.js';
import { messagesIn, withEvents } from './events.js';
import { FLAGGER, type Message } from './facts.js';
import { partOf, specIn, targetIn } from './parts.js';
import { type CanaryReplayState, initReplay, replayCanary } from './replay.js';
import { routingSubjects } from './routes.js';
import { canaryVerifier } from './verifier.js';

const isCanaryEvent = (each: Observation): each is Observation<EventFact> =>
  each.fact.type === 'event' && partsOf(each.subject).kind === 'Canary';

function partsIn(own: readonly Observation[]): string[] {
  const target = targetIn(own);
  return target ? SIDES.map((side) => partOf(target, side)) : [];
}

/** A Canary's target is another workload, so it is given the controllers of those. The first is the Deployment's. */
export function canaryController(
  targets: readonly [WorkloadController, ...WorkloadController[]],
): WorkloadController<CanaryReplayState> {
  const { verifier, closedLoop } = targets[0] as Required<WorkloadController>;
  const loop = canaryLoop(verifier.model, closedLoop);
  return {
    kind: 'Canary',
    resources: [
      { ...resource('flagger.app/v1beta1', 'Canary', 'canaries', 'workload'), optional: true },
      ...targets.flatMap(({ resources }) => resources),
      SERVICES,
      ...ROUTERS,
    ],
    pods: {
      selectors: ['app.kubernetes.io/name=flagger', 'app=flagger'],
      container: 'flagger',
      namespace: 'flagger-system',
    },
    processSubject: FLAGGER,
    closedLoop: loop,
    verifier: canaryVerifier(verifier, loop),
    parts: partsIn,
    related(own) {
      const target = targetIn(own);
      const routing = target ? routingSubjects(specIn(own), target.namespace, target.name) : [];
      return [...partsIn(own), ...routing, ...relatedSubjects(own.filter(isApiFact))];
    },
    order(observations) {
      const lines = orderLog(without(observations, isApiFact));
      const messages = withEvents(lines as Message[], messagesIn(observations.filter(isCanaryEvent)));
      const records = order(observations.filter((each) => isApiFact(each) && !isCanaryEvent(each)));
      return messages.length && records.length ? byTime<Observation>([messages, records]) : [...messages, ...records];
    },

    init: initReplay,
    replay: (...args) => replayCanary(targets, ...args),
  };
}
