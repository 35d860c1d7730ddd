// Installs the package as its users do, outside the checkout. It needs the registry, so `npm test` leaves it out.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { runAction } from './runner.js';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const KUBECTL = process.env.KUBECTL ?? 'kubectl';

const scratch = mkdtempSync(join(tmpdir(), 'rollout-replay-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Its stdout. The installed commands come first on the PATH. */
function run(cwd, [command, ...args], expected = 0) {
  const PATH = join(cwd, 'node_modules/.bin') + delimiter + process.env.PATH;
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, PATH },
    encoding: 'utf8',
  });
  assert.equal(status, expected, `${command} ${args.join(' ')}\n${error ?? stdout + stderr}`);
  return stdout;
}

/** Packing rebuilds dist, so it is done in a copy of the work tree. */
function copyOfCheckout(name) {
  const copy = join(scratch, name);
  const files = run(CHECKOUT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const file of files.filter((file) => file && existsSync(join(CHECKOUT, file))))
    cpSync(join(CHECKOUT, file), join(copy, file));
  return copy;
}

const SOURCES = {
  tarball() {
    const copy = copyOfCheckout('packed');
    symlinkSync(join(CHECKOUT, 'node_modules'), join(copy, 'node_modules'));
    mkdirSync(join(copy, 'dist'));
    writeFileSync(join(copy, 'dist/stale.js'), '');
    return join(copy, run(copy, ['npm', 'pack', '--silent']).trim());
  },
  'git URL'() {
    const copy = copyOfCheckout('repository');
    run(copy, ['git', 'init', '-q']);
    run(copy, ['git', 'add', '.']);
    run(copy, ['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Work tree']);
    return `git+${pathToFileURL(copy).href}`;
  },
};

for (const [name, source] of Object.entries(SOURCES))
  describe(`installed from a ${name}`, () => {
    const home = mkdtempSync(join(scratch, 'user-'));
    const installed = join(home, 'node_modules/rollout-replay');
    const cli = (args, expected) => run(home, ['rollout-replay', ...args], expected);

    before(() => {
      writeFileSync(join(home, 'package.json'), '{ "private": true, "type": "module" }');
      cpSync(join(CHECKOUT, 'samples/argo/outage'), join(home, 'outage'), { recursive: true });
      run(home, ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source()]);
    });
    after(() => rmSync(home, { recursive: true }));

    test('holds the schemas, and no stale chunk or source', () => {
      assert.ok(readdirSync(join(installed, 'schemas')).includes('report.schema.json'));
      for (const unwanted of ['dist/stale.js', 'src', 'test']) assert.ok(!existsSync(join(installed, unwanted)));
    });

    test('check', () => assert.match(cli(['check', 'outage'], 1), /^FAIL /m));

    test('ingest, sql and query', () => {
      const db = ['--db', 'history.duckdb'];
      cli(['ingest', 'outage', ...db]);
      const rows = cli(['sql', "SELECT rule FROM findings WHERE severity = 'error'", '--format', 'json', ...db]);
      assert.deepEqual(JSON.parse(rows), [{ rule: 'availability-dip' }]);
      assert.match(cli(['query', 'dips', ...db]), /Rollout\//);
    });

    test('explain', () => assert.match(cli(['explain', 'availability-dip']), /floor/));

    test('report', () => {
      cli(['report', 'outage', '-o', 'outage.html']);
      assert.match(readFileSync(join(home, 'outage.html'), 'utf8'), /Availability fell to 1 of 10/);
    });

    test('the library, with its types', () => {
      cpSync(join(CHECKOUT, 'test/package/consumer.ts'), join(home, 'consumer.ts'));
      const tsc = join(CHECKOUT, 'node_modules/typescript/bin/tsc');
      run(home, ['node', tsc, '--strict', '--module', 'nodenext', '--target', 'es2022', 'consumer.ts']);
      assert.equal(run(home, ['node', 'consumer.js']), 'fail 6\n');
    });

    const skip = spawnSync(KUBECTL, ['help']).error && 'kubectl is not on the PATH, and KUBECTL is not set';
    test('as a kubectl plugin', { skip }, () => {
      assert.match(run(home, [KUBECTL, 'rollout-replay', 'check', 'outage'], 1), /^FAIL /m);
    });
  });

describe('the Action, as a runner fetches it', () => {
  const path = copyOfCheckout('action');
  const temp = mkdtempSync(join(scratch, 'temp-'));
  const workspace = mkdtempSync(join(scratch, 'workspace-'));
  const env = { npm_config_ignore_scripts: 'true', npm_config_prefer_offline: 'true', NODE_ENV: 'production' };
  cpSync(join(CHECKOUT, 'samples'), workspace, { recursive: true });

  async function check(args) {
    const result = await runAction({ files: 'argo/outage', args }, { path, workspace, temp, env });
    assert.deepEqual([result.status, result.outputs.verdict], [1, 'fail'], result.stdout + result.stderr);
    return result.stdout;
  }
  const isInstalled = (name) => readdirSync(temp).some((build) => existsSync(join(temp, build, 'node_modules', name)));

  test('builds itself once, elsewhere, with no tool of development and no database', async () => {
    assert.match(await check('--output=sarif=rollout.sarif'), /^added \d+ packages/m);
    assert.doesNotMatch(await check(''), /^added /m);
    assert.deepEqual(['esbuild', 'typescript', 'vitest', 'eslint', '@duckdb/node-api'].filter(isInstalled), [
      'esbuild',
    ]);
    assert.ok(!existsSync(join(path, 'node_modules')));
  });

  test('runs a policy’s SQL', async () => {
    await check('--config=policy/rollout-replay.config.yaml');
    assert.ok(isInstalled('@duckdb/node-api'));
  });
});
