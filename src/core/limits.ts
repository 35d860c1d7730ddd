// What is refused, so that no input can exhaust time or memory. Each is far above what real records need.
import { MAX_NESTING } from './json.js';

export const MIB = 2 ** 20;

/** A line, unless it is JSON, which streams. */
export const MAX_LINE = 16 * MIB;
/** One record, however many lines it spans. An array or a List is not one record: each of its elements is. */
export const MAX_RECORD = 64 * MIB;
/** The YAML parser needs over a hundred times a document's size. The API server stores no object over 1.5 MiB. */
export const MAX_YAML_RECORD = 2 * MIB;
/** What a parsed value costs at least, so that a record of millions of tiny ones counts for the memory that it takes. */
export const VALUE_COST = 64;

/** How many times its size compressed input may grow, once it is past `FREE_EXPANSION`. */
export const MAX_EXPANSION = 1000;
const FREE_EXPANSION = 256 * MIB;
/** Each line costs time, however short it is. */
export const LINE_COST = 64;
/** Compression within compression. */
export const MAX_PACKINGS = 3;
/** The same as the zstd command allows by default. */
export const MAX_ZSTD_WINDOW = 128 * MIB;

export const expandsTooFar = (given: number, read: number): boolean =>
  given > Math.max(FREE_EXPANSION, read * MAX_EXPANSION);

/** Why something that was a record is skipped. Databases store these words, so they stay as they are. */
export const DAMAGE = {
  lineTooLong: `a line of over ${MAX_LINE / MIB} MiB`,
  recordTooLarge: `a record of over ${MAX_RECORD / MIB} MiB`,
  yamlTooLarge: `a YAML record of over ${MAX_YAML_RECORD / MIB} MiB`,
  nestedTooDeeply: `nested more than ${MAX_NESTING} deep`,
  brokenJson: 'broken JSON',
  brokenYaml: 'broken YAML',
  brokenPatch: 'its status patch is damaged',
  cutLine: 'the line is cut short',
  cutJson: 'JSON that is cut short',
  cutRow: 'a row that is cut short',
  cutReview: 'a review that is cut short or not JSON',
};
