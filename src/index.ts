// The public library. It never prints or exits.
export { type CanaryInput, canarySizes } from './canary-sizes.js';
export { type CheckOptions, check } from './check.js';
export type { Policy } from './domain/policy.js';
export type * from './domain/report.js';
export { type ForgetOptions, forget } from './forget.js';
export { type IngestOptions, ingest } from './ingest.js';
export type { Progress } from './read.js';
