import { z } from 'zod';
import {
  ACTUAL_STATUSES,
  COUNTERS,
  DEPLOYMENT_STATUSES,
  DESIRED_STATUSES,
  NO_SERVICE,
  type Task,
  type TaskDeployment,
} from '../../src/controllers/timeline/facts.js';
import { type JsonObject, isObject } from '../../src/core/json.js';
import { type Decoded, observed, subjectOf } from '../../src/core/observation.js';
import type { InputRecord } from '../../src/core/record.js';
import { parseTime } from '../../src/core/time.js';
import { lettersOf, withoutZeroFraction } from './spelling.js';

const integer = z.union(
  [
    z.int(),
    z
      .string()
      .overwrite(withoutZeroFraction)
      .regex(/^-?\d{1,15}$/)
      .transform(Number),
  ],
  'expected a whole number',
);
const count = integer.pipe(z.int().nonnegative());
const name = z.string().min(1);
const stamp = z
  .string()
  .refine(
    (text) => parseTime(text) !== null || /^(?:0001|1970)-01-01|^$/.test(text),
    'expected a time with a zone, such as 2026-03-02T10:00:00Z',
  )
  .nullish();
const oneOf = <T extends string>(words: readonly T[]): z.ZodType<T> => z.string().toLowerCase().pipe(z.enum(words));

const deploymentSchema = z.object({
  id: name,
  namespace: z.string().default('default'),
  service_id: name,
  from_version: count,
  to_version: count,
  status: oneOf(DEPLOYMENT_STATUSES),
  max_surge: count,
  max_unavailable: count,
  created_at: stamp,
  updated_at: stamp,
  started_at: stamp,
  completed_at: stamp,
});

const taskSchema = z.object({
  id: name,
  version: count,
  image: z.string().nullish(),
  desired_status: oneOf(DESIRED_STATUSES),
  actual_status: oneOf(ACTUAL_STATUSES),
  failure_reason: z.string().nullish(),
  created_at: stamp,
  updated_at: stamp,
  started_at: stamp,
});

const countersSchema = z.object(
  Object.fromEntries(COUNTERS.map((counter) => [counter, integer.nullish().transform((value) => value ?? undefined)])),
);

// Go writes an empty list as null.
const stageSchema = z.object({ at_utc: stamp, deployment: deploymentSchema, tasks: z.array(taskSchema).nullable() });

const refusalsSchema = z.object({ negative_cases: z.record(z.string(), z.string()) });

const KEYS = new Map(
  [deploymentSchema, taskSchema, countersSchema, stageSchema, refusalsSchema]
    .flatMap(({ shape }) => Object.keys(shape))
    .map((key) => [lettersOf(key), key]),
);

/** `ServiceID` and `serviceId` become `service_id`. The keys of the refusals are the user's own words. */
function respelled(object: JsonObject): JsonObject {
  function inner(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(inner);
    return isObject(value) ? respelled(value) : value;
  }
  return Object.fromEntries(
    Object.entries(object).flatMap(([written, value]) => {
      const key = KEYS.get(lettersOf(written));
      return key ? [[key, key === 'negative_cases' ? value : inner(value)]] : [];
    }),
  );
}

/** A stage, a lone deployment, or the table of refused operations. */
export function decodeTimeline(written: InputRecord): Decoded {
  if (typeof written.content === 'string') return { skipped: 'a timeline record is an object, not text' };
  const record = { ...written, content: respelled(written.content) };
  if ('negative_cases' in record.content) return decodeRefusals(record);
  return 'deployment' in record.content || 'tasks' in record.content ? decodeStage(record) : decodeLone(record);
}

function decodeStage(record: InputRecord): Decoded {
  const stage = stageSchema.safeParse(record.content);
  if (!stage.success) return misfit('stage', stage.error);
  const counters = countersSchema.safeParse(record.content);
  if (!counters.success) return misfit('stage', counters.error);
  const { at_utc, deployment, tasks } = stage.data;
  const at = parseTime(at_utc);
  const fact = {
    type: 'stage',
    takenAt: at,
    deployment: toDeployment(deployment),
    counters: counters.data,
    tasks: (tasks ?? []).map(toTask),
  } as const;
  return [observed(record, serviceOf(deployment), at, fact)];
}

function decodeLone(record: InputRecord): Decoded {
  const { data, error } = deploymentSchema.safeParse(record.content);
  if (error) return misfit('deployment', error);
  const deployment = toDeployment(data);
  const at = deployment.updatedAt ?? deployment.createdAt;
  return [observed(record, serviceOf(data), at, { type: 'deployment', deployment })];
}

function decodeRefusals(record: InputRecord): Decoded {
  const { data, error } = refusalsSchema.safeParse(record.content);
  if (error) return misfit('refusals', error);
  return Object.entries(data.negative_cases).map(([attempt, text]) =>
    observed(record, NO_SERVICE, null, { type: 'refusal', attempt, error: text }),
  );
}

const misfit = (what: string, { issues: [issue] }: z.ZodError): Decoded => ({
  skipped: `timeline ${what}, at ${issue?.path.join('.')}: ${issue?.message}`,
});

const serviceOf = ({ namespace, service_id }: z.infer<typeof deploymentSchema>): string =>
  subjectOf('Timeline', namespace, service_id);

const toDeployment = (raw: z.infer<typeof deploymentSchema>): TaskDeployment => ({
  id: raw.id,
  fromVersion: raw.from_version,
  toVersion: raw.to_version,
  status: raw.status,
  maxSurge: raw.max_surge,
  maxUnavailable: raw.max_unavailable,
  createdAt: parseTime(raw.created_at),
  updatedAt: parseTime(raw.updated_at),
  startedAt: parseTime(raw.started_at),
  completedAt: parseTime(raw.completed_at),
});

const toTask = (raw: z.infer<typeof taskSchema>): Task => ({
  id: raw.id,
  version: raw.version,
  image: raw.image ?? null,
  desired: raw.desired_status,
  actual: raw.actual_status,
  failureReason: raw.failure_reason ?? null,
  createdAt: parseTime(raw.created_at),
  updatedAt: parseTime(raw.updated_at),
  startedAt: parseTime(raw.started_at),
});
