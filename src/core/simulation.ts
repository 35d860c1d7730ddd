import type { Time } from './report.js';

/** The pods at one moment, and until the next. */
export interface PodLevel {
  /** Since the series began. */
  seconds: number;
  available: number;
  /** The sum of the sizes. */
  pods: number;
  floor: number;
}

/** What a stretch of a workload's history came to. */
export interface PodSeries {
  lowestAvailable: number;
  secondsUnderFloor: number;
  peakPods: number;
  /** Until the last change. */
  seconds: number;
  levels: PodLevel[];
}

/** What was observed, beside what the model does in a closed loop. */
export interface WhatIf {
  workload: string;
  from: Time | null;
  /** What differs from the record; nothing, if the model is only held against it. */
  changes: string[];
  assumptions: string[];
  observed: PodSeries;
  simulated: PodSeries;
}
