// What every part of binding one statement shares: the dialect, typed calls, constants and the size limit.

import { BOOLEAN, type DataType, kindOf, sameType, typeText, type Value } from "../columns/types.ts";
import { SoleraError, type Span } from "../errors/errors.ts";
import { castTo } from "../functions/coerce.ts";
import { resolveScalar } from "../functions/scalar.ts";
import { MIRRORED } from "../plan/comparisons.ts";
import { type Dialect, dialectOf } from "../plan/dialect.ts";
import { type Column, type ColumnIds, columnsRead, type Expression } from "../plan/expression.ts";
import type { Parameter, PlanningContext } from "../plan/query.ts";
import { CALLS_MAX, COLUMNS_MAX, EXPANSION_MAX, SELECTS_MAX, tooManyCalls } from "../sql/limits.ts";
import type { Term } from "../sql/syntax.ts";
import type { Blanks } from "./blanks.ts";

/** How often a long statement looks whether it has been cancelled or has run out of time. */
const TERMS_PER_CHECK = 256;

export class Binder {
  readonly tablesRead = new Set<string>();
  readonly dialect: Dialect;
  readonly ids: ColumnIds;
  readonly ignoresCase: boolean;
  /** Scans list the virtual columns only for a query that may read one. */
  readonly mayReadVirtualColumns: boolean;
  /** Arrays that `arrayToMv` has given multi-value semantics. */
  readonly multiValues = new WeakSet<Expression>();
  /** Which terms are known to be written as dates, or not to be. */
  readonly dates = new Map<Term, boolean>();
  /** The single-stage dialect nests queries only around a GAPFILL. */
  fillsGaps = false;
  /** How many random values have been made columns. */
  drawCount = 0;
  private readonly sizes = new WeakMap<Expression, number>();
  private termCount = 0;
  private callCount = 0;
  private selectCount = 0;
  private columnCount = 0;
  private sharedCount = 0;

  constructor(
    readonly context: PlanningContext,
    private readonly text: string,
    readonly parameters: readonly Parameter[] = [],
    readonly blanks?: Blanks,
  ) {
    this.dialect = dialectOf(context.settings);
    this.ids = context.ids;
    this.mayReadVirtualColumns = /\$|segment/i.test(text);
    this.ignoresCase = context.settings.ignoresCase || !this.dialect.allowsStrictCase;
  }

  /** Calls a function that is known to exist, with the dialect's casts and result type. */
  apply(name: string, inputs: Expression[]): Expression {
    const mayHaveBlanks = this.blanks && fitsLiterals(name, inputs);
    const compared =
      mayHaveBlanks && this.blanks.compared(inputs, (given, binder) => binder.resolve(name, given), this);
    return compared || this.resolve(name, inputs);
  }

  private resolve(name: string, inputs: Expression[]): Expression {
    const result = resolveScalar(name, inputs, this.context);
    if (!result) throw new SoleraError("unsupported", `The function ${name} is not supported.`);
    return result;
  }

  cast(expression: Expression, type: DataType): Expression {
    const converted = this.blanks?.converted(expression, (input, { context }) => castTo(input, type, context), this);
    return converted ?? castTo(expression, type, this.context);
  }

  textOf(span: Span): string {
    this.blanks?.pinWithin(span);
    return this.text.slice(span.start, span.end);
  }

  asCondition(expression: Expression, span: Span): Expression {
    const { type } = expression;
    if (type.name === "BOOLEAN") return expression;
    // Several of Pinot's tests give 0 or 1.
    if (type.name === "NULL" || type.name === "INT") return this.cast(expression, BOOLEAN);
    throw invalid(`A condition must be BOOLEAN, not ${typeText(type)}.`, span);
  }

  /** Nothing if `expression` reads a column. */
  constantOf(expression: Expression): Value | undefined {
    if (expression.kind === "literal") return expression.value;
    return columnsRead(expression).size === 0 ? this.context.evaluateConstant(expression) : undefined;
  }

  wholeNumber(expression: Expression, what: string, span: Span): number {
    const isNumeric = ["integer", "double"].includes(kindOf(expression.type));
    const value = isNumeric ? Number(this.constantOf(expression) ?? Number.NaN) : Number.NaN;
    if (!Number.isInteger(value)) throw invalid(`${what} must be a constant whole number.`, span);
    return Math.max(Math.min(value, Number.MAX_SAFE_INTEGER), Number.MIN_SAFE_INTEGER);
  }

  isMultiValue(expression: Expression): boolean {
    if (expression.type.name !== "ARRAY") return false;
    return this.dialect.hasMultiValueSemantics || this.multiValues.has(expression);
  }

  copyOf({ name, type }: Column): Column {
    return this.ids.create(name, type);
  }

  nextSharedId(): number {
    return this.sharedCount++;
  }

  requireMultiStage(feature: string, span: Span): void {
    if (this.dialect.allowsMultiStage) return;
    // Pinot's clients know this wording and this code, and may retry in the other dialect.
    const message = `${feature} is only supported by the multi-stage query engine, so begin with "SET useMultistageEngine = true;".`;
    throw new SoleraError("syntax", message, { span });
  }

  /** Counts one bound term. A short text can stand for a huge tree, since some forms use a term twice. */
  count(expression: Expression): void {
    if (this.termCount % TERMS_PER_CHECK === TERMS_PER_CHECK - 1) this.context.throwIfStopped?.();
    const limit = EXPANSION_MAX + this.text.length;
    if (++this.termCount <= limit && this.sizeOf(expression) <= limit) return;
    const message = `The query grows by more than ${EXPANSION_MAX} terms when its aliases and shorthands are written out.`;
    throw new SoleraError("resourceLimit", message);
  }

  countSelect(): void {
    if (++this.selectCount <= SELECTS_MAX) return;
    throw new SoleraError("resourceLimit", `The query has more than ${SELECTS_MAX} SELECTs.`);
  }

  countColumns(count: number): void {
    this.columnCount += count;
    if (this.columnCount <= COLUMNS_MAX) return;
    throw new SoleraError("resourceLimit", `The parts of the query have more than ${COLUMNS_MAX} columns in all.`);
  }

  private sizeOf(expression: Expression): number {
    if (expression.kind !== "call") return 1;
    return this.sizes.getOrInsertComputed(expression, () => {
      if (++this.callCount > CALLS_MAX) throw tooManyCalls();
      return expression.inputs.reduce((size, input) => size + this.sizeOf(input), 1);
    });
  }
}

/** Whether it is a comparison that reads its literals, to list them or to give them the other operand's type. */
function fitsLiterals(name: string, [left, right]: readonly Expression[]): boolean {
  return name === "in" || (Object.hasOwn(MIRRORED, name) && right !== undefined && !sameType(left.type, right.type));
}

export function invalid(message: string, span: Span): SoleraError {
  return new SoleraError("validation", message, { span });
}

/** Gives `span` to an error that has no place of its own. */
export function located<Result>(span: Span, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SoleraError) || error.details.span) throw error;
    // A literal that cannot be converted is a mistake in the query, found before anything runs.
    const code = error.code === "execution" ? "validation" : error.code;
    throw new SoleraError(code, error.message, { ...error.details, span });
  }
}

/** For SQL inside a string, whose offsets mean nothing in the statement: its errors point at the string. */
export function embedded<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SoleraError)) throw error;
    throw new SoleraError(error.code, error.message, { ...error.details, span: undefined });
  }
}
