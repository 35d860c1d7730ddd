// Writes the pages that come from the source. With --check, fails if one is stale instead.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { format, resolveConfig } from 'prettier';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const { outputFiles } = await build({
  stdin: {
    contents:
      "export * from './controllers/argo/faults.js'; export * from './controllers/argo/model/releases.js'; export * from './core/release.js'; export * from './engine/known-faults.js'; export * from './api/schema.js'; export * from './policy/schema.js';",
    resolveDir: pathOf('../src'),
  },
  bundle: true,
  // A module with no path cannot look a package up.
  alias: { zod: import.meta.resolve('zod') },
  external: ['file:*', 'node:*', '@duckdb/*'],
  format: 'esm',
  write: false,
});
const { ARGO_FAULTS, BEHAVIOURS, SCHEMA, describeFault, formatVersion, policyJsonSchema } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

function faultEntryOf(fault) {
  const { upstream, url, title, affects, fixedIn } = describeFault(ARGO_FAULTS, fault);
  const rules = Object.keys(fault.shows).map((rule) => `[${rule}](rules/${rule}.md)`);
  const fix = fixedIn ? `fixed in ${fixedIn}` : 'not fixed';
  return `- [${upstream}](${url}), ${affects}, ${fix}: ${title} (${rules.join(', ')}). ${fault.workaround}`;
}

const knownFaults = `<!-- Generated from src/controllers/argo/faults.ts by \`npm run docs\`. -->

# Known faults

The [rules](rules.md) find these faults of Argo Rollouts without knowing them. A finding that matches one, by behaviour and version, gets its name and workaround.

${ARGO_FAULTS.list.map(faultEntryOf).join('\n')}

## Limits

- No recording has shown 3883 or 4221, so their entries are untested against a real controller.
- 1757 is not reported. Up to 1.1.1, a routed canary's weight goes to 0 one sync before the stable Service switches. The previous revision still has all its pods then, so it costs no capacity.
`;

const shortVersion = (version) => formatVersion(version).replace(/\.(0|999)$/, '');

function rangeInWords({ min, max }) {
  const last = formatVersion(max).replace(/\.999$/, '');
  if (max === Infinity) return `${shortVersion(min)} and later`;
  if (min === 0) return `up to ${last}`;
  return shortVersion(min) === last ? last : `${shortVersion(min)} to ${last}`;
}

const behavioursList = (faults) =>
  Object.values(BEHAVIOURS)
    .filter(({ fault }) => fault === faults)
    .sort(({ ranges: [a] }, { ranges: [b] }) => (a.min || a.max) - (b.min || b.max))
    .map(({ ranges, text }) => `- **${ranges.map(rangeInWords).join('; ')}:** ${text}.`)
    .join('\n');

const releases = `<!-- Generated from src/controllers/argo/model/releases.ts by \`npm run docs\`. -->

# Releases of Argo Rollouts

The [model](replay.md#argo-rollouts) differs between releases in these ways.

${behavioursList(false)}

Upstream later removed these as bugs. The model reproduces them, so a what-if shows them too.

${behavioursList(true)}
`;

const isTime = (name) => name === 'time' || name.endsWith('_at');

function entryOf({ name, type, comment }) {
  const isImplied = type === (isTime(name) ? 'TIMESTAMP_NS' : 'VARCHAR');
  return `- \`${name}\`${isImplied ? '' : ` ${type}`}: ${comment}`;
}

/** For each name that several relations use in one sense, that column. */
const common = new Map();
const columns = SCHEMA.flatMap(({ columns }) => columns);
const usesOf = (column) => columns.filter((other) => entryOf(other) === entryOf(column)).length;
for (const column of columns) {
  const best = common.get(column.name);
  if (usesOf(column) > (best ? usesOf(best) : 1)) common.set(column.name, column);
}
const isCommon = (column) => common.has(column.name) && entryOf(common.get(column.name)) === entryOf(column);

function sectionOf({ name, comment, columns }) {
  const shared = columns.filter((column) => isCommon(column) && column.name !== 'cluster');
  const names = shared.map(({ name }) => `\`${name}\``).filter((name) => name !== '`workload`');
  return `## ${name}

${comment}${names.length ? ` Has ${names.join(', ')}.` : ''}

${columns
  .filter((column) => !isCommon(column))
  .map(entryOf)
  .join('\n')}
`;
}

const schema = `<!-- Generated from src/store by \`npm run docs\`. -->

# Schema

[\`sql\`](sql.md) and [\`query\`](queries.md) read these relations, and \`rollout-replay schema [RELATION]\` prints them. More may be added, but these keep their names and meanings.

- \`time\` and \`*_at\` are TIMESTAMP_NS, in UTC. Other columns are VARCHAR unless marked. Null is unknown, never 0.
- Every relation has \`cluster\`, and all but \`sources\` and \`records\` have \`workload\`. Join on both, and on \`update_index\` for an update. \`cluster\` may be null, so use \`IS NOT DISTINCT FROM\`.
- An interval in \`steps\`, \`waits\`, \`availability\` or \`traffic\` also ends where an update begins or ends, and at a [checkpoint](architecture.md#windows). The next begins with the workload's next record.
- Rows from a log may share a second. \`record\` orders those from one file, and \`JOIN records USING (source, record)\` gives their text.

## Common columns

${[...common.values()].map(entryOf).join('\n')}

${SCHEMA.map(sectionOf).join('\n')}`;

const files = {
  'docs/known-faults.md': knownFaults,
  'docs/releases.md': releases,
  'docs/schema.md': schema,
  'schemas/config.schema.json': JSON.stringify(policyJsonSchema()),
};
for (const [name, text] of Object.entries(files)) {
  const path = pathOf(`../${name}`);
  const page = await format(text, { ...(await resolveConfig(path)), filepath: path });
  if (!process.argv.includes('--check')) writeFileSync(path, page);
  else if (readFileSync(path, 'utf8') !== page) {
    console.error(`${name} is stale: run npm run docs.`);
    process.exitCode = 1;
  }
}
