// Bundles the command and the library. Each dynamic import becomes a chunk, which is loaded only when it is used.
import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { globSync } from 'tinyglobby';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

// A database is replayed anew when the code that derived its tables has changed.
const engine = createHash('sha256');
for (const folder of ['parsers', 'src']) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => /^(?!cli|output).*\.ts$/.test(file));
  for (const file of files.sort()) engine.update(readFileSync(`${folder}/${file}`));
}

// A chunk is named for its content, so old ones would pile up.
for (const chunk of globSync('dist/*.js')) rmSync(chunk);

/** Every run needs these, and Node takes longer to find and load their many files than to judge a short log. */
const BUNDLED = ['@streamparser/json', 'commander', 'encoding-sniffer', '@exodus/bytes', 'split2'];

const licenceOf = (name) =>
  `/*! Includes ${name}.\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8').replaceAll('\r', '')}*/`;

/**
 * Code gets a chunk for each set of imports that reach it, which would cut a check into 40 files for Node to load.
 * It stays in one piece if every dynamic import reaches all of it.
 */
const checkInOneChunk = {
  name: 'check-in-one-chunk',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\./ }, ({ kind, resolveDir, path }) =>
      kind === 'dynamic-import' ? { namespace: 'with-check', path: join(resolveDir, path) } : null,
    );
    onLoad({ filter: /./, namespace: 'with-check' }, ({ path }) => ({
      contents: `import './src/api/check.js'; export * from ${JSON.stringify(path)};`,
      resolveDir: '.',
    }));
  },
};

await build({
  entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Names stay, for profiles and stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  external: Object.keys(manifest.dependencies),
  // A byte-order mark names only UTF-8 or UTF-16, and the tables of the other encodings take 400 kB.
  alias: { '@exodus/bytes/encoding.js': '@exodus/bytes/encoding-lite.js' },
  // Some of them are CommonJS, and require Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  define: { ENGINE_DIGEST: JSON.stringify(engine.digest('hex')) },
  plugins: [checkInOneChunk],
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);
writeFileSync('dist/LICENSES.txt', BUNDLED.map(licenceOf).join('\n'));

// The script and the style that `report` puts into each page. uPlot is part of them, so its licence goes along.
await build({
  entryPoints: [
    { in: 'src/output/html/page/main.ts', out: 'page' },
    { in: 'src/output/html/page/style.css', out: 'page' },
    { in: 'src/output/html/page/overview/main.ts', out: 'overview' },
    { in: 'src/output/html/page/overview/style.css', out: 'overview' },
  ],
  outdir: 'dist',
  bundle: true,
  minify: true,
  format: 'esm',
  banner: { js: licenceOf('uplot') },
  logLevel: 'warning',
});
