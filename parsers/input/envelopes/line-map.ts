/** The lines at which the members of objects and arrays start, in documents that span lines. */
export class LineMap {
  private readonly lines = new WeakMap<object, Map<string, number>>();

  set(parent: object, key: string | number, line: number): void {
    this.lines.set(parent, (this.lines.get(parent) ?? new Map<string, number>()).set(String(key), line));
  }

  get(parent: object, key: string | number): number | undefined {
    return this.lines.get(parent)?.get(String(key));
  }
}
