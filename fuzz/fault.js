import { check } from '../src/api/check.ts';
import { InputError } from '../src/core/errors.ts';
import { reportAsText } from '../src/output/text/report.ts';

/** What goes wrong in checking the files; null for a report or a clear error. */
export async function faultIn({ inputs, spec }) {
  try {
    const text = reportAsText(await check(inputs, { spec }), { colour: false, all: true });
    const [leak] = /[^\P{Cc}\n]|\[native code\]|^\s*::[a-z]|##\[/mu.exec(text) ?? [];
    return leak ? `The report holds ${JSON.stringify(leak)}` : null;
  } catch (error) {
    return error instanceof InputError ? null : String(error.stack);
  }
}
