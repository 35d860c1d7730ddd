import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const ROOT = dirname(createRequire(import.meta.url).resolve('#package.json'));

/** The path of a file that ships with the package, from the source and from the bundle alike. */
export const packageFile = (...path: string[]): string => join(ROOT, ...path);
