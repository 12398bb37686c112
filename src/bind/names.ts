// The one rule for matching names: exactly or, failing that, without regard to case.

export class NameIndex<Item extends { name: string }> {
  private byLowerCase?: Map<string, Item[]>;

  constructor(
    readonly items: readonly Item[],
    private readonly ignoresCase: boolean,
  ) {}

  /** More than one means that the name is ambiguous. */
  find(name: string, accepts: (item: Item) => boolean = () => true): Item[] {
    this.byLowerCase ??= Map.groupBy(this.items, (item) => item.name.toLowerCase());
    const similar = this.byLowerCase.get(name.toLowerCase())?.filter(accepts) ?? [];
    const exact = similar.filter((item) => item.name === name);
    return exact.length > 0 || !this.ignoresCase ? exact : similar;
  }

  names(): string[] {
    return this.items.map((item) => item.name);
  }
}

export function sameName(left: string, right: string, ignoresCase: boolean): boolean {
  return left === right || (ignoresCase && left.toLowerCase() === right.toLowerCase());
}

export function dotted(parts: readonly { text: string }[]): string {
  return parts.map((part) => part.text).join(".");
}
