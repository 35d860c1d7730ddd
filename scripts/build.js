// Bundles the command and the library. Each dynamic import becomes a chunk, so a command loads only what it uses.
import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, readdirSync } from 'node:fs';
import { build } from 'esbuild';

// A database is replayed anew when the code that derived its tables has changed.
const engine = createHash('sha256');
for (const folder of ['parsers', 'src']) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => /^(?!cli|output).*\.ts$/.test(file));
  for (const file of files.sort()) engine.update(readFileSync(`${folder}/${file}`));
}

await build({
  entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  define: { ENGINE_DIGEST: JSON.stringify(engine.digest('hex')) },
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);

// The script and the style that `report` puts into each page. uPlot is part of them, so its licence goes along.
await build({
  entryPoints: [
    { in: 'src/output/html/page/main.ts', out: 'page' },
    { in: 'src/output/html/page/style.css', out: 'page' },
  ],
  outdir: 'dist',
  bundle: true,
  minify: true,
  format: 'esm',
  banner: { js: `/*! Includes uPlot.\n${readFileSync('node_modules/uplot/LICENSE', 'utf8').replaceAll('\r', '')}*/` },
  logLevel: 'warning',
});
