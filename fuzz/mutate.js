// Ways to spoil a file. Each takes its text, a source of chance, and the text of another file.

/** Mulberry32: the same seed gives the same run on every machine. */
export function chance(seed) {
  function below(limit) {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }
  return { below, pick: (items) => items[below(items.length)] };
}

const NUMBERS = ['0', '-1', '1', '101', '0.5', '5000', '1000000000', '9007199254740993', '1e308'];
const WORDS = ['__proto__', 'constructor', 'toString', 'length', '', 'x\\u001b[2J', 'x\\u009b2J', 'x ::error::y'];
const VALUES = [null, true, {}, [], [null], [[]], '9999-12-31T23:59:59Z', '0001-01-01T00:00:00Z', '1000000000%'].concat(
  NUMBERS.map(Number),
  WORDS.map((word) => JSON.parse(`"${word}"`)),
);
const RUNS = [
  ' ',
  '"',
  '\\',
  '\\"',
  '{',
  '[',
  '{"a":',
  '(',
  '0',
  'a',
  'a=',
  'a-',
  "'",
  '\x1b[',
  ': ',
  ',',
  '\t',
  '://a:',
  '"args":[',
];

const splice = (text, at, length, added) => text.slice(0, at) + added + text.slice(at + length);

const onLines = (change) => (text, random, other) => {
  const lines = text.split('\n');
  change(lines, random.below(lines.length), 1 + random.below(random.pick([1, 10, 300])), random, other.split('\n'));
  return lines.join('\n');
};

/** Replaces one match, or every match that is like it. What goes before a match picks it, so that rare fields get their turn. */
const onMatch = (pattern, replacements) => (text, random) => {
  const kinds = new Map();
  for (const match of text.matchAll(pattern)) {
    const before = text.slice(Math.max(0, match.index - 12), match.index).replace(/[^a-z]/gi, '');
    if (!kinds.has(before)) kinds.set(before, []);
    kinds.get(before).push(match);
  }
  if (!kinds.size) return text;
  const alike = random.pick([...kinds.values()]);
  const [{ 0: found, index }, added] = [random.pick(alike), random.pick(replacements)];
  if (random.below(2)) return splice(text, index, found.length, added);
  if (found.length > 3) return text.replaceAll(found, added);
  return alike.slice(0, 500).reduceRight((spoilt, at) => splice(spoilt, at.index, at[0].length, added), text);
};

function spoilValue(json, random) {
  const places = [];
  const document = JSON.parse(json, function (key, value) {
    places.push([this, key]);
    return value;
  });
  const [parent, key] = random.pick(places);
  parent[key] = random.below(4) ? random.pick(VALUES) : undefined;
  return JSON.stringify(document);
}

function jsonValue(text, random) {
  const documents = text.startsWith('{\n') ? [text] : text.split('\n');
  const at = random.below(documents.length);
  try {
    return documents.with(at, spoilValue(documents[at], random)).join('\n');
  } catch {
    return text;
  }
}

export const MUTATIONS = {
  cut: (text, { below }) => text.slice(0, below(text.length)),
  byte: (text, { below }) => splice(text, below(text.length), below(3), String.fromCharCode(below(256))),
  run: (text, { below, pick }) => splice(text, below(text.length), 0, pick(RUNS).repeat(100_000)),
  drop: onLines((lines, at, count) => lines.splice(at, count)),
  behead: onLines((lines, at) => lines.splice(0, at)),
  repeat: onLines((lines, at, count) => lines.splice(at, 0, ...lines.slice(at, at + count))),
  move: onLines((lines, at, count, { below }) => lines.splice(below(lines.length), 0, ...lines.splice(at, count))),
  reverse: onLines((lines) => lines.reverse()),
  graft: onLines((lines, at, count, _, others) => lines.splice(at, 0, ...others.slice(at, at + count))),
  number: onMatch(/(?<![\w.-]|\d:)\d+(?![\w.:-])/g, NUMBERS),
  year: onMatch(/\b20\d\d(?=-\d\d-)/g, ['0001', '1970', '2262', '9999']),
  hash: onMatch(/\b(?=[a-z]*\d)[b-df-hj-np-tv-z\d]{8,10}\b/g, WORDS),
  word: onMatch(/(?<=["'=])[A-Za-z][\w-]{3,40}/g, WORDS),
  value: jsonValue,
};
