import type { Finding, Health, Time } from './report.js';

/** One line of `check --follow` and `watch`. Programs depend on it: fields may be added, never changed. */
export interface LiveEvent {
  /** By the records' own clock. */
  time: Time | null;
  workload: string;
  /** A finding is `withdrawn` if later records explain it away. */
  type: 'update' | 'step' | 'weight' | 'health' | 'opened' | 'closed' | 'withdrawn';
  message: string;
  /** For the type `health`. */
  health?: Health;
  /** For `opened`, `closed` and `withdrawn`. */
  finding?: Finding;
}
