import type { Decoded } from '../../src/domain/observation.js';
import type { InputRecord } from '../../src/domain/record.js';
export const decodeLogLine = (record: InputRecord): Decoded => (record ? [] : []);
