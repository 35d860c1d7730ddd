// The pieces that the schemas of all kinds are made of.
import { z } from 'zod';
import { memoize } from '../../src/core/collections.js';
import { type JsonObject, isObject } from '../../src/core/json.js';

export type Skipped = { skipped: string };

type Fields = Record<string, z.ZodType>;
type Optional<S extends Fields> = { [K in keyof S]?: z.output<S[K]> };

const eachOptional = (shape: Fields): Fields =>
  Object.fromEntries(Object.entries(shape).map(([key, schema]) => [key, schema.optional()]));

/** An object cut down to these fields: any of the first, and all of the second. */
export const pick = <S extends Fields, R extends Fields = Record<never, never>>(
  shape: S,
  required?: R,
): z.ZodType<Optional<S> & z.output<z.ZodObject<R>>> => z.object({ ...eachOptional(shape), ...required }) as never;

/** As `pick`, but other fields are kept, unchecked and uncopied. */
export const whole = <S extends Fields, R extends Fields = Record<never, never>>(
  shape: S,
  required?: R,
): z.ZodType<Optional<S> & z.output<z.ZodObject<R>>> => z.looseObject({ ...eachOptional(shape), ...required }) as never;

export const text = z.string();
export const flag = z.boolean();
/** May be negative: that is for a rule to report. */
export const count = z.int();
export const countOrText = z.union([z.number(), text], 'expected a number or a string');
export const opaque = z.custom<JsonObject>(isObject, 'expected an object');

export const conditions = z.array(
  pick({ reason: text, message: text, lastUpdateTime: text, lastTransitionTime: text }, { type: text, status: text }),
);

/** For looking into what has not been checked. */
export const part = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const parts = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** A schema is compiled when it is first used, which makes it several times as fast. */
const compiled = memoize((schema: z.ZodType) => z.compile(schema));

/** kubectl writes null for some fields that are unset. That is rare, so those are removed only once they are in the way. */
export function parse<T>(schema: z.ZodType<T>, raw: unknown): z.ZodSafeParseResult<T> {
  const result = (compiled(schema) as z.ZodType<T>).safeParse(raw);
  const cleaned = result.error?.issues.reduce((value, { path }) => withoutNullAt(value, path), raw) ?? raw;
  return cleaned === raw ? result : parse(schema, cleaned);
}

function withoutNullAt(value: unknown, [key, ...rest]: readonly PropertyKey[]): unknown {
  if (Array.isArray(value) && typeof key === 'number') {
    const inner = withoutNullAt(value[key], rest);
    return inner === value[key] ? value : value.with(key, inner);
  }
  if (!isObject(value) || typeof key !== 'string') return value;
  const inner = rest.length ? withoutNullAt(value[key], rest) : (value[key] ?? undefined);
  return inner === value[key] ? value : { ...value, [key]: inner };
}

/** Names the first field that does not fit. `within` is where in the record the checked value lies. */
export function misfit({ issues: [issue] }: z.ZodError, within: readonly string[] = []): Skipped {
  const field = z.core.toDotPath([...within, ...(issue?.path ?? [])]);
  return { skipped: `${field}: ${issue?.message.replace('Invalid input: ', '')}` };
}
