// Control characters, and the marks that turn the direction of text round.
// eslint-disable-next-line no-control-regex
const UNSAFE = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** The first character of a CI runner's command: `::error::` at the start of a line, or `##[` and `##vso[` anywhere. */
const WORKFLOW_COMMAND = /:(?=:[a-z])(?<=^\s*:)|#(?=#(?:vso)?\[)/gi;

const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line that a terminal or a CI runner shows and does not obey. */
export const printable = (text: string): string =>
  text.replace(UNSAFE, (char) => ('\t\n\r'.includes(char) ? ' ' : escaped(char))).replace(WORKFLOW_COMMAND, escaped);

/** `JSON.stringify` leaves some of the characters that a terminal obeys. */
export const printableJson = (value: unknown, indent = 0): string =>
  JSON.stringify(value, null, indent)
    .replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escaped)
    .replace(WORKFLOW_COMMAND, escaped);
