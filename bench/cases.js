// Each case gives rows: our runs, the run to hold them against, the target ratio of their times, and any peers.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { BASELINE, buildBaseline } from './baseline.js';
import { copyCluster } from './fleet.js';
import { SAMPLES, writeHistory, writeLoop } from './inputs.js';
import { runOnce } from './measure.js';

const MB = 1e6;
const ours = (...args) => [process.execPath, 'dist/cli.js', ...args];

function checkOf(path, expected) {
  function verify(output) {
    const { workloads } = JSON.parse(output);
    const got = {
      workloads: workloads.length,
      updates: workloads.reduce((count, { updates }) => count + updates.length, 0),
      failing: workloads.filter(({ verdict }) => verdict !== 'pass').length,
    };
    for (const key of Object.keys(expected)) assert.equal(got[key], expected[key], `${key} in ${path}`);
  }
  return { argv: ours('check', path, '--format', 'json'), verify };
}

const ingestOf = (path, db, from) => ({
  argv: ours('ingest', path, '--db', db),
  before: () => (from ? copyFileSync(from, db) : rmSync(db, { force: true })),
  verify: (output) => assert.match(output, /^Added [1-9]/),
});

/** Inference is what these logs make slow, so a run counts only if it reproduces nine resizes in ten. */
function replayOf(...args) {
  function verify(output) {
    const { reproduced, diverged, undetermined } = JSON.parse(output).workloads[0].replay.resize;
    assert.ok(reproduced >= 0.9 * (reproduced + diverged + undetermined), `resizes in ${args[0]}`);
  }
  return { argv: ours('check', ...args, '--format', 'json'), verify };
}

const named = (name, run) => ({ name, run });
const peer = (name, ...argv) => named(name, { argv });
const agrind = (format, path) => peer('angle-grinder', 'agrind', `* | ${format} | count by level`, '-f', path);

