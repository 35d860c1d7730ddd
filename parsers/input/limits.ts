// What is refused, so that no input can exhaust time or memory. Each is far above what real records need.

export const MIB = 2 ** 20;

/** A line, unless it is JSON, which streams. */
export const MAX_LINE = 16 * MIB;
/** One record, however many lines it spans. An array or a List is not one record: each of its elements is. */
export const MAX_RECORD = 64 * MIB;
/** Objects and arrays within one another. */
export const MAX_NESTING = 200;

/** How many times its size compressed input may grow, once it is past `FREE_EXPANSION`. */
export const MAX_EXPANSION = 500;
export const FREE_EXPANSION = 256 * MIB;

export const LINE_TOO_LONG = `a line of over ${MAX_LINE / MIB} MiB`;
export const RECORD_TOO_LARGE = `a record of over ${MAX_RECORD / MIB} MiB`;
export const NESTED_TOO_DEEPLY = `nested more than ${MAX_NESTING} deep`;
