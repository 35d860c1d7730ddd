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

export function casesIn(folder) {
  const db = join(folder, 'history.duckdb');
  const made = new Map();

  /** About so many megabytes: five days, or ten times the teams for ten times the size. */
  function history(kind, megabytes, options = {}) {
    const name = `${kind}-${megabytes}${options.newestFirst ? '-reversed' : ''}`;
    if (!made.has(name)) {
      const [path, sample] = [join(folder, name), SAMPLES[kind]()];
      const size = sample.lines.join('\n').replaceAll(sample.namespace, 'team-100').length;
      const expected = writeHistory(path, sample, {
        teams: Math.round((megabytes * MB) / size / 5),
        days: 5,
        ...options,
      });
      made.set(name, { path, check: checkOf(path, expected), ingest: ingestOf(path, db) });
    }
    return made.get(name);
  }

  const tenfold = (name, write, most) => {
    const [run, beside] = [most, most / 10].map((count) =>
      checkOf(join(folder, `${count}`), write(join(folder, `${count}`), count)),
    );
    return { name, run, beside, against: 'a tenth', target: 11, long: true };
  };

  return {
    text() {
      const { path, check } = history('text', 100);
      return [
        {
          name: 'check, 100 MB text',
          run: check,
          beside: { argv: ['agrind', '* | logfmt | count by level', '-f', path] },
          against: 'angle-grinder',
          target: 1,
        },
        {
          name: 'check, 100 MB text',
          run: check,
          beside: { argv: [process.execPath, 'bench/duckdb-scan.js', path] },
          against: 'DuckDB',
          target: 4,
        },
      ];
    },
    json() {
      const { path, check } = history('json', 100);
      return [
        {
          name: 'check, 100 MB JSON',
          run: check,
          beside: { argv: ['agrind', '* | json | count by level', '-f', path] },
          against: 'angle-grinder',
          target: 1.5,
        },
      ];
    },
    audit() {
      const { path, check } = history('audit', 300);
      return [
        {
          name: 'check, 300 MB audit',
          run: check,
          beside: { argv: ['jq', '-c', '.verb', path] },
          against: 'jq',
          target: 0.5,
        },
      ];
    },
    ingest() {
      const { path, ingest } = history('text', 100);
      const count = ';SELECT log_level, count(*) FROM all_logs GROUP BY log_level';
      return [
        {
          name: 'ingest, 100 MB text',
          run: ingest,
          beside: { argv: ['lnav', '-n', '-c', count, path] },
          against: 'lnav',
          target: 2,
        },
      ];
    },
    incident() {
      const run = checkOf('samples/argo/outage/controller.log', { workloads: 1, failing: 1 });
      return [
        {
          name: 'check, one incident',
          run,
          beside: { argv: [process.execPath, '-e', '0'] },
          against: 'node -e 0',
          target: 6,
          short: true,
        },
      ];
    },
    gigabyte() {
      const [small, large, reversed] = [
        history('text', 100),
        history('text', 1000),
        history('text', 1000, { newestFirst: true }),
      ];
      return [
        {
          name: 'check, 1 GB',
          run: large.check,
          beside: small.check,
          against: '100 MB',
          target: 11,
          memory: 512 * MB,
          long: true,
        },
        {
          name: 'check, 1 GB newest first',
          run: reversed.check,
          beside: large.check,
          against: 'oldest first',
          target: 3,
          memory: 1000 * MB,
          long: true,
        },
      ];
    },
    'gigabyte-ingest'() {
      const [small, large] = [history('text', 100), history('text', 1000)];
      return [
        {
          name: 'ingest, 1 GB',
          run: large.ingest,
          beside: small.ingest,
          against: '100 MB',
          target: 11,
          memory: 1000 * MB,
          long: true,
        },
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
      const beside = { argv: ours('sql', 'select 1', '--db', yearDb) };
      const queries = readdirSync('queries').map((file) => file.replace('.sql', ''));
      return [
        {
          name: 'ingest, a day into a year',
          run: ingestOf(day, db, yearDb),
          beside: ingestOf(day, db),
          against: 'into nothing',
          target: 2,
        },
        ...queries.map((name) => ({
          name: `query ${name}`,
          run: { argv: ours('query', name, '--db', yearDb, ...(name === 'at' ? ['--param', 'time=2027-06-01'] : [])) },
          beside,
          against: 'select 1',
          target: 3,
        })),
      ];
    },
  };
}
