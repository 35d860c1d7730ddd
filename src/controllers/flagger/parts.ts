// A Canary's target and its primary. Their own controller replays them, and the Canary's frames are made of theirs.
import type { ReplayContext, WorkloadController } from '../../core/controller.js';
import type { Frame } from '../../core/frame.js';
import { type Observation, partsOf, subjectOf } from '../../core/observation.js';
import type { SourceRef } from '../../core/record.js';
import type { Canary, CanarySpec, Side } from './canary.js';

export interface Target {
  kind: string;
  namespace: string;
  name: string;
}

const canaryIn = ({ fact }: Observation): Canary | null =>
  (fact.type === 'object' || fact.type === 'manifest') && fact.object.kind === 'Canary' ? fact.object : null;

export const specIn = (observations: readonly Observation[]): CanarySpec | null => {
  const last = observations.findLast(canaryIn);
  return last ? (canaryIn(last)?.spec ?? null) : null;
};

function namedIn({ fact }: Observation): string | null {
  const said = fact.type === 'event' ? fact.said : fact;
  return said?.type === 'flagger' ? said.target : null;
}

export function targetIn(observations: readonly Observation[]): Target | null {
  const own = observations.findLast((each) => canaryIn(each)?.spec.targetRef) ?? observations.findLast(namedIn);
  if (!own) return null;
  const { kind = 'Deployment', name = namedIn(own) ?? '' } = canaryIn(own)?.spec.targetRef ?? {};
  return { kind, name, namespace: partsOf(own.subject).namespace };
}

export const partOf = ({ kind, namespace, name }: Target, side: Side): string =>
  subjectOf(kind, namespace, side === 'canary' ? name : `${name}-primary`);

/** A frame of one side, and the place of its record among the window's. */
export interface PartFrame {
  place: number;
  side: Side;
  frame: Frame;
}

const placeKey = ({ source, record }: SourceRef): string => `${source} ${record}`;

/** Also returns the records that it has used. The state in which the window opens has the place -1. */
export function replayPart(
  controller: WorkloadController,
  state: unknown,
  { id, side, records, context }: { id: string; side: Side; records: readonly Observation[]; context: ReplayContext },
): { frames: PartFrame[]; used: Observation[] } {
  const subjects = new Set([id, ...controller.related(records.filter(({ subject }) => subject === id))]);
  const used = records.filter(({ subject }) => subjects.has(subject));
  const places = new Map(records.map((each, place) => [placeKey(each), place]));
  const frames: PartFrame[] = [];
  if (!used.some(({ fact }) => fact.type !== 'event')) return { frames, used };
  let place = -1;
  controller.replay(state, used, { ...context, workload: id, manifests: [], process: [], release: null }, (frame) => {
    const isOpening = !frames.length && !frame.events.length;
    if (!isOpening) place = Math.max(place, places.get(placeKey(frame.ref)) ?? place);
    if (frame.capacity.available !== null) frames.push({ place, side, frame });
  });
  return { frames, used };
}
