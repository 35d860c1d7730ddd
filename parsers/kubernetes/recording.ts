// What `record` writes beside watch events: a heading, gaps, an end and a verdict. `why` announces its listing.
import { z } from 'zod';
import type { JsonObject } from '../../src/core/json.js';
import { type Decoded, observed } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { type GapFact, RECORDING, RECORDING_API } from '../../src/core/recording.js';
import { parseTime } from '../../src/core/time.js';
import { misfit, pick, text } from './schema.js';

const gap = pick({ since: text }, { until: text, why: text, workloads: z.array(text) });

const moment = pick({}, { at: text, workloads: z.array(text) });

const failure = pick({ workload: text.nullable(), why: text.nullable() }, { message: text });

const gate = pick({}, { at: text, failures: z.array(failure) });

export const isRecorderNote = ({ apiVersion }: JsonObject): boolean => apiVersion === RECORDING_API;

export function decodeRecorderNote(note: JsonObject, record: InputRecord): Decoded {
  if (note.kind === 'Listing') return decodeMoment(note, record, { why: null });
  if (note.kind === 'End') return decodeMoment(note, record, { why: 'the recording ends', edge: 'end' });
  if (note.kind === 'Gate') return decodeGate(note, record);
  if (note.kind !== 'Gap') return [];
  const { data, error } = gap.safeParse(note);
  if (error) return misfit(error, []);
  return data.workloads.map((subject) =>
    observed(record, subject, parseTime(data.until), { type: 'gap', since: parseTime(data.since), why: data.why }),
  );
}

function decodeMoment(note: JsonObject, record: InputRecord, fact: Pick<GapFact, 'why' | 'edge'>): Decoded {
  const { data, error } = moment.safeParse(note);
  if (error) return misfit(error, []);
  const at = parseTime(data.at);
  return data.workloads.map((subject) => observed(record, subject, at, { type: 'gap', since: at, ...fact }));
}

function decodeGate(note: JsonObject, record: InputRecord): Decoded {
  const { data, error } = gate.safeParse(note);
  if (error) return misfit(error, []);
  return data.failures.map(({ workload = null, message, why = null }) =>
    observed(record, RECORDING, parseTime(data.at), { type: 'gate', workload, message, why }),
  );
}
