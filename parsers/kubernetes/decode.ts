import type { JsonObject } from '../../src/core/json.js';
import type { Decoded } from '../../src/core/observation.js';
import type { InputRecord, Source } from '../../src/core/record.js';
import { fromAks, fromGke, isAksRow, isGkeEntry } from './audit-clouds.js';
import { decodeAudit, isAuditEvent } from './audit.js';
import { decodePlain, isApiObject } from './plain.js';
import { decodeRecorderNote, isRecorderNote } from './recording.js';
import { decodeReview, isReview } from './review.js';
import { decodeWatchEvent, isWatchEvent } from './watch.js';

/** A form of record that carries API objects. */
interface Carrier {
  matches(document: JsonObject): boolean;
  decode(document: JsonObject, record: InputRecord, role: Source['role']): Decoded;
}

/** The first match decodes. Most carriers are API objects themselves, so the plain object comes last. */
const CARRIERS: readonly Carrier[] = [
  { matches: isAuditEvent, decode: decodeAudit },
  { matches: isGkeEntry, decode: (entry, record) => decodeAudit(fromGke(entry), record) },
  { matches: isAksRow, decode: (row, record) => decodeAudit(fromAks(row), record) },
  { matches: isWatchEvent, decode: decodeWatchEvent },
  { matches: isReview, decode: decodeReview },
  { matches: isRecorderNote, decode: decodeRecorderNote },
  { matches: isApiObject, decode: decodePlain },
];

export function decodeKubernetes(record: InputRecord, role: Source['role']): Decoded {
  const { content } = record;
  const decoded =
    typeof content !== 'string' && CARRIERS.find((carrier) => carrier.matches(content))?.decode(content, record, role);
  return decoded || { skipped: 'not a Kubernetes object, an audit or watch event, or an AdmissionReview' };
}
