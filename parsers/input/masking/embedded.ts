// Documents that a record carries as text.
import type { JsonObject } from '../../../src/core/json.js';
import { jsonSpans } from '../envelopes/json-spans.js';

/**
 * Masks the JSON within text, quoted or not, and leaves the rest as it is.
 * `maskBroken` gets JSON that is cut short, or quoted in a way that only Go knows.
 */
export function maskJsonIn(
  text: string,
  maskObject: (object: JsonObject) => void,
  maskBroken: (json: string) => string,
): string {
  function maskSpan(json: string): string {
    let holder: JsonObject;
    try {
      holder = { json: JSON.parse(json) };
    } catch {
      return maskBroken(json);
    }
    const before = JSON.stringify(holder.json);
    maskObject(holder);
    const after = JSON.stringify(holder.json);
    return after === before ? json : after;
  }

  let masked = '';
  let done = 0;
  for (const [from, to] of jsonSpans(text)) {
    masked += text.slice(done, from) + maskSpan(text.slice(from, to));
    done = to;
  }
  return masked + text.slice(done);
}

export const isWebhookPatch = (object: JsonObject, key: string): boolean => key === 'patch' && 'allowed' in object;

/** A webhook's patch is in base64, unless a logger has decoded it. */
export function maskWebhookPatch(text: string, maskText: (text: string) => string): string {
  const patch = Buffer.from(text, 'base64').toString();
  const masked = maskText(patch);
  return masked === patch ? maskText(text) : Buffer.from(masked).toString('base64');
}
