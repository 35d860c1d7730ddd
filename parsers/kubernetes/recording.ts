// What `record` writes beside watch events: a heading, and a line for each gap. `why` announces its listing.
import { z } from 'zod';
import type { JsonObject } from '../../src/core/json.js';
import { type Decoded, observed } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { RECORDING_API } from '../../src/core/recording.js';
import { parseTime } from '../../src/core/time.js';
import { misfit, pick, text } from './schema.js';

const gap = pick({ since: text }, { until: text, why: text, workloads: z.array(text) });

const listing = pick({}, { at: text, workloads: z.array(text) });

export const isRecorderNote = ({ apiVersion }: JsonObject): boolean => apiVersion === RECORDING_API;

export function decodeRecorderNote(note: JsonObject, record: InputRecord): Decoded {
  if (note.kind === 'Listing') return decodeListing(note, record);
  if (note.kind !== 'Gap') return [];
  const { data, error } = gap.safeParse(note);
  if (error) return misfit(error, []);
  return data.workloads.map((subject) =>
    observed(record, subject, parseTime(data.until), { type: 'gap', since: parseTime(data.since), why: data.why }),
  );
}

function decodeListing(note: JsonObject, record: InputRecord): Decoded {
  const { data, error } = listing.safeParse(note);
  if (error) return misfit(error, []);
  const at = parseTime(data.at);
  return data.workloads.map((subject) => observed(record, subject, at, { type: 'gap', since: at, why: null }));
}
