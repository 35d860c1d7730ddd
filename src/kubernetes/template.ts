// Pod templates, as far as they tell revisions apart.
import { type JsonObject, isObject } from '../core/json.js';

/** Each controller adds such a label to the template of its ReplicaSets. */
const isHashLabel = (key: string): boolean => key.endsWith('pod-template-hash');

/** Null or empty: a controller adds such fields when it writes an object back. */
function isBlank(value: unknown): boolean {
  if (!isObject(value)) return Array.isArray(value) ? !value.length : value === null || value === undefined;
  for (const key in value) if (!isHashLabel(key) && !isBlank(value[key])) return false;
  return true;
}

/** Two rounds of FNV-1a: it need not resist attack. */
interface Hash {
  low: number;
  high: number;
}

function addText(hash: Hash, text: string): void {
  let { low, high } = hash;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ low, 0x01000193);
  }
  hash.low = low;
  hash.high = high;
}

/** Adds its text, with keys in order and without what is blank. */
function addValue(hash: Hash, value: unknown): void {
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      addText(hash, i ? ',' : '[');
      if (!isBlank(value[i])) addValue(hash, value[i]);
    }
    addText(hash, ']');
  } else if (isObject(value)) {
    addText(hash, '{');
    for (const key of Object.keys(value).sort()) {
      if (isHashLabel(key) || isBlank(value[key])) continue;
      addText(hash, key);
      addText(hash, ':');
      addValue(hash, value[key]);
      addText(hash, ',');
    }
    addText(hash, '}');
  } else addText(hash, JSON.stringify(value));
}

/** Equal for a Deployment's template and that of its ReplicaSet. */
export function templateDigest(template: JsonObject | undefined): string {
  const hash = { low: 0x811c9dc5 | 0, high: 0x01000193 };
  if (!isBlank(template)) addValue(hash, template);
  return (hash.high >>> 0).toString(36) + (hash.low >>> 0).toString(36);
}

export function imagesOf(template: JsonObject | undefined): string[] {
  const containers = isObject(template?.spec) ? template.spec.containers : null;
  return Array.isArray(containers)
    ? containers.map((each) => (isObject(each) ? each.image : null)).filter((image) => typeof image === 'string')
    : [];
}
