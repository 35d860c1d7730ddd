// The public library. It never prints or exits.
export { type CheckOptions, check } from './check.js';
export type * from './domain/report.js';
export { ingest } from './ingest.js';
