// What a controller's log says of its own process.

export type ProcessFact =
  | { type: 'process'; change: 'start' | 'working' | 'stop' }
  | { type: 'release'; version: number }
  | { type: 'leader'; change: 'candidate' | 'elected' | 'won' | 'lost'; id: string }
  | { type: 'panic'; text: string }
  | { type: 'fatal'; text: string }
  /** An error that names no object. */
  | { type: 'error'; text: string }
  /** Worth telling, though nothing is inferred from it. It may also be about a workload. */
  | { type: 'remark'; text: string };
