/**
 * Where two pieces of one log overlap: the index in `a` at which `b` begins (negative if `b` begins first), or null.
 * Equal lines are common within a log, so only a matching run counts: one piece inside the other, or the end of one
 * being the start of the other. The longest run wins.
 */
export function alignRuns<T>(a: readonly T[], b: readonly T[]): number | null {
  const forward = firstRun(a, b);
  const backward = firstRun(b, a);
  const length = (start: number, outer: readonly T[], inner: readonly T[]): number =>
    Math.min(outer.length - start, inner.length);
  if (length(forward, a, b) >= length(backward, b, a)) return forward < a.length && b.length ? forward : null;
  return -backward;
}

/** The first index from which `text` agrees with `pattern` until either ends (Knuth–Morris–Pratt). */
function firstRun<T>(text: readonly T[], pattern: readonly T[]): number {
  const border = [0];
  const extend = (matched: number, item: T | undefined): number => {
    while (matched > 0 && pattern[matched] !== item) matched = border[matched - 1] ?? 0;
    return pattern[matched] === item ? matched + 1 : 0;
  };
  for (let i = 1; i < pattern.length; i++) border[i] = extend(border[i - 1] ?? 0, pattern[i]);
  let matched = 0;
  for (const [i, item] of text.entries()) {
    matched = extend(matched, item);
    if (matched === pattern.length) return i + 1 - matched;
  }
  return text.length - matched;
}
