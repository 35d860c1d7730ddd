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

function entryOf(fault) {
  const { upstream, url, title, affects, fixedIn } = describeFault(ARGO_FAULTS, fault);
  const rules = Object.keys(fault.shows).map((rule) => `[${rule}](rules/${rule}.md)`);
  const fix = fixedIn ? `fixed in ${fixedIn}` : 'not fixed';
  return `- [${upstream}](${url}), ${affects}, ${fix}: ${title} (${rules.join(', ')}). ${fault.workaround}`;
}

const knownFaults = `<!-- Generated from src/controllers/argo/faults.ts by \`npm run docs\`. -->

# Known faults

The [rules](rules.md) find these faults of Argo Rollouts without knowing them. A finding that matches one, by behaviour and version, gets its name and workaround.



${ARGO_FAULTS.list.map(entryOf).join('\n')}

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

const sectionOf = ({ name, comment, columns }) => `## ${name}

${comment}

| Column | Type | Meaning |
| - | - | - |
${columns.map(({ name, type, comment }) => `| \`${name}\` | \`${type}\` | ${comment} |`).join('\n')}
`;

const schema = `<!-- Generated from the column comments in src/store by \`npm run docs\`. -->

# Schema

These are the relations that \`sql\` and [\`query\`](queries.md) read. \`rollout-replay schema [RELATION]\` prints the same. Relations and columns may be added, but these keep their names and meanings. The \`_store\` schema is private.

| Relation | Holds |
| - | - |
${SCHEMA.map(({ name, comment }) => `| [${name}](#${name}) | ${comment} |`).join('\n')}

## Conventions

- Times are in UTC. Null is unknown, and never stands for 0.
- A workload's key is \`cluster\` and \`workload\`; an update's adds \`update_index\`. \`cluster\` may be null, so join it with \`IS NOT DISTINCT FROM\`.
- \`steps\`, \`waits\`, \`availability\` and \`traffic\` hold intervals. One also ends where an update begins or ends, and at a [checkpoint](architecture.md#windows). The next then begins with the workload's next record.
- A log may tell only whole seconds, so several rows can share a time. \`record\` orders those from one file.
- \`source\` and \`record\` lead back to the original text. A finding's lines are in \`evidence\`.

\`\`\`sql
SELECT a.description, s.path, a.line, r.text
FROM actions a JOIN sources s USING (source) LEFT JOIN records r USING (source, record)
\`\`\`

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
