// Builds the command from the Action's sources, since `uses:` fetches a repository and installs nothing.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const SOURCES = ['parsers', 'scripts', 'src'];

/** It is the largest package by far, and only a database or a policy's SQL needs it. */
const DUCKDB = '@duckdb/node-api';
const mayRunSql = (args) =>
  args.some((arg) => /^--(db|config)\b/.test(arg)) ||
  readdirSync('.').some((name) => name.startsWith('rollout-replay.config.'));

/** The dependencies, and those devDependencies that the bundle or its script imports. */
function packagesFor(args, { dependencies, devDependencies }) {
  const code = ['parsers', 'src']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts'))
    .concat('scripts/build.js')
    .map((file) => readFileSync(join(ROOT, file), 'utf8'))
    .join('\n');
  const isImported = (name) => new RegExp(`(from |import\\()'${name}['/]`).test(code);
  return Object.fromEntries([
    ...Object.entries(dependencies).filter(([name]) => name !== DUCKDB || mayRunSql(args)),
    ...Object.entries(devDependencies).filter(([name]) => isImported(name)),
  ]);
}

/** The path of a command that can run with these arguments. A job's later steps find it built. */
export function build(args, temp) {
  if (existsSync(join(ROOT, 'dist/cli.js'))) return join(ROOT, 'dist/cli.js');

  const manifest = readFileSync(join(ROOT, 'package.json'), 'utf8');
  const { name, ...declared } = JSON.parse(manifest);
  const needed = JSON.stringify({ name, dependencies: packagesFor(args, declared) });
  const folder = join(
    temp,
    `${name}-${createHash('sha256')
      .update(ROOT + needed)
      .digest('hex')
      .slice(0, 12)}`,
  );
  const cli = join(folder, 'dist/cli.js');
  if (existsSync(cli)) return cli;

  for (const path of [...SOURCES, 'docs/rules', 'package-lock.json', 'tsconfig.json'])
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  const run = (command) => execSync(command, { cwd: folder, stdio: 'inherit' });
  // npm takes the versions from the lock file, and leaves out what this manifest does not lead to.
  writeFileSync(join(folder, 'package.json'), needed);
  run('npm ci --ignore-scripts --include=dev --include=optional --no-audit --no-fund');
  writeFileSync(join(folder, 'package.json'), manifest);
  run('node scripts/build.js');
  return cli;
}
