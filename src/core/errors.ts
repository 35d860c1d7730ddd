/** A fault in the call or the input. Its message names the file, the place and the way out, and is all that a user sees. */
export class InputError extends Error {
  override readonly name = 'InputError';
}
