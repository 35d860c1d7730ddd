// The samples and fixtures, spoilt as a seed says.
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { MUTATIONS, chance } from './mutate.js';

const textOf = (path) => String(path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path));
const corpus = ['samples', 'test/fixtures']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => /\.(?:log|jsonl?|yaml|csv|txt)(?:\.gz)?$/.test(path))
  .sort()
  .map((path) => {
    const manifest = join(dirname(path), 'manifest.yaml');
    return { path, text: textOf(path), manifest: existsSync(manifest) ? textOf(manifest) : null };
  });
// There are many logs and few documents, so the kind is chosen first.
const kindsOf = (files) =>
  ['.log', '.jsonl', '.json', '.yaml', '.csv', '.txt'].map((kind) =>
    files.filter(({ path }) => path.replace('.gz', '').endsWith(kind)),
  );

/** Writes the case of a seed into a folder. It begins from a file of at most `longest` characters. */
export function writeCase(seed, folder, longest = Infinity) {
  const kinds = kindsOf(corpus.filter(({ text }) => text.length <= longest));
  const random = chance(seed);
  const { path, text, manifest } = random.pick(random.pick(kinds));
  const names = Array.from({ length: 1 + random.below(5) }, () => random.pick(Object.keys(MUTATIONS)));
  const spoil = (original) =>
    names.reduce((spoilt, name) => MUTATIONS[name](spoilt, random, random.pick(corpus).text), original);

  let bytes = Buffer.from(spoil(text));
  if (!random.below(20)) {
    bytes = gzipSync(bytes);
    bytes[random.below(bytes.length)] = random.below(256);
  }
  const inputs = [join(folder, 'input')];
  const spec = manifest && random.below(2) ? [join(folder, 'spec')] : [];
  mkdirSync(folder);
  writeFileSync(inputs[0], bytes);
  for (const file of spec) writeFileSync(file, random.below(2) ? spoil(manifest) : manifest);
  return { inputs, spec, story: `${path}: ${names.join(', ')}` };
}
