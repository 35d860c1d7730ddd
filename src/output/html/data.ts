// What the page is given. It is plain JSON, and the page's script knows nothing else of a history.
import type { SpecChange } from '../../core/events.js';
import type { CheckedDecision, Group, Route } from '../../core/frame.js';
import type { Range } from '../../core/range.js';
import type { Evidence, Finding, HealthStatus, Time, Verdict } from '../../core/report.js';
import type { WhatIf } from '../../core/simulation.js';
import { type Place, keyOf } from '../citations.js';
import type { Labelled } from '../phrases.js';

export { type Labelled, type Place, keyOf };

export interface PageData {
  verdict: Verdict;
  /** `1 down, 2 degraded`; empty if none is either. */
  unhealthy: string;
  totals: string;
  /** Worst first. */
  sections: Section[];
  /** The text of each cited record, by `keyOf`. */
  lines: Record<string, string>;
  /** What the page leaves out, and what the inputs lack. */
  notices: string[];
}

/** One workload, or the controller itself. */
export interface Section {
  name: string;
  /** Empty for the controller, like its pods and its diagnosis. */
  health: HealthStatus | '';
  pods: string;
  /** Why it is not simply healthy when the record ends. */
  diagnosis: Labelled[];
  verdict: Verdict;
  /** The verdict as it is shown: never a bare pass beside a service that is down or degraded. */
  judged: string;
  /** Of the update with the worst finding, or else of the latest. */
  state: string;
  headline: string;
  counts: string;
  day: string | null;
  /** Worst first. */
  findings: PageFinding[];
  /** How the last update that failed or was aborted began and ended. */
  failure: Labelled[];
  updates: string[][];
  basis: Labelled[];
  unknowns: string[];
  /** The second since 1970 from which every `t` counts. Null if the record has no times: `t` then counts frames. */
  origin: number | null;
  points: Point[];
  whatIf: (WhatIf & { t: number }) | null;
  /** Of its records that are about an API object, by `keyOf`. */
  writes: Record<string, ApiWrite>;
}

export interface ApiWrite {
  /** `update ReplicaSet web-6dbd86897`. */
  title: string;
  user: string | null;
  /** The field manager, where the record names no user. */
  manager: string | null;
  /** An Event's message, or why the write was refused. */
  message: string | null;
  /** The line that the changes are counted from, where the record itself holds no old object. Other writes may lie between. */
  since: number | null;
  /** Against the object's version before, where the input holds that. */
  changes: SpecChange[];
  /** How many changes were left out. */
  more: number;
}

export interface PageFinding extends Pick<
  Finding,
  'id' | 'rule' | 'severity' | 'message' | 'from' | 'to' | 'ignored' | 'ongoing'
> {
  span: Span | null;
  explanation: Labelled[];
  /** `point` is an index in the section's points. */
  evidence: (Evidence & { point: number | null })[];
}

export type Span = [from: number, to: number];

/** A frame in which something happened or changed. */
export interface Point {
  t: number;
  time: Time | null;
  place: Place;
  /** Scenes before this one were left out. */
  afterGap: boolean;
  available: number | null;
  floor: number | null;
  /** All that the evidence allows. */
  ceiling: Range | null;
  /** The canary's share of the traffic, per cent. */
  weight: number | null;
  step: string | null;
  wait: string | null;
  groups: (Omit<Group, 'scaleDownAt'> & { name: string; revision: string | null })[];
  /** `short`: it has under half of the pods that its share needs. */
  services: (Pick<Route, 'name' | 'share' | 'available' | 'needed'> & { short: boolean })[];
  /** The writes that are part of a reconcile loop. */
  flaps: { target: string; value: string }[];
  decisions: {
    kind: CheckedDecision['seen']['kind'];
    text: string;
    result: CheckedDecision['result'];
    expected: string[];
    why: string | null;
    place: Place;
  }[];
  events: {
    lane: Lane;
    text: string;
    /** What a measurement read. */
    value?: string;
    bad: boolean;
    actor: string | null;
    changes: readonly SpecChange[];
    place: Place;
  }[];
}

export type Lane = 'action' | 'analysis' | 'trouble';

export const placesIn = ({ place, decisions, events }: Point): Place[] => [
  ...[...events, ...decisions].map((part) => part.place),
  place,
];
