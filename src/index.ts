// The public library. It never prints or exits.
export { type CanaryInput, canarySizes } from './controllers/argo/canary-sizes.js';
export { type CheckOptions, check } from './api/check.js';
export type { Policy } from './core/policy.js';
export type * from './core/report.js';
export { type ForgetOptions, forget } from './api/forget.js';
export { type IngestOptions, ingest } from './api/ingest.js';
export { type QueryOptions, query } from './api/answer.js';
export type { QueryRow } from './core/rows.js';
export type { Progress } from '../parsers/read.js';
export { type VerifyOptions, verify } from './api/verify.js';
