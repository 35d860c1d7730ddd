// Large inputs, made of copies of the samples under other namespaces and at other times.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

const DAY = 86_400_000;
const SECOND = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d/g;

/** `workloads` is how many it has, each with `updates` updates; `failing` of them fail. */
function sample(path, namespace, workloads, failing = 0) {
  const bytes = readFileSync(new URL(`../samples/argo/${path}`, import.meta.url));
  const text = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  // The controller's start and stop would otherwise come again with every copy.
  const lines = text.split('\n').filter((line) => line.includes(namespace));
  return { lines, namespace, workloads, failing, updates: 2 };
}

export const SAMPLES = {
  text: () => sample('three-rollouts/controller.log.gz', 'argo-several-rollouts', 3),
  json: () => sample('three-rollouts-json/controller.log.gz', 'argo-several-rollouts', 3),
  audit: () => sample('outage-audit/audit.jsonl.gz', 'fault-786', 1, 1),
  loop: () => sample('loop/controller.log.gz', 'fault-3064', 1, 1),
  quiet: () => ({ ...sample('loop-fixed/controller.log.gz', 'fault-3064', 1), updates: 1 }),
};

/** Moves every time in a text. A copy on another day is another object, with later resourceVersions. */
export function shifted(text, ms, life = 0) {
  const moved = new Map();
  const later = text.replace(SECOND, (time) => {
    if (!moved.has(time)) {
      const iso = new Date(Date.parse(`${time.replace(' ', 'T')}Z`) + ms).toISOString();
      moved.set(time, iso.slice(0, 19).replace('T', time[10]));
    }
    return moved.get(time);
  });
  if (!life) return later;
  return later
    .replace(/("resourceVersion":")(\d+)/g, (_, key, version) => key + (Number(version) + life * 1e6))
    .replace(/("(?:uid|auditID)":")[0-9a-f]{4}/g, (_, key) => key + life.toString(16).padStart(4, '0'));
}

function writeAll(path, pieces) {
  const file = openSync(path, 'w');
  for (const piece of pieces) writeSync(file, piece);
  closeSync(file);
}

/** A template's hash: a number, spelt in these ten characters. */
const HASH_DIGITS = '456789bcdf';
const HASH = /\b(?=\d*[bcdf])[4-9bcdf]{8,10}\b/g;

/** A team's own copy. Its templates are its own too, so that nothing is gained by remembering another team's lines. */
function copyFor(text, namespace, team) {
  const ending = [...String(team % 10_000).padStart(4, '0')].map((digit) => HASH_DIGITS[digit]).join('');
  return text.replace(HASH, (hash) => hash.slice(0, -4) + ending).replaceAll(namespace, `team-${team}`);
}

/** So many copies are under way at once, their lines interleaved. */
const AT_ONCE = 20;

/** Each team's workloads are made and updated anew on each day. Returns what a right report holds. */
export function writeHistory(
  path,
  { lines, namespace, workloads, updates, failing },
  { teams, days, firstDay = 0, newestFirst = false },
) {
  const batches = [];
  for (let day = firstDay; day < firstDay + days; day++)
    for (let team = 0; team < teams; team += AT_ONCE) batches.push({ day, team });
  const text = (newestFirst ? lines.toReversed() : lines).join('\n');

  function* pieces() {
    for (const { day, team } of newestFirst ? batches.reverse() : batches) {
      const moved = shifted(text, day * DAY + Math.floor((team / teams) * 36_000) * 1000, day);
      const copies = Array.from({ length: Math.min(AT_ONCE, teams - team) }, (_, i) =>
        copyFor(moved, namespace, team + i).split('\n'),
      );
      yield `${lines.flatMap((_, line) => copies.map((copy) => copy[line])).join('\n')}\n`;
    }
  }
  writeAll(path, pieces());
  return { workloads: teams * workloads, updates: teams * workloads * updates * days, failing: teams * failing };
}

/** One workload that goes on looping, twenty syncs a second. */
export function writeLoop(path, { lines }, syncs) {
  const starts = lines.flatMap((line, i) => (line.includes('msg="Started syncing rollout"') ? i : []));
  const [from, to] = [starts.at(-22), starts.at(-2)];
  const [time] = lines[from].match(SECOND);
  const second = `${lines
    .slice(from, to)
    .join('\n')
    .replace(/(?<=^time=")[^Z]+/gm, time)}\n`;

  function* pieces() {
    yield `${lines.slice(0, from).join('\n')}\n`;
    for (let i = 0; i < syncs / 20; i++) yield shifted(second, i * 1000);
  }
  writeAll(path, pieces());
  return { workloads: 1, failing: 1 };
}
