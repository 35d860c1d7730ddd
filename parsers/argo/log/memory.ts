// Line after line has one of a few subjects. These keep such texts once, and cheaply.

/** A copy that stands alone: a slice would keep alive the whole chunk of the file that it was cut from. */
export const copyString = (text: string): string => (text.length < 13 ? text : Buffer.from(text).toString());

const MOST_REMEMBERED = 1000;

/** Computes once for each text, as long as there are few. */
export function memoizeBounded<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    const found = known.get(text);
    if (found !== undefined) return found;
    if (known.size >= MOST_REMEMBERED) known.clear();
    const key = copyString(text);
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}
