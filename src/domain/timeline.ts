export interface TimelineFact {
  type: 'stage';
}
