// Binds a statement's constants as blanks, so that its plan can serve statements that have other constants.
//
// No rule has to know which literals may vary. A blank looks like any literal, but reading its value *pins* it, and
// the plan then serves only statements in which it has that value. What planning has not read, it cannot depend on.
import { sameType, type Value } from "../columns/types.ts";
import { assert, type Span } from "../errors/errors.ts";
import { type Expression, type Literal, literal, textLiteral } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import type { Parameter } from "../plan/query.ts";
import type { Token } from "../sql/lex.ts";
import type { Statement, Term } from "../sql/syntax.ts";
import type { Binder } from "./binder.ts";
import { numberLiteral } from "./literals.ts";

/** What sets one statement apart from others of its shape. */
export type Constants = Readonly<{ tokens: readonly Token[]; parameters: readonly Parameter[] }>;

/** Makes a blank's literal anew. `earlier` are those of the blanks before it. Nothing if it takes another form. */
type Recipe = (constants: Constants, earlier: readonly Literal[], binder: Binder) => Literal | undefined;

type Blank = {
  readonly recipe: Recipe;
  readonly example: Literal;
  /** The first blank whose example is the same. Planning takes the two for one, so they must stay the same. */
  readonly twinIndex: number;
  readonly id: number;
  isPinned: boolean;
};

type Written = Readonly<{ tokenIndex: number; sign: string }>;

/** Ids are never used again, so no key that holds one can come to mean another value. */
let lastId = 0;

export class Blanks {
  /** The index of each blank, by the literal that stands for it in the plan. */
  readonly indexes = new Map<Expression, number>();
  /** Each blank's literal in the statement that is being planned. */
  readonly exampleLiterals: Literal[] = [];
  private readonly blanks: Blank[] = [];
  private readonly firstWithKey = new Map<string, number>();
  private readonly terms = new Map<Term, Written>();
  private readonly boundTokens = new Set<number>();
  private readonly readTokens = new Set<number>();
  private isClosed = false;

  constructor(
    statement: Statement,
    private readonly examples: Constants,
  ) {
    this.watchTerms(statement.body, new Map(examples.tokens.map(({ span }, index) => [span.start, index])));
  }

  /** Nothing for a term that the parser has made up. */
  ofTerm(term: Term, binder: Binder): Literal | undefined {
    const written = this.terms.get(term);
    if (!written) return undefined;
    const { tokenIndex, sign } = written;
    const literalOf = term.kind === "number" ? numberLiteral : textLiteral;
    this.boundTokens.add(tokenIndex);
    return this.add(({ tokens }) => literalOf(sign + tokens[tokenIndex].text), binder);
  }

  ofParameter(index: number, binder: Binder): Literal | undefined {
    return this.add(({ parameters }) => literal(parameters[index].type, parameters[index].value), binder);
  }

  /** A blank for what `convert` makes of another, such as a timestamp of a string. Nothing if that is no literal. */
  converted(
    input: Expression,
    convert: (input: Literal, binder: Binder) => Expression,
    binder: Binder,
  ): Literal | undefined {
    const index = this.indexes.get(input);
    if (index === undefined) return undefined;
    return this.add((_, earlier, binder) => asLiteral(convert(earlier[index], binder)), binder);
  }

  /**
   * A comparison of one operand with blanks, which `compare` fits to that operand's type. The fitting is done again
   * for each statement, and must give the same comparison with another literal. Nothing if it gives anything else.
   */
  compared(
    inputs: readonly Expression[],
    compare: (inputs: Expression[], binder: Binder) => Expression,
    binder: Binder,
  ): Expression | undefined {
    const indexes = inputs.map((input) => this.indexes.get(input));
    const [subject, ...others] = inputs.filter((input) => !this.indexes.has(input));
    if (!subject || others.length > 0 || this.holdsBlank(subject)) return undefined;
    const compareWith = (earlier: readonly Literal[], binder: Binder) =>
      compare(
        indexes.map((index) => (index === undefined ? subject : earlier[index])),
        binder,
      );
    const model = compareWith(this.exampleLiterals, binder);
    if (model.kind !== "call" || model.inputs.length !== 2 || !model.inputs.includes(subject)) return undefined;
    const place = model.inputs.indexOf(subject);
    const bound = this.add((_, earlier, binder) => {
      const test = compareWith(earlier, binder);
      const isAlike = test.kind === "call" && test.name === model.name && test.inputs.length === 2;
      return isAlike && test.inputs[place] === subject ? asLiteral(test.inputs[1 - place]) : undefined;
    }, binder);
    return bound && { ...model, inputs: model.inputs.with(1 - place, bound) };
  }

