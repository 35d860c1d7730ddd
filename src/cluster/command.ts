import { spawn } from 'node:child_process';

/** Resolves to what went wrong, or null. Its output goes to stderr, since stdout is for the report. */
export const runCommand = ([program = '', ...args]: readonly string[], signal: AbortSignal): Promise<string | null> =>
  new Promise((resolve) => {
    const child = spawn(program, args, { stdio: ['inherit', process.stderr, process.stderr], signal });
    // One that ignores the signal to stop must not hold up the report.
    child.unref();
    child
      .on('error', (error) => resolve(`The command ${program} could not be run: ${error.message}.`))
      .on('exit', (code, killedBy) =>
        resolve(code === 0 ? null : `The command ${program} failed with ${killedBy ?? `exit code ${code}`}.`),
      );
  });
