// A position in the tokens of a statement, and the small steps that every part of the grammar takes.
import { SoleraError, type Span } from "../errors/errors.ts";
import { lex, type Token } from "./lex.ts";
import { CALLS_MAX, NESTING_MAX, tooManyCalls } from "./limits.ts";
import { numberParameters } from "./parameters.ts";
import type { Name } from "./syntax.ts";

/** Words that are a name only in quotes. All others, `date` and `value` among them, need none. */
export const RESERVED = new Set(
  `ALL AND AS BETWEEN CASE CROSS DISTINCT ELSE EXCEPT FALSE FETCH FROM FULL GROUP HAVING IN INNER INTERSECT IS JOIN
   LIKE LIMIT NATURAL NOT NULL ON OR ORDER SELECT THEN TRUE UNION USING WHEN WHERE WITH`.split(/\s+/),
);

const SHOWN_LENGTH_MAX = 40;

export class Cursor {
  private readonly tokens: Token[];
  /** The index of the value that each `?` or `$1` stands for. */
  readonly parameters: ReadonlyMap<Token, number>;
  private index = 0;
  private depth = 0;
  /** The greatest depth within the subtree being read. */
  private deepest = 0;
  private callCount = 0;

  constructor(
    readonly sql: string,
    start = 0,
  ) {
    this.tokens = lex(sql, start);
    this.parameters = numberParameters(this.tokens);
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  next(): Token {
    const token = this.peek();
    if (token.kind !== "end") this.index++;
    return token;
  }

  /** Whether these words or symbols come next, in this order. */
  at(...keys: string[]): boolean {
    // This runs a dozen times for each token, so it makes no closure.
    for (let ahead = 0; ahead < keys.length; ahead++) {
      if (this.peek(ahead).key !== keys[ahead]) return false;
    }
    return true;
  }

  take(...keys: string[]): boolean {
    if (!this.at(...keys)) return false;
    this.index += keys.length;
    return true;
  }

  takeOneOf<const Key extends string>(...keys: Key[]): Key | undefined {
    return keys.find((key) => this.take(key));
  }

  expect(...keys: string[]): void {
    for (const key of keys) {
      if (!this.take(key)) throw this.expected(/\w/.test(key) ? key : `"${key}"`);
    }
  }

  atName(ahead = 0): boolean {
    const token = this.peek(ahead);
    return token.kind === "quoted" || (token.kind === "word" && !RESERVED.has(token.key));
  }

  name(what = "a name"): Name {
    if (!this.atName()) throw this.expected(what);
    return this.word();
  }

  /** A name where even a reserved word can mean nothing else, such as after a dot. */
  word(what = "a name"): Name {
    const { kind, text, span } = this.peek();
    if (kind !== "word" && kind !== "quoted") throw this.expected(what);
    this.index++;
    return { text, span };
  }

  /** One or more items, with commas between them. */
  list<Item>(readItem: (cursor: Cursor) => Item): Item[] {
    const items = [readItem(this)];
    while (this.take(",")) items.push(readItem(this));
    return items;
  }

  parenthesized<Inside>(readInside: (cursor: Cursor) => Inside): Inside {
    this.expect("(");
    const inside = readInside(this);
    this.expect(")");
    return inside;
  }

  parenthesizedList<Item>(readItem: (cursor: Cursor) => Item): Item[] {
    return this.parenthesized(() => this.list(readItem));
  }

  /** From the start of `first` to the end of the last token taken. */
  spanFrom(first: { span: Span }): Span {
    return { start: first.span.start, end: this.tokens[this.index - 1].span.end };
  }

  /** Reads a subtree one level down. */
  nested<Subtree>(read: () => Subtree): Subtree {
    const deepestOutside = this.deepest;
    this.deepest = this.depth++;
    this.deepen();
    const subtree = read();
    this.depth--;
    this.deepest = Math.max(this.deepest, deepestOutside);
    return subtree;
  }

  /** Notes that what has been read of this subtree becomes the child of a new node, as `a + b` does in `a + b + c`. */
  deepen(): void {
    if (++this.deepest <= NESTING_MAX) return;
    const message = `The query nests more than ${NESTING_MAX} levels deep.`;
    throw new SoleraError("syntax", message, { span: this.peek().span });
  }

  /** Refuses a statement with far too many before its whole tree is built. Binding counts those that it adds. */
  countCall(): void {
    if (++this.callCount > CALLS_MAX) throw tooManyCalls();
  }

  expected(what: string): SoleraError {
    const { kind, span } = this.peek();
    const written = this.sql.slice(span.start, Math.min(span.end, span.start + SHOWN_LENGTH_MAX));
    const shown = kind === "symbol" ? `"${written}"` : written;
    const found = kind === "end" ? "the end of the query" : shown;
    return new SoleraError("syntax", `Expected ${what} but found ${found}.`, { span });
  }
}
