// What may be a credential becomes a digest: a change still shows, and the value does not.
import type { JsonObject } from '../../src/core/json.js';
import { maskByName } from './masking/names.js';
import { maskByPosition } from './masking/positions.js';

/**
 * Masking twice is masking once. A document is changed in place.
 *
 * Older databases and recordings were masked by name alone. That pass comes first, and a new rule never goes into it,
 * so that masking their records again gives the text that their originals give.
 */
export const mask = (content: string | JsonObject): string | JsonObject => maskByPosition(maskByName(content));
