import type { Observation } from '../../../domain/observation.js';
export const orderLog = (o: readonly Observation[]): Observation[] => [...o];
