export interface LogFact {
  type: 'sync-start';
}
