#!/usr/bin/env node
// Setting V8's flags voids the compiled code that Node ships for its own modules, so the large ones are loaded first.
import 'node:crypto';
import 'node:zlib';
import { setFlagsFromString } from 'node:v8';
import { createProgram, explainFailure } from './program.js';
import { eraseProgress } from './progress.js';

// Left to itself, V8 lets garbage grow to three times what is in use before it collects any. And once a long
// segment has kept many objects, it makes all of their kind among the old, where they are costly to collect.
// Its compiler also inlines so much that most of a run is over before the code is ready.
setFlagsFromString(
  '--max-inlined-bytecode-size-cumulative=150 --heap-growing-percent=100 --no-allocation-site-pretenuring',
);

const program = createProgram();
const fail = (error: unknown): never => process.exit(explainFailure(error, program));

process.on('uncaughtException', fail);
// A reader that has seen enough, such as `head`, is no error; the verdict's exit code stands.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? process.exit() : fail(error)));
// With nobody to hear complaints, the work still has to be done.
process.stderr.on('error', () => undefined);

/** Tidies up, and then dies of the signal: `process.exit` would wait for a query that is running. A shell sees 130. */
function interrupt(): void {
  eraseProgress();
  process.emit('exit', 130);
  process.kill(process.pid, 'SIGINT');
}

// A listener has to wait for a replay to pause, so there is one only where a database leaves scratch files.
program.hook('preAction', (_, command) => {
  if (command.getOptionValue('db') || ['sql', 'query'].includes(command.name())) process.once('SIGINT', interrupt);
});

await program.parseAsync().catch(fail);
