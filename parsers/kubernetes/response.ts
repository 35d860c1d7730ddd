import { z } from 'zod';
import { pointerPath } from '../../src/core/json-patch.js';
import type { ResponseFact } from '../../src/kubernetes/facts.js';
import { fitsAt } from '../kinds.js';
import { type Skipped, flag, misfit, parse, pick, text } from './schema.js';

function fromBase64Json(encoded: unknown): unknown {
  if (typeof encoded !== 'string') return encoded;
  try {
    return encoded ? (JSON.parse(Buffer.from(encoded, 'base64').toString()) ?? []) : [];
  } catch {
    return encoded;
  }
}

const operation = z
  .object({ op: text, path: text.max(1000), from: text.optional(), value: z.unknown().optional() })
  // Replay applies the patch to an object that has already been checked, and relies on its types afterwards.
  .refine(({ path, value }) => value === undefined || fitsAt(pointerPath(path), value), 'a value of the wrong type');

const response = pick({
  allowed: flag,
  status: pick({ message: text, reason: text }),
  patch: z.preprocess(fromBase64Json, z.array(operation, 'expected a JSON Patch in base64')),
});

export function readResponse(raw: unknown): ResponseFact | Skipped {
  const { data, error } = parse(response, raw);
  if (error) return misfit(error, ['response']);
  const { allowed = false, status, patch = [] } = data;
  return { type: 'response', allowed, message: allowed ? null : (status?.message ?? status?.reason ?? null), patch };
}
