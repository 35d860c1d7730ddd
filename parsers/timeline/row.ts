// The open timeline. schemas/timeline.schema.json is generated from the schema here.
import { z } from 'zod';
import { ROW_STATUSES } from '../../src/controllers/timeline/facts.js';
import { type JsonObject, isObject } from '../../src/core/json.js';
import { type Decoded, observed, subjectOf } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { parseTime } from '../../src/core/time.js';
import type { Budget } from '../../src/kubernetes/budgets.js';
import { lettersOf, withoutZeroFraction } from './spelling.js';

const TIME = 'expected a time with a zone, such as 2026-03-02T10:00:00Z';
const COUNT = 'expected a whole number, 0 or more';
const BUDGET = 'expected a whole number or a percentage, such as 1 or 25%';
const NAME = 'expected a name';

// A shell script writes numbers as text, and a table's cell of digits is read as a number.
const whole = (error: string): z.ZodInt => z.int(error).min(0, error);
const count = z.union([whole(COUNT), z.string().regex(/^\d{1,15}$/, COUNT)], COUNT);
const budget = z.union([whole(BUDGET), z.string().regex(/^\d{1,9}%?$/, BUDGET)], BUDGET);
const name = z.union([z.string().min(1, NAME), z.number()], NAME);

export const rowSchema = z.looseObject({
  time: z
    .string(TIME)
    .regex(/^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(?:[.,]\d+)? ?(?:[Zz]|[+-]\d\d:?\d\d)$/, TIME)
    .refine((text) => parseTime(text) !== null, TIME)
    .describe('RFC 3339, with a zone.'),
  service: name.describe('What is deployed.'),
  namespace: z
    .string(NAME)
    .regex(/^[^/]+$/, 'expected a name with no slash')
    .nullish()
    .describe('The environment or team. If absent, "default".'),
  revision: name.describe('What the update moves to: a version, a commit or a build.'),
  status: z.enum(ROW_STATUSES, `expected one of ${ROW_STATUSES.join(', ')}`).describe('How that update stands.'),
  desired: count.describe('How many instances the service should have.'),
  available: count.describe('How many can serve, of all revisions.'),
  total: count.nullish().describe('How many were started and not yet stopped, of all revisions, serving or not.'),
  maxUnavailable: budget.nullish().describe('How far available may fall below desired. Holds until it is restated.'),
  maxSurge: budget.nullish().describe('How far total may rise above desired. Holds until it is restated.'),
});

const FIELDS = new Map(Object.keys(rowSchema.shape).map((field) => [lettersOf(field), field]));
const STATUSES = new Map(ROW_STATUSES.map((status) => [lettersOf(status), status]));
const NAMES = ['time', 'service', 'namespace', 'revision'];

function respelledValue(field: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const text = value.trim();
  if (text === '') return undefined;
  if (field === 'status') return STATUSES.get(lettersOf(text)) ?? text;
  return NAMES.includes(field) ? text : withoutZeroFraction(text.replace(' %', '%'));
}

/** The row as the schema spells it. Where it has a field in two spellings, the schema's counts. */
function respelled(row: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(row).flatMap(([written, value]) => {
      const field = FIELDS.get(lettersOf(written));
      return field && (field === written || !(field in row)) ? [[field, respelledValue(field, value)]] : [];
    }),
  );
}

function budgetOf(written: number | string | null | undefined): Budget | null {
  if (written == null) return null;
  return String(written).endsWith('%') ? written : Number(written);
}

export function decodeRow(record: InputRecord): Decoded {
  const { content } = record;
  const { data, error } = rowSchema.safeParse(isObject(content) ? respelled(content) : content);
  if (error) return { skipped: `timeline row, at ${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}` };
  const fact = {
    type: 'row',
    revision: String(data.revision),
    status: data.status,
    desired: Number(data.desired),
    available: Number(data.available),
    total: data.total == null ? null : Number(data.total),
    maxUnavailable: budgetOf(data.maxUnavailable),
    maxSurge: budgetOf(data.maxSurge),
  } as const;
  const subject = subjectOf('Timeline', data.namespace ?? 'default', String(data.service));
  return [observed(record, subject, parseTime(data.time), fact)];
}
