// The documented relations, from the same definitions that make the database.
import { InputError } from '../core/errors.js';
import { DERIVED } from '../store/relations.js';
import { RECORDS, SOURCES } from '../store/schema.js';

export interface Documented {
  name: string;
  comment: string;
  columns: { name: string; type: string; comment: string }[];
}

export const SCHEMA: readonly Documented[] = [SOURCES, RECORDS, ...DERIVED].map(({ name, comment, columns }) => ({
  name,
  comment,
  columns: columns.flatMap(({ name, type, comment }) => (comment === null ? [] : [{ name, type, comment }])),
}));

export function relationNamed(name: string): Documented {
  const found = SCHEMA.find((relation) => relation.name === name);
  if (found) return found;
  throw new InputError(`There is no relation named “${name}”. They are ${SCHEMA.map(({ name }) => name).join(', ')}.`);
}
