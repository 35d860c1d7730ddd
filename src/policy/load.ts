import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import type { CustomRule, Policy } from '../core/policy.js';
import { policySchema } from './schema.js';
import { type Flags, withFlags } from './terms.js';

/** Reads and validates a policy, and lays the flags over it. Its custom rules come back with their `sql`. */
export async function loadPolicy(given: Policy | string = {}, flags: Flags = {}): Promise<Policy> {
  const isFile = typeof given === 'string';
  const name = isFile ? given : 'The policy';
  const policy = validated(isFile ? await documentIn(given) : given, (path) => `${name}: ${keyOf(path)}`);
  const customRules = await Promise.all(
    (policy.customRules ?? []).map(async ({ file, ...rule }, i): Promise<CustomRule> => {
      if (file === undefined) return rule;
      return {
        ...rule,
        sql: await textOf(resolve(isFile ? dirname(given) : '.', file), `${name}: customRules[${i}].file`),
      };
    }),
  );
  return withFlags({ ...policy, customRules }, validated(flags, flagOf));
}

const keyOf = (path: readonly PropertyKey[]): string => z.core.toDotPath(path) || 'the whole of it';
const flagOf = ([key]: readonly PropertyKey[]): string => `--${String(key).replace(/[A-Z]/g, '-$&').toLowerCase()}`;

const textOf = (path: string, namedBy: string): Promise<string> =>
  readFile(path).then(
    (bytes) => new TextDecoder().decode(bytes),
    (cause: NodeJS.ErrnoException) => {
      throw new InputError(`${namedBy} names ${path}, which cannot be read (${cause.code}). Check the path.`, {
        cause,
      });
    },
  );

/** JSON is YAML too. */
async function documentIn(path: string): Promise<unknown> {
  const [text, { parse }] = await Promise.all([textOf(path, '--config'), import('yaml')]);
  try {
    return parse(text, { merge: true, logLevel: 'error' }) ?? {};
  } catch (cause) {
    throw new InputError(`${path} is not valid YAML or JSON: ${(cause as Error).message.replace(/:?\n.*/s, '')}.`, {
      cause,
    });
  }
}

const SHAPES: Partial<Record<string, string>> = { array: 'a list', object: 'a mapping of keys', string: 'text' };

/** Each message follows the name of a key. */
const inWords: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'is required';
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type') return `must be ${SHAPES[issue.expected] ?? `a ${issue.expected}`}`;
  if (issue.code === 'too_small')
    return issue.origin === 'number'
      ? `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`
      : 'must not be empty';
  return undefined;
};

function validated(value: unknown, nameOf: (path: readonly PropertyKey[]) => string): Policy {
  const result = policySchema.safeParse(value, { error: inWords });
  if (result.success) return result.data;
  throw new InputError(result.error.issues.flatMap((issue) => faultsIn(issue, [])).join('\n'));

  function faultsIn(issue: z.core.$ZodIssue, within: readonly PropertyKey[]): string[] {
    const path = [...within, ...issue.path];
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => `${nameOf([...path, key])} is not a known key; docs/policy.md lists them.`);
    // Of a union's branches, the one that failed further in is the one that was meant.
    const meant =
      issue.code === 'invalid_union' && issue.errors.find((branch) => branch.some((inner) => inner.path.length));
    return meant ? meant.flatMap((inner) => faultsIn(inner, path)) : [`${nameOf(path)} ${issue.message}.`];
  }
}
