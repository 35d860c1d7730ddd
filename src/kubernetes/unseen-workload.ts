// A workload of which the record has no version still has writes, and each has an author.
import type { Damage } from '../core/damage.js';
import type { Action } from '../core/events.js';
import { type Frame, createFrame, frameAfter } from '../core/frame.js';
import { type Observation, ofType } from '../core/observation.js';
import { refOf } from '../core/record.js';
import { byTime } from '../core/time.js';
import type { RequestFact } from './facts.js';
import { lacksResult } from './missing.js';

function wordsFor({ action, replicas }: RequestFact): [Action['action'], string] {
  if (action === 'scale') return ['scale', `scales it${replicas === null ? '' : ` to ${replicas}`}`];
  return action === 'delete' ? ['delete', 'deletes it'] : ['edit', 'writes to it'];
}

function actionOf(request: Observation<RequestFact>): Action {
  const { actor } = request.fact;
  const [told, text] = wordsFor(request.fact);
  return {
    type: 'action',
    action: told,
    automatic: false,
    actor,
    text: `${actor ?? 'someone'} ${text}`,
    ref: refOf(request),
    at: request.at,
  };
}

/** The frames, with one more for each write to the workload other than its controller's. */
export function withUnseenWrites(
  frames: Frame[],
  ordered: readonly Observation[],
  { kind, controller, advice }: { kind: string; controller: Frame['controller']; advice: string },
): Frame[] {
  const requests = ordered
    .filter(ofType('request'))
    .filter(({ fact }) => fact.kind === kind && fact.basis !== 'refused');
  const ownActors = new Set(
    requests.flatMap(({ fact }) =>
      fact.subresource === 'status' && fact.actor?.startsWith('system:') ? fact.actor : [],
    ),
  );
  const others = requests.filter(({ fact }) => !ownActors.has(fact.actor ?? ''));
  const told = (others.length || frames.length ? others : requests.slice(0, 1)).map((request) =>
    createFrame({ at: request.at, ref: refOf(request), controller, events: [actionOf(request)] }),
  );
  const bodiless = requests.find(({ fact }) => lacksResult(fact));
  const damage: Damage[] = bodiless
    ? [
        {
          text: `the writes to the ${kind} have no body`,
          ref: refOf(bodiless),
          at: bodiless.at,
          touches: ['status'],
          advice,
        },
      ]
    : [];
  const added = new Set(told);
  let last: Frame | undefined;
  return byTime([told, frames]).map((frame) => {
    if (!added.has(frame)) last = frame;
    const { at, ref, events } = frame;
    const placed = last && last !== frame ? frameAfter(last, { at, ref, events }) : frame;
    return damage.length ? { ...placed, damage: [...placed.damage, ...damage] } : placed;
  });
}
