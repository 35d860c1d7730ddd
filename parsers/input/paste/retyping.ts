// Characters that chats, editors and web pages put in the place of plain ones.
const NO_BREAK_SPACE = /[\u00a0\u2007\u202f]/g;
const FIRST_QUOTE = /["“”„]|&(?:quot|#34|#x22);/;

/** What `html/template` and its like write. Where quotes were escaped, so were these. */
const ENTITY = /&(quot|#34|#x22|apos|#39|#x27|lt|gt|amp|nbsp);/g;
const ENTITIES: Record<string, string> = { apos: "'", '#39': "'", '#x27': "'", lt: '<', gt: '>', amp: '&', nbsp: ' ' };

export const hasRetyping = (text: string): boolean => /[\u00a0\u2007\u202f“”„]|&(?:quot|#34|#x22);/.test(text);

/** Quotes within a properly quoted value are its own, so only a line that opens with a damaged one is mended. */
export function retyped(raw: string): string {
  const text = raw.replace(NO_BREAK_SPACE, ' ');
  const quote = (text.startsWith('time=') && / msg=([“„])/.exec(text)?.[1]) || FIRST_QUOTE.exec(text)?.[0];
  if (!quote || quote === '"') return text;
  return quote.startsWith('&')
    ? text.replace(ENTITY, (_, name: string) => ENTITIES[name] ?? '"')
    : text.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'");
}
