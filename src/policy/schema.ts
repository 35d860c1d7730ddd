// A policy's shape: it validates the file, and gives editors their JSON Schema.
import { z } from 'zod';
import { DEFAULT_THRESHOLDS, type Policy, type Thresholds } from '../core/policy.js';
import { parseDuration } from '../core/time.js';
import { RULES } from '../rules/index.js';

const BUILT_IN = RULES.map(({ id }) => id);

const text = z.string().regex(/\S/, 'must not be empty');
const severity = z.enum(['error', 'warning', 'note']);
const level = z.enum([...severity.options, 'off']);
const cause = z.enum(['controller', 'configuration', 'external', 'unknown']);
const outcome = z.enum([
  'completed',
  'aborted',
  'failed',
  'rolled-back',
  'superseded',
  'paused',
  'in-progress',
  'unknown',
]);
const patterns = z.array(text).min(1, 'must name a workload');

const DURATION = 'must be seconds, or a length of time such as 1m30s';
const duration = z.union(
  [z.number().min(0, DURATION), z.string().refine((value) => parseDuration(value) !== null, DURATION)],
  DURATION,
);

const PODS = 'must be a number of pods, or a share of the replicas up to 100%, such as 90%';
const pods = z.union([z.int(PODS).min(0, PODS), z.string().regex(/^(\d{1,9}|(100|\d\d?(\.\d+)?)%)$/, PODS)], PODS);

const levels = z.union(
  [
    level,
    z
      .strictObject({ default: level, controller: level, configuration: level, external: level, unknown: level })
      .partial(),
  ],
  `must be one of ${level.options.join(', ')}, or give one of those for ${cause.options.join(', ')} or default`,
);

const thresholds = Object.fromEntries(
  Object.entries(DEFAULT_THRESHOLDS).map(([name, value]) => [
    name,
    (name.endsWith('Seconds') ? z.number().min(0) : z.number().positive()).meta({ default: value }),
  ]),
) as Record<keyof Thresholds, z.ZodNumber>;

const terms = z
  .strictObject({
    failOn: severity.describe('The mildest severity that fails the check. Severities stay as they are.'),
    rules: z
      .object(Object.fromEntries(BUILT_IN.map((id) => [id, levels.optional()])) as Record<never, never>)
      .catchall(levels)
      .describe('The severity of each rule’s findings, or of those with one cause.'),
    thresholds: z.strictObject(thresholds).partial().describe('The limits from which the rules report.'),
    minAvailable: pods.nullable().describe('A stricter floor: pods, or a share of the replicas such as 90%.'),
    toleratedDip: duration.nullable().describe('A dip that is over within this time is only a note.'),
    requireOutcome: z.array(outcome).min(1).nullable().describe('Every update must end in one of these.'),
    maxDuration: duration.nullable().describe('The longest that an update may take, pauses included.'),
  })
  .partial();

const ignore = z
  .strictObject({
    rule: text.optional(),
    workload: text.optional().describe('A name, Kind/name or namespace/name; * is anything.'),
    cause: cause.optional(),
    finding: z.string('must be a finding’s id, in quotes').min(1).optional().describe('A finding’s id.'),
    reason: text.describe('Why these findings do not count. The report repeats it.'),
    expires: z.iso.date('must be a date such as 2027-03-31').optional().describe('Its last day, in UTC.'),
  })
  .refine((it) => it.rule ?? it.workload ?? it.cause ?? it.finding, 'must name a rule, workload, cause or finding');

const customRule = z
  .strictObject({
    id: z.string().regex(/^[a-z][a-z\d-]*$/, 'must be in lower-case letters, digits and hyphens'),
    sql: text.optional().describe('One SELECT over the documented views. Each row is a finding.'),
    file: text.optional().describe('A file that holds the query, relative to this one.'),
    severity: severity.optional().meta({ default: 'error' }),
    message: text.optional().describe('For rows that have no message column.'),
    advice: text.optional().describe('For rows that have no advice column.'),
  })
  .refine(({ sql, file }) => !sql !== !file, 'must have either sql or file');

export const policySchema = z
  .strictObject({
    $schema: z.string().optional(),
    ...terms.shape,
    requireWorkload: patterns
      .optional()
      .describe('Each pattern must match a workload, and all that match must be judged.'),
    overrides: z
      .array(z.strictObject({ workloads: patterns, ...terms.shape }))
      .optional()
      .describe('Other terms for the workloads that match. Later ones win.'),
    ignore: z.array(ignore).optional().describe('Findings that are reported and counted, but do not fail the check.'),
    customRules: z.array(customRule).optional().describe('Rules of your own, as SQL.'),
  })
  .meta({ title: 'rollout-replay policy' })
  .superRefine(checkRuleIds) satisfies z.ZodType<Policy>;

function checkRuleIds(
  { rules, overrides = [], ignore = [], customRules = [] }: Policy,
  context: z.RefinementCtx,
): void {
  const ids = [...BUILT_IN];
  const refuse = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });
  customRules.forEach(({ id }, i) => {
    if (ids.includes(id)) refuse(['customRules', i, 'id'], `repeats the id of another rule, ${id}`);
    else ids.push(id);
  });
  function mustExist(id: string, ...path: PropertyKey[]): void {
    if (!ids.includes(id)) refuse(path, `names no rule: “${id}” is none of ${ids.join(', ')}`);
  }
  for (const id in rules) mustExist(id, 'rules', id);
  overrides.forEach((each, i) =>
    Object.keys(each.rules ?? {}).forEach((id) => mustExist(id, 'overrides', i, 'rules', id)),
  );
  ignore.forEach(({ rule }, i) => rule && mustExist(rule, 'ignore', i, 'rule'));
}

export const policyJsonSchema = (): object => z.toJSONSchema(policySchema, { target: 'draft-7' });
