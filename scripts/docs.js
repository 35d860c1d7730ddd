// Writes docs/known-faults.md from the catalogue. With --check, fails if the page is stale instead.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { format, resolveConfig } from 'prettier';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const PAGE = pathOf('../docs/known-faults.md');

const { outputFiles } = await build({
  stdin: {
    contents: "export * from './catalogue.js'; export * from './known-faults.js';",
    resolveDir: pathOf('../src/rules'),
  },
  bundle: true,
  format: 'esm',
  write: false,
});
const { CATALOGUE, describeFault } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

function rowOf(fault) {
  const { upstream, url, title, affects, fixedIn } = describeFault(fault);
  const rules = Object.keys(fault.shows).map((rule) => `[${rule}](rules/${rule}.md)`);
  return `| ${[`[${upstream}](${url})`, title, affects, fixedIn ?? 'no release', rules.join(', '), fault.workaround].join(' | ')} |`;
}

const markdown = `<!-- Generated from src/rules/catalogue.ts by \`npm run docs\`. -->

# Known faults

The [rules](rules.md) find these faults of Argo Rollouts without knowing them. The [catalogue](../src/rules/catalogue.ts) then gives a finding its name and workaround. It matches on behaviour and version, never on names, and is silent when the version rules a fault out.

| Upstream | Fault | Affects | Fixed in | Found by | Workaround |
| - | - | - | - | - | - |
${CATALOGUE.map(rowOf).join('\n')}

## Limits

- No recording has shown 3883 or 4221, so their entries are untested against a real controller.
- 1757 is not reported. Up to 1.1.1, a routed canary's weight goes to 0 one sync before the stable Service switches. The previous revision still has all its pods then, so it costs no capacity.
`;
const page = await format(markdown, { ...(await resolveConfig(PAGE)), filepath: PAGE });

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error('docs/known-faults.md is stale: run npm run docs.');
  process.exitCode = 1;
}
