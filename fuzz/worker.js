// Checks the files that it is sent, and answers with what went wrong, or null.
import { parentPort } from 'node:worker_threads';
import { check } from '../src/api/check.ts';
import { InputError } from '../src/core/errors.ts';
import { reportAsText } from '../src/output/text/report.ts';

parentPort.on('message', async ({ inputs, spec }) => {
  try {
    const text = reportAsText(await check(inputs, { spec }), { colour: false, all: true });
    const [leak] = /[^\P{Cc}\n]|\[native code\]/u.exec(text) ?? [];
    parentPort.postMessage(leak ? `The report holds ${JSON.stringify(leak)}` : null);
  } catch (error) {
    parentPort.postMessage(error instanceof InputError ? null : String(error.stack));
  }
});
