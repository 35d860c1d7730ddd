// Pod templates, as far as they tell revisions apart.
import { type JsonObject, isObject } from '../core/json.js';

/** Each controller adds such a label to the template of its ReplicaSets. */
const isHashLabel = (key: string): boolean => key.endsWith('pod-template-hash');

/** Keys in order, without what is null or empty: a controller adds such fields when it writes an object back. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return value.length ? `[${value.map(canonical).join()}]` : '';
  if (!isObject(value)) return value === null || value === undefined ? '' : JSON.stringify(value);
  let text = '';
  for (const key of Object.keys(value).sort()) {
    const inner = isHashLabel(key) ? '' : canonical(value[key]);
    if (inner) text += `${key}:${inner},`;
  }
  return text && `{${text}}`;
}

/** Equal for a Deployment's template and that of its ReplicaSet. Two rounds of FNV-1a: it need not resist attack. */
export function templateDigest(template: JsonObject | undefined): string {
  const text = canonical(template);
  let low = 0x811c9dc5;
  let high = 0x01000193;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ low, 0x01000193);
  }
  return (high >>> 0).toString(36) + (low >>> 0).toString(36);
}

export function imagesOf(template: JsonObject | undefined): string[] {
  const containers = isObject(template?.spec) ? template.spec.containers : null;
  return Array.isArray(containers)
    ? containers.map((each) => (isObject(each) ? each.image : null)).filter((image) => typeof image === 'string')
    : [];
}
