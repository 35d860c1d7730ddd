import { Readable } from 'node:stream';
import { vi } from 'vitest';
import { createProgram, explainFailure } from '../../src/cli/program.js';

interface Surroundings {
  input?: string;
  cwd?: string;
  env?: Record<string, string>;
}

function capture(stream: NodeJS.WriteStream): string[] {
  const written: string[] = [];
  vi.spyOn(stream, 'write').mockImplementation((text) => written.push(String(text)) > 0);
  return written;
}

/** Runs the command in this process, which is ten times as quick as starting another. */
export async function run(args: readonly string[], { input = '', cwd, env = {} }: Surroundings = {}) {
  const home = process.cwd();
  const stdout = capture(process.stdout);
  const stderr = capture(process.stderr);
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)]) as never);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  process.chdir(cwd ?? home);
  try {
    const program = createProgram();
    const status = await program.parseAsync(args, { from: 'user' }).then(
      () => Number(process.exitCode ?? 0),
      (error: unknown) => explainFailure(error, program),
    );
    return { status, stdout: stdout.join(''), stderr: stderr.join('') };
  } finally {
    process.exitCode = undefined;
    process.chdir(home);
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  }
}
