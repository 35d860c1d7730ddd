// Each case gives rows: our run, the run to hold it against, and the target ratio of their times.
import assert from 'node:assert/strict';
import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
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

const row = (name, run, against, beside, target, more = {}) => ({
  name,
  run,
  against,
  beside,
  target,
  times: 3,
  ...more,
});
const peer = (...argv) => ({ argv });
const agrind = (format, path) => peer('agrind', `* | ${format} | count by level`, '-f', path);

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

  function tenfold(name, write, most) {
    const checkFor = (count, path = join(folder, `${count}`)) => checkOf(path, write(path, count));
    return row(name, checkFor(most), 'a tenth', checkFor(most / 10), 11, { times: 1 });
  }

  return {
    incident() {
      const check = checkOf('samples/argo/outage/controller.log', { workloads: 1, failing: 1 });
      return [row('check, one incident', check, 'node -e 0', peer(process.execPath, '-e', '0'), 6, { times: 11 })];
    },
    text() {
      const { path, check } = history('text', 100);
      return [
        row('check, 100 MB text', check, 'angle-grinder', agrind('logfmt', path), 1),
        row('check, 100 MB text', check, 'DuckDB', peer(process.execPath, 'bench/duckdb-scan.js', path), 4),
      ];
    },
    json() {
      const { path, check } = history('json', 100);
      return [row('check, 100 MB JSON', check, 'angle-grinder', agrind('json', path), 1.5)];
    },
    audit() {
      const { path, check } = history('audit', 300);
      return [row('check, 300 MB audit', check, 'jq', peer('jq', '-c', '.verb', path), 0.5)];
    },
    ingest() {
      const { path, ingest } = history('text', 100);
      const count = ';SELECT log_level, count(*) FROM all_logs GROUP BY log_level';
      return [row('ingest, 100 MB text', ingest, 'lnav', peer('lnav', '-n', '-c', count, path), 2)];
    },
    gigabyte() {
      const [small, large] = [history('text', 100), history('text', 1000)];
      const reversed = history('text', 1000, { newestFirst: true });
      return [
        row('check, 1 GB', large.check, '100 MB', small.check, 11, { memory: 512 * MB, times: 1 }),
        row('check, 1 GB newest first', reversed.check, 'oldest first', large.check, 3, {
          memory: 1000 * MB,
          times: 1,
        }),
        row('ingest, 1 GB', large.ingest, '100 MB', small.ingest, 11, { memory: 1000 * MB, times: 1 }),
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
        row('ingest, a day into a year', ingestOf(day, db, yearDb), 'into nothing', ingestOf(day, db), 2),
        ...queries.map((name) =>
          row(`query ${name}`, onYear('query', name, ...paramsOf(name)), 'select 1', nothing, 3),
        ),
      ];
    },
  };
}
