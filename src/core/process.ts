// What a controller's log says of its own process.

export type ProcessFact =
  | { type: 'process'; change: 'start' | 'working' | 'stop' }
  | { type: 'release'; version: number }
  | { type: 'leader'; change: 'candidate' | 'elected' | 'won' | 'lost'; id: string }
  | { type: 'panic'; text: string };