  /** For whatever reads the statement's text there. */
  pinWithin({ start, end }: Span): void {
    for (const [index, { span }] of this.examples.tokens.entries()) {
      if (span.start < end && span.end > start) this.readTokens.add(index);
    }
  }

  /** Once planning is over. From then on, a blank that is read was left in a plan by mistake. */
  close(): void {
    this.isClosed = true;
  }

  /** Whether the tokens that are no blanks, such as those of LIMIT and SET, are the same. */
  hasSameText({ tokens }: Constants): boolean {
    const isFree = (index: number) => this.boundTokens.has(index) && !this.readTokens.has(index);
    return this.examples.tokens.every(({ text }, index) => text === tokens[index].text || isFree(index));
  }

  /** Each blank's literal in a statement that has the same text. Nothing if planning might have gone another way. */
  fill(constants: Constants, binder: Binder): Literal[] | undefined {
    const filled: Literal[] = [];
    for (const { recipe, example, twinIndex, isPinned } of this.blanks) {
      const made = recipe(constants, filled, binder);
      if (!made || !sameType(made.type, example.type)) return undefined;
      const twin = filled.at(twinIndex);
      if (twin && !isSame(made, twin)) return undefined;
      if (isPinned ? !isSame(made, example) : isTruth(made.value)) return undefined;
      filled.push(made);
    }
    return filled;
  }

  private add(recipe: Recipe, binder: Binder): Literal | undefined {
    const example = recipe(this.examples, this.exampleLiterals, binder);
    if (!example) return undefined;
    const index = this.blanks.length;
    const twinIndex = this.firstWithKey.getOrInsert(expressionKey(example), index);
    const id = this.blanks[twinIndex]?.id ?? ++lastId;
    const blank: Blank = { recipe, example, twinIndex, id, isPinned: isTruth(example.value) };
    this.blanks.push(blank);
    this.exampleLiterals.push(example);
    if (blank.isPinned) return example;
    const read = () => {
      assert(!this.isClosed, "every blank of a plan to have been filled");
      blank.isPinned = true;
      return example.value;
    };
    const standIn: Literal = {
      kind: "literal",
      type: example.type,
      get value() {
        return read();
      },
    };
    // A copy has read the value, and is a plain literal.
    Object.defineProperty(standIn, "blank", { value: { id, example: example.value }, enumerable: false });
    this.indexes.set(standIn, index);
    return standIn;
  }

  private holdsBlank(expression: Expression): boolean {
    return expression.kind === "call"
      ? expression.inputs.some((input) => this.holdsBlank(input))
      : this.indexes.has(expression);
  }

  /** Positions in GROUP BY, names of results and the like come from a term's text, so reading that pins it too. */
  private watchTerms(node: unknown, tokenStarts: ReadonlyMap<number, number>): void {
    if (typeof node !== "object" || node === null || this.terms.has(node as Term)) return;
    const term = node as Term;
    if (term.kind !== "number" && term.kind !== "string") {
      for (const part of Object.values(node)) this.watchTerms(part, tokenStarts);
      return;
    }
    const { text, tokenStart = -1 } = term;
    const tokenIndex = tokenStarts.get(tokenStart);
    if (tokenIndex === undefined) return;
    this.terms.set(term, { tokenIndex, sign: text === this.examples.tokens[tokenIndex].text ? "" : "-" });
    Object.defineProperty(term, "text", {
      get: () => {
        this.readTokens.add(tokenIndex);
        return text;
      },
    });
  }
}

function isSame(one: Literal, other: Literal): boolean {
  return expressionKey(one) === expressionKey(other);
}

function asLiteral(expression: Expression): Literal | undefined {
  return expression.kind === "literal" ? expression : undefined;
}

/** Rules look for NULL, TRUE and FALSE everywhere. No blank is one of those, so they need not read it. */
function isTruth(value: Value): boolean {
  return value === null || typeof value === "boolean";
}