export function casesIn(folder) {
  const db = join(folder, 'history.duckdb');

  /** About so many megabytes: five days, or ten times the teams for ten times the size. Each is written once. */
  const made = new Map();
  function history(kind, megabytes, options = {}) {
    const path = join(folder, `${kind}-${megabytes}${options.newestFirst ? '-reversed' : ''}`);
    if (!made.has(path)) {
      const sample = SAMPLES[kind]();
      const size = sample.lines.join('\n').replaceAll(sample.namespace, 'team-100').length;
      const expected = writeHistory(path, sample, {
        teams: Math.round((megabytes * MB) / size / 5),
        days: 5,
        ...options,
      });
      made.set(path, { path, check: checkOf(path, expected), ingest: ingestOf(path, db) });
    }
    return made.get(path);
  }

  let baseline;
  function againstBaseline(name, run, target, more) {
    baseline ??= buildBaseline(folder);
    return {
      name,
      runs: [run],
      beside: named(BASELINE, { ...run, argv: run.argv.with(1, baseline) }),
      target,
      // The median of three moves by a fifth from one run to the next.
      times: 7,
      ...more,
    };
  }

  const once = (name, run, beside, target, memory) => ({ name, runs: [run], beside, target, memory, times: 1 });

  function tenfold(name, write, most) {
    const checkFor = (count, path = join(folder, `${count}`)) => checkOf(path, write(path, count));
    return once(name, checkFor(most), named('a tenth', checkFor(most / 10)), 11, 512 * MB);
  }

  return {
    incident() {
      const check = checkOf('samples/argo/outage/controller.log', { workloads: 1, failing: 1 });
      const peers = [peer('node -e 0', process.execPath, '-e', '0')];
      return [againstBaseline('check, one incident', check, 1, { peers, times: 21 })];
    },
    text() {
      const { path, check } = history('text', 100);
      const peers = [agrind('logfmt', path), peer('DuckDB', process.execPath, 'bench/duckdb-scan.js', path)];
      return [againstBaseline('check, 100 MB text', check, 0.4, { peers })];
    },
    json() {
      const { path, check } = history('json', 100);
      return [againstBaseline('check, 100 MB JSON', check, 0.4, { peers: [agrind('json', path)] })];
    },
    audit() {
      const { path, check } = history('audit', 300);
      return [againstBaseline('check, 300 MB audit', check, 0.6, { peers: [peer('jq', 'jq', '-c', '.verb', path)] })];
    },
    ingest() {
      const { path, ingest } = history('text', 100);
      const count = ';SELECT log_level, count(*) FROM all_logs GROUP BY log_level';
      const peers = [peer('lnav', 'lnav', '-n', '-c', count, path)];
      return [againstBaseline('ingest, 100 MB text', ingest, 0.5, { peers })];
    },
    inference() {
      const replicas = 'bench/large/2000-replicas.log.gz';
      const withSpec = named('with its spec', replayOf(replicas, '--spec', 'bench/large/2000-replicas.yaml'));
      const updates = 'bench/large/50-updates-40-steps.log.gz';
      const ordinary = named('an ordinary log', history('text', gunzipSync(readFileSync(updates)).length / MB).check);
      return [
        { name: 'check, 2,000 replicas', runs: [replayOf(replicas)], beside: withSpec, target: 2, memory: 512 * MB },
        { name: 'check, 50 updates of 40 steps', runs: [replayOf(updates)], beside: ordinary, target: 3 },
      ];
    },
    verify() {
      const manifest = readFileSync('samples/manifests/cart.yaml', 'utf8');
      function verifyAt(replicas) {
        const path = join(folder, `${replicas}.yaml`);
        writeFileSync(path, manifest.replace('replicas: 10', `replicas: ${replicas}`));
        const verify = (output) =>
          assert.ok(JSON.parse(output).workloads[0].search.complete, `the search of ${replicas}`);
        return { argv: ours('verify', path, '--format', 'json'), verify };
      }
      // A check of one incident takes about half a second, so these targets are one second and ten.
      const incident = named('one incident', checkOf('samples/argo/outage/controller.log', {}));
      return [
        { name: 'verify, 10 replicas', runs: [verifyAt(10)], beside: incident, target: 2, memory: 512 * MB },
        { name: 'verify, 500 replicas', runs: [verifyAt(500)], beside: incident, target: 20, memory: 512 * MB },
      ];
    },
    gigabyte() {
      const [small, large] = [history('text', 100), history('text', 1000)];
      const reversed = history('text', 1000, { newestFirst: true });
      return [
        once('check, 1 GB', large.check, named('100 MB', small.check), 11, 512 * MB),
        once('check, 1 GB newest first', reversed.check, named('oldest first', large.check), 3, 1000 * MB),
        once('ingest, 1 GB', large.ingest, named('100 MB', small.ingest), 11, 1000 * MB),
      ];
    },
    loop: () => [tenfold('check, 1,000,000 syncs', (path, syncs) => writeLoop(path, SAMPLES.loop(), syncs), 1_000_000)],
    workloads: () => [
      tenfold(
        'check, 20,000 workloads',
        (path, teams) => writeHistory(path, SAMPLES.quiet(), { teams, days: 1 }),
        20_000,
      ),
    ],
    async fleet() {
      const [log, audit, one, all] = ['log', 'audit', 'one.duckdb', 'all.duckdb'].map((name) =>
        join(folder, `fleet-${name}`),
      );
      writeHistory(log, SAMPLES.text(), { teams: 1, days: 365 });
      writeHistory(audit, SAMPLES.audit(), { teams: 1, days: 7, firstDay: 358 });
      await runOnce({ argv: ours('ingest', log, audit, '--db', one, '--cluster', 'c000') });
      copyFileSync(one, all);
      await copyCluster(all, 250);
      const overviewOf = (db) => ({
        argv: ours('report', '--db', db, '-o', `${db}.html`),
        verify: () => assert.ok(readFileSync(`${db}.html`).length < 2 * MB, `the size of ${db}.html`),
      });
      const beside = named('4 workloads', overviewOf(one));
      return [
        { name: 'overview, 1,000 workloads for a year', runs: [overviewOf(all)], beside, target: 5, memory: 1000 * MB },
      ];
    },
    async year() {
      const [year, day, yearDb] = ['year', 'day', 'year.duckdb'].map((name) => join(folder, name));
      writeHistory(year, SAMPLES.text(), { teams: 2, days: 365 });
      writeHistory(day, SAMPLES.text(), { teams: 2, days: 1, firstDay: 365 });
      await runOnce(ingestOf(year, yearDb));
      const onYear = (...args) => ({ argv: ours(...args, '--db', yearDb) });
      const nothing = onYear('sql', 'select 1');
      const queries = readdirSync('queries').map((file) => file.replace('.sql', ''));
      const paramsOf = (name) => (name === 'at' ? ['--param', 'time=2027-06-01'] : []);
      return [
        {
          name: 'ingest, a day into a year',
          runs: [ingestOf(day, db, yearDb)],
          beside: named('into nothing', ingestOf(day, db)),
          target: 2,
        },
        {
          name: 'the slowest query of a year',
          runs: queries.map((name) => onYear('query', name, ...paramsOf(name))),
          beside: named('select 1', nothing),
          target: 3,
        },
      ];
    },
  };
}
