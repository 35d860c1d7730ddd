export const sum = <T>(items: readonly T[], valueOf: (item: T) => number): number =>
  items.reduce((total, item) => total + valueOf(item), 0);

/** Groups keep the order in which their keys first appear. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item of each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const keys = new Set<unknown>();
  return items.filter((item) => keys.size < keys.add(keyOf(item)).size);
}

/** As `flat`, which is slow in V8. One list alone is not copied. */
export function flatten<T>(lists: readonly T[][]): T[] {
  if (lists.length === 1) return lists[0] as T[];
  const all: T[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}

/** As `concat`, which is slow in V8 even where a list is empty, as most are. */
export function joined<T>(first: readonly T[], second: readonly T[]): readonly T[] {
  if (!first.length) return second;
  return second.length ? [...first, ...second] : first;
}

/** The items that fail the test. If all do, the list itself, which may be too long to copy lightly. */
export const without = <T>(items: readonly T[], test: (item: T) => boolean): readonly T[] =>
  items.some(test) ? items.filter((item) => !test(item)) : items;

export function firstFrom<T>(items: readonly T[], start: number, test: (item: T) => boolean): T | undefined {
  for (let i = start; i < items.length; i++) if (test(items[i] as T)) return items[i];
  return undefined;
}

/** As `reduce`, but it gives the value after each item. */
export function scan<T, V>(items: readonly T[], initial: V, next: (value: V, item: T) => V): V[] {
  let value = initial;
  return items.map((item) => {
    value = next(value, item);
    return value;
  });
}

/** Makes one value for each key, for as long as the function is kept. The same key often comes many times in a row. */
export function memoize<K, V>(make: (key: K) => V): (key: K) => V {
  const made = new Map<K, V>();
  let last: { key: K; value: V } | undefined;
  return (key) => {
    if (last && last.key === key) return last.value;
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    last = { key, value };
    return value;
  };
}

/** Makes the value when it is first asked for. */
export function once<V extends object>(make: () => V): () => V {
  let made: V | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** By code unit, so that no result depends on the machine's locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** For keys that come from the input, where `constructor` is a name like any other. */
export const lookUp = <T>(table: Readonly<Record<string, T>> | null | undefined, key: string): T | undefined =>
  table && Object.hasOwn(table, key) ? table[key] : undefined;
